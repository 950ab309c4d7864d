// Playing.

/** @import { Screen } from "./room_page.js" */
import { BoardInput } from "../board/board_input.js";
import { dealing } from "../board/board_view.js";
import { pairs, showHelp } from "../board/rules.js";
import { followPacers } from "../challenges/pacers.js";
import { apartWords } from "../challenges/words.js";
import { celebrate } from "../ui/confetti.js";
import { button, iconButton } from "../ui/controls.js";
import { h, redraw } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { agreesTo, announce, toast } from "../ui/notices.js";
import { t } from "../ui/sentences.js";
import { sound } from "../ui/sounds.js";
import { guardAgainstStrayTaps } from "../ui/taps.js";
import { every } from "../ui/timers.js";
import { clock, nameOf, statusWord } from "../ui/words.js";
import { peopleButton } from "./people.js";
import { leaderOf, racersOf, rivals, standingWords } from "./rivals.js";
import { sentences, whyShortened } from "./room_words.js";

const TICK_MS = 100;
const URGENT_MS = 30_000;

/** @type {Screen} */
export function race(context, signal) {
  const { client } = context;
  const input = new BoardInput(client, signal, tellHowItStands);
  const pacers = followPacers(client, signal);
  const racers = (/** @type {M.Room} */ room) => [...racersOf(client, room), ...pacers(room)];
  /** @type {string | undefined} */
  let leader;
  let lastBeat = 0;
  let shownTimes = "";

  function view() {
    const { room, board } = client.state;
    if (!room) return null;
    const { elapsed } = timesOf(client, room);
    const seconds = Math.ceil(-elapsed / 1000);
    const beat = h("span.in-middle", { key: seconds }, seconds > 0 ? seconds : t("Go!"));
    const countdown = h("p.seconds.in-middle", { "aria-live": "assertive" }, beat);
    const resume = button([icon("play"), t("Resume")], () => input.switchPause(), "primary large");
    const paused = h("div.on-pause", h("h2", t("Paused")), resume);
    const table = board ? input.element : [dealing(room.variant), countdown];
    const apart = !board?.seq && apartWords(room); // a first run has no countdown to say it in
    const message = input.message() ?? (apart ? h("p.explanation", apart) : pairs());
    return [
      h(
        "div.dash.row",
        h("h1.unseen", t("Race")),
        clocks(client, room),
        room.hints && iconButton("hint", t("Hint"), () => input.hint()),
        room.can_undo &&
          iconButton("undo", t("Undo"), () => client.undo(), { "data-repeats": true }),
        room.can_pause &&
          client.isPlaying &&
          !room.paused_at_ms &&
          iconButton("pause", t("Pause"), () => input.switchPause()),
        iconButton("help", t("Help"), () => showHelp(room, () => peopleButton(client))),
        mayCallOff(room)
          ? iconButton("close", t("Leave"), () => client.ask("leave"))
          : client.isPlaying && iconButton("flag", t("Resign"), () => resign(client, room, signal)),
      ),
      rivals(racers(room), client.player, room.cards, leader),
      h("div.field", room.paused_at_ms ? paused : table),
      h("div.message.in-middle", client.isPlaying ? message : t("The result comes in a moment.")),
    ];
  }

  function tellHowItStands() {
    const { room } = client.state;
    if (!room) return;
    const { elapsed, toGo } = timesOf(client, room);
    const standing = standingWords(racers(room), client.player);
    const values = { time: clock(elapsed), rest: clock(toGo), standing };
    announce(t("{time} gone, {rest} to go: {standing}.", values));
  }

  context.show(t("Race"), "game", view);
  const { title } = document;
  if (document.querySelector("dialog[open]")) toast(t("Your race is starting!"));

  function tick() {
    const { room } = client.state;
    if (!room || signal.aborted) return;
    const isCounting = room.state === "countdown";
    const beat = isCounting ? Math.max(1, Math.ceil(-timesOf(client, room).elapsed / 1000)) : 0;
    if (beat !== lastBeat) sound(beat ? "tick" : "go");
    lastBeat = beat;
    const call = isCounting ? t("Your race is starting!") : t("Your race is on!");
    const wanted = document.hidden ? `▶ ${call}` : title;
    if (document.title !== wanted) document.title = wanted;
    const ahead = leaderOf(racers(room), leader);
    if (leader && ahead !== leader && [ahead, leader].includes(client.player))
      sound(ahead === client.player ? "ahead" : "behind");
    const { elapsed, toGo } = timesOf(client, room);
    const times = [Math.floor(elapsed / 1000), Math.floor(toGo / 1000)].join();
    if (times !== shownTimes || ahead !== leader) redraw();
    [leader, shownTimes] = [ahead, times];
  }
  every(TICK_MS, signal, tick);
  guardAgainstStrayTaps(input.element, signal);
  signal.addEventListener("abort", () => {
    const status = client.state.me?.status ?? "playing";
    if (status !== "playing") sound("finish");
    if (status === "cleared") celebrate(t("Cleared!"));
  });

  const lifelines = new Map(client.state.room?.players.map((one) => [one.player, one.lifelines]));
  let shortenedBy = client.state.room?.shortened_by;
  const countRemoved = () => client.state.room?.players.filter((one) => one.removed).length ?? 0;
  let removed = countRemoved();
  return (room, event) => {
    if (countRemoved() > removed) input.tell(t("A player has been removed from this race."));
    removed = countRemoved();
    if (room.shortened_by !== shortenedBy) input.tell(whyShortened(room));
    shortenedBy = room.shortened_by;
    tick(); // a hidden tab's timers run seldom
    input.hear(event);
    const rival =
      event?.type === "progress" && room.players.find((one) => one.player === event.player);
    if (!rival || rival === client.state.me) return;
    const values = { name: nameOf(rival), status: statusWord(rival.status), left: rival.left };
    if ((rival.lifelines ?? 0) < (lifelines.get(rival.player) ?? 0))
      announce(t("{name} has spent a lifeline.", values));
    lifelines.set(rival.player, rival.lifelines);
    if (rival.status !== "playing") announce(t("{name}: {status}, {left} left.", values));
  };
}

/** @param {Client} client @param {M.Room} room */
function timesOf({ connection }, room) {
  const [now, start] = [room.paused_at_ms ?? connection.now(), room.starts_at_ms ?? 0];
  return { elapsed: now - start, toGo: (room.ends_at_ms ?? 0) - Math.max(now, start) + 999 };
}

/** @param {Client} client @param {M.Room} room */
function clocks(client, room) {
  const { elapsed, toGo } = timesOf(client, room);
  const { spectators } = client.state.presence;
  const time = h("span", { translate: "no" }, clock(toGo));
  const facts = [
    room.round && t("round {round}", { round: room.round }),
    room.helped && t("no best time"),
    room.kind === "practice" && !room.hints && t("no help"),
    spectators > 0 && t("{count} watching", { count: spectators }),
  ];
  return h(
    "p.clocks",
    h("b", { role: "timer", translate: "no" }, clock(elapsed)),
    h(
      "small.faint",
      { class: toGo < URGENT_MS && "urgent" },
      room.shortened_by === "clear"
        ? t("{time} to go after a clear", { time })
        : t("{time} to go", { time }),
      facts.map((fact) => (fact ? ` · ${fact}` : null)),
    ),
  );
}

/** @param {M.Room} room */
const mayCallOff = (room) =>
  room.state === "countdown" && !(room.rated && room.seats > 1) && !room.tournament;

/** @param {Client} client @param {M.Room} room @param {AbortSignal} signal */
async function resign(client, room, signal) {
  const { board, me } = client.state;
  const hasOutlasted = room.players.every((one) => one === me || one.status !== "playing");
  const forfeits = room.rated && !board?.seq && (room.players.length === 1 || !hasOutlasted);
  const words = sentences(
    forfeits
      ? t("You have made no move, so you forfeit.")
      : t("Your board is scored as it stands."),
    room.rated && t("This race is rated."),
    Boolean(room.kind === "daily" || room.tournament || room.challenge) &&
      t("This is your only attempt."),
  );
  if (await agreesTo(t("Resign this race?"), words, t("Resign"), { signal }))
    await client.ask(client.state.racing ? "resign" : "leave");
}

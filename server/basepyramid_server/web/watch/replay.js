// A finished race.

/** @import * as M from "../messages.js" */
/** @import { PageContext } from "../app/router.js" */
import { RACE_ID_LENGTH, tidyCode } from "../net/codes.js";
import { publicLink } from "../room/invitation.js";
import { standingsTable } from "../room/verdict.js";
import { button, fill, h, link, url } from "../ui/legacy.js";
import { copy } from "../ui/notices.js";
import { clock, dayName, dayOf, gameName, nameOf } from "../ui/words.js";
import { Playback } from "./playback.js";

const FEW = 4;

/** @param {PageContext} context */
export async function replayPage(context) {
  const { client, signal } = context;
  const name = tidyCode(context.name);
  const { id: _, ...replay } = await client.ask(
    "replay",
    name.length === RACE_ID_LENGTH ? { race: name } : { room: name },
  );
  signal.throwIfAborted();
  const { race, standings } = replay;
  history.replaceState(null, "", url(`replay/${race}`)); // a room's code does not last
  const playback = new Playback(replay, client, signal);
  const file = URL.createObjectURL(
    new Blob([JSON.stringify(replay)], { type: "application/json" }),
  );
  signal.addEventListener("abort", () => URL.revokeObjectURL(file));
  const when = dayName(dayOf(replay.started_at_ms), dayOf(client.connection.now()));
  const losses = h("div", "actions");
  /** @param {M.Standing} line */
  const whose = (line) => [nameOf(line), line.ghost ? "'s ghost" : ""];
  const ghosts = standings.map((line) => {
    const label = ["Race ", nameOf(line), line.ghost ? "'s earlier ghost" : "'s ghost"];
    return link(url("ghost", { race, player: line.player }), label, "chip");
  });
  const reviews = standings
    .filter((line) => line.left)
    .map((line) =>
      link(url(`review/${race}`, { player: line.player }), ["Review ", ...whose(line)], "chip"),
    );
  /** A long list is folded away. @param {string} title @param {Node} list */
  const group = (title, list) =>
    standings.length > FEW ? h("details", {}, h("summary", {}, title), list) : list;

  playback.analysed.then(() => {
    const jumps = playback.timeline.losses.map((loss) => {
      const line = standings.find((one) => one.player === loss.player) ?? standings[0];
      const jump = () => {
        playback.showLoss(loss);
        scrollTo(0, 0);
      };
      return button([...whose(line), ` lost it at ${clock(loss.ms)}`], jump, "chip");
    });
    fill(losses, jumps);
  });

  const facts = h("p", "faint", `${gameName(replay.variant)} · ${when} · `, playback.time);
  context.show(
    "Replay",
    "stage",
    h(
      "div",
      "screen",
      h("div", "billing", h("div", {}, h("h1", {}, "Replay"), facts), link("", "Home", "chip")),
      playback.boards,
    ),
    h(
      "section",
      "box",
      standingsTable(standings, client.player),
      group("Losing moves", losses),
      group("Race a ghost", h("div", "actions", ghosts)),
      group("Reviews", h("div", "actions", reviews)),
      h(
        "div",
        "actions",
        button("Copy link", () => copy(publicLink(client, `replay/${race}`)), "chip"),
        h("a", { href: file, download: `replay-${race}.json`, class: "chip" }, "Save as JSON"),
      ),
    ),
    playback.controls,
  );

  /** @param {KeyboardEvent} event */
  function press(event) {
    const on = event.target instanceof Element ? event.target : document.body;
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (event.altKey || event.metaKey || on.closest("select")) return;
    if (step) playback.step(step);
    else if (event.key === " " && !on.closest("button, a, summary")) playback.toggle();
    else return;
    event.preventDefault();
  }
  addEventListener("keydown", press, { signal });
}

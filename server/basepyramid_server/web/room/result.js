// The standings.

import { BoardView } from "../board/board_view.js";
import { dayResult } from "../daily/daily.js";
import { Timeline } from "../net/timeline.js";
import { recoveryOffer } from "../player/account.js";
import { button, fill, h, link, url } from "../ui/legacy.js";
import { announce, attempt, share } from "../ui/notices.js";
import { resultsTable } from "../ui/results_table.js";
import {
  capital,
  count,
  nameOf,
  raceTime,
  score,
  signed,
  statusWord,
  unrankedWords,
  who,
} from "../ui/words.js";
/** @import * as M from "../messages.js" */
/** @import { Screen } from "./room_page.js" */
/** @import { Client } from "../net/client.js" */
import { chart, swatch } from "../watch/chart.js";
import { publicLink } from "./invitation.js";
import { peopleButton } from "./people.js";
import { changeOptions, leaveButton, rematchWithLifelines, wayIn } from "./room_actions.js";
import { about, headline, OUTCOMES, optionsLine } from "./room_words.js";

/** @type {Screen} */
export function result(context, signal) {
  const { client } = context;
  const { room: raced, result: ended, timeline } = client.state;
  if (!raced || !ended) return () => {};
  const { standings } = ended;
  const mine = standings.find((line) => line.player === client.player);
  const [daily, plot, boards] = [h("div"), h("div", "plot"), h("div", "finals")];
  const [next, looks] = [h("div", "actions next"), h("div", "actions")];
  const table = h("div");
  const status = h("p", { role: "status", class: "good" });
  const title = h("h1", {}, headline(standings, client.player));
  context.show(
    "Result",
    "sheet",
    h(
      "section",
      `box centred verdict ${mine?.place === 1 && (standings.length > 1 || !mine.left) ? "won" : ""}`,
      title,
      mine && h("p", {}, OUTCOMES[mine.status]),
      ended.series_winner && h("p", "big", seriesWords(ended, client.player)),
      daily,
      status,
      next,
      looks,
    ),
    h("section", "box", table, plot),
    mine && recoveryOffer(client),
    h("section", "box", h("h2", {}, "Final boards"), boards),
    h("p", "faint centred code", notes(raced, ended)),
  );
  announce(title.textContent ?? "");
  const captions = standings.map(() => h("figcaption"));
  showFinalBoards(client, ended, boards, captions);
  const bot = standings.find((line) => line.player.startsWith("house-"));
  if (mine && bot && standings.length === 2) {
    client.ask("profile").then(
      ({ next_bot: level }) => {
        if (!level || level === bot.name.toLowerCase()) return;
        const path = url("bot", { level, lifelines: raced.lifelines });
        fill(daily, link(path, `Try ${capital(level)} next`, "chip"));
      },
      () => {},
    );
  }
  if (raced.kind === "daily" && mine) {
    attempt(
      client
        .ask("day", { day: raced.day })
        .then((day) => signal.aborted || fill(daily, dayResult(client, day))),
    );
  }
  return (room) => {
    // The host can still hide a name.
    fill(title, headline(standings, client.player));
    fill(table, standingsTable(standings, client.player));
    standings.forEach((line, at) => {
      fill(captions[at], who(line, client.player, standings), ` ${line.left} left`);
    });
    fill(status, whoIsWhere(client, room, ended));
    fill(next, nextSteps(client, raced, room, ended));
    fill(looks, waysToLook(client, raced, ended));
    const seats = standings.map((line) => timeline.at(line.player, Infinity));
    const last = Math.max(...standings.map((line) => line.ms));
    fill(plot, last > 0 && chart(seats, raced.cards, last, last));
  };
}

/** @param {M.Standing[]} standings @param {string} you */
export function standingsTable(standings, you) {
  const rated = standings.some((line) => line.rating);
  return resultsTable(
    "Standings",
    standings,
    [
      ["#", (line) => line.place],
      [
        "Player",
        (line) => [
          h("div", "named", swatch(standings.indexOf(line)), who(line, you, standings)),
          h(
            "small",
            "faint",
            statusWord(line.status),
            line.lifelines_spent ? `, ${count(line.lifelines_spent, "lifeline")}` : "",
          ),
        ],
        "wide",
      ],
      ["Left", (line) => line.left, "end"],
      ["Time", (line) => (line.ms ? raceTime(line.ms) : "–"), "end"],
      rated && [
        "Rating",
        (line) => [h("div", {}, line.rating), h("small", {}, signed(line.rating_change ?? 0))],
        "end",
      ],
      !rated && standings.length > 1 && ["Wins", (line) => line.wins, "end"],
    ],
    (line) => line.player === you,
  );
}

/** @param {M.Room} room @param {M.Result} result */
function notes(room, { seed, standings }) {
  const unfair = standings.filter((line) => line.unranked && room.kind === "quick");
  return [
    ...unfair.map((line) => h("span", {}, nameOf(line), `: ${unrankedWords(line.unranked)} `)),
    room.interrupted &&
      `An outage interrupted this race${room.rated ? ", so it is unrated" : ""}. `,
    seed ? `Seed ${seed}` : room.day ? "The seed is secret until the day closes." : "Custom deck",
  ];
}

/** @param {M.Result} result @param {string} you */
function seriesWords({ standings, series_winner: winner }, you) {
  if (winner === you) return "You take the series!";
  return about(
    standings.filter((line) => line.player === winner),
    "takes the series.",
    "",
  );
}

/** Who wants another race, who has left, and who would like to join. @param {Client} client @param {M.Room} room @param {M.Result} result */
function whoIsWhere({ state }, room, { standings }) {
  if (room.can_rematch === false) return [];
  const others = room.players.filter((one) => one !== state.me && !one.bot && !one.gone);
  const waiters = (room.waiters ?? []).filter((one) => one.player !== state.player);
  const here = [...others, ...waiters].map((one) => one.player);
  const away = others.filter((one) => state.presence.away.includes(one.player));
  const gone = standings.filter(
    (line) => line.player !== state.player && !line.bot && !here.includes(line.player),
  );
  const asking = room.state === "waiting" ? others.filter((one) => one.ready) : [];
  const mayBeLeftOut =
    asking.length > 0 && state.me && room.host !== state.player && room.seats > 2;
  return [
    ...about(asking, "wants a rematch.", "want a rematch."),
    mayBeLeftOut && "The host can start without you. ",
    ...about(gone, "has left.", "have left."),
    ...about(away, "is away.", "are away."),
    ...about(
      waiters.filter((one) => !one.looking),
      "is waiting to play.",
      "are waiting to play.",
    ),
  ];
}

/** @param {Client} client @param {M.Room} raced The room as it was then. @param {M.Room} room @param {M.Result} result */
function nextSteps(client, raced, room, { race, standings }) {
  const mine = standings.find((line) => line.player === client.player);
  if (raced.kind === "daily")
    return link(url("leaderboard", { day: raced.day }), "Leaderboard", "button primary");
  if (raced.can_rematch === false) {
    const ghost = standings.find((line) => line.ghost);
    const again = ghost ? url("ghost", { race, player: ghost.player }) : url("retry", { race });
    return mine && link(again, "Play again", "button primary");
  }
  const rematch = () => attempt(client.ask("rematch").then(() => client.putResultAway()));
  const isHost = room.host === client.player;
  const changes =
    room.state === "waiting" &&
    optionsLine(room) !==
      optionsLine({ ...raced, grade: raced.asked_grade ?? null, custom: false });
  if (!client.seated && !isHost) {
    const { away } = client.state.presence;
    const deserted = room.players.every(
      (one) => one.gone || one.player.startsWith("house-") || away.includes(one.player),
    );
    if (room.state === "waiting")
      return button("Go to the lobby", () => client.putResultAway(), "primary");
    if (deserted && client.state.waiter) return button("Open the next race", rematch, "primary");
    return wayIn(client, room);
  }
  const word = raced.seats === 1 ? "New deal" : raced.rated ? "Rematch, unrated" : "Rematch";
  const seeksRival = mine && raced.kind === "quick";
  const nobodyCleared = standings.every((line) => line.left) && room.lifelines === 0;
  return [
    changes && h("p", "faint", `Next: ${optionsLine(room)}`),
    seeksRival && link("quick", "New rival", "button primary"),
    button(word, rematch, seeksRival ? "" : "primary"),
    isHost &&
      room.can_invite &&
      nobodyCleared &&
      button("Again, with lifelines", () => attempt(rematchWithLifelines(client)), {
        title: "A stuck board goes back to where it could still be won.",
      }),
    isHost && room.can_invite && button("Options", () => changeOptions(client)),
  ];
}

/** @param {Client} client @param {M.Room} raced @param {M.Result} result */
function waysToLook(client, raced, { race, standings }) {
  const mine = standings.find((line) => line.player === client.player);
  const isFirst = mine?.place === 1 && standings.length > 1;
  const place = mine && standings.length > 1 ? `, #${mine.place} of ${standings.length}` : "";
  const boast =
    mine && `Base Pyramid: ${score(mine)}${place}. ${publicLink(client, `replay/${race}`)}`;
  return [
    mine?.left
      ? link(`review/${race}`, isFirst ? "Could it be cleared?" : "What lost it?", "chip")
      : null,
    link(`replay/${race}`, "Replay", "chip"),
    boast && raced.can_rematch !== false && button("Share", () => share(boast), "chip"),
    peopleButton(client, "chip"),
    leaveButton(client, "Leave", "chip"),
  ];
}

/**
 * Boards that the client was not shown during the race come from its replay.
 * @param {Client} client @param {M.Result} result @param {HTMLElement} where
 * @param {HTMLElement[]} captions
 */
async function showFinalBoards(client, { race, standings }, where, captions) {
  const boards = new Map(client.state.boards);
  const draw = () =>
    where.replaceChildren(
      ...standings.map((line, at) => {
        const [board, view] = [boards.get(line.player), new BoardView()];
        if (board) view.show(board);
        return h("figure", {}, captions[at], board && view.element);
      }),
    );
  draw();
  if (standings.every((line) => boards.has(line.player))) return;
  const replay = await client.ask("replay", { race }).catch(() => null);
  const timeline = replay && Timeline.of(replay);
  for (const { player } of standings) {
    const last = timeline?.at(player, Infinity).frame;
    if (last) boards.set(player, last.board);
  }
  draw();
}

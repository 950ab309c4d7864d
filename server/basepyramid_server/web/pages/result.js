// The standings.

import { BoardView } from "../parts/board_view.js";
/** @import * as M from "../messages.js" */
/** @import { Screen } from "./room.js" */
/** @import { Client } from "../net/client.js" */
import { chart, swatch } from "../parts/chart.js";
import { button, fill, h, link, url } from "../parts/dom.js";
import { announce, attempt, share } from "../parts/notices.js";
import { resultsTable } from "../parts/results_table.js";
import { count, raceTime, score, signed, statusWord, UNRANKED, who } from "../parts/words.js";
import { dayResult } from "./daily.js";
import { publicLink } from "./lobby.js";

/** @type {Record<string, string>} */
export const OUTCOMES = {
  cleared: "You cleared the board!",
  stuck: "You are stuck: no pair is in reach.",
  resigned: "You resigned.",
  timed_out: "You ran out of time.",
};

/** @param {M.Standing[]} standings @param {string} you */
export function headline(standings, you) {
  const [first, second] = standings;
  if (!second)
    return first.left ? `${count(first.left, "card")} left` : `Cleared in ${raceTime(first.ms)}!`;
  if (second.place === 1) return "A tie";
  return first.player === you
    ? "You win!"
    : [h("bdi", {}, first.name), first.ghost ? "'s ghost wins" : " wins"];
}

/** @type {Screen} */
export function result(context, signal) {
  const { client } = context;
  const { room: raced, result: ended, board } = client.state;
  if (!raced || !ended) return () => {};
  const { standings } = ended;
  const mine = standings.find((line) => line.player === client.player);
  const [daily, actions, plot] = [h("div"), h("div", "actions"), h("div", "plot")];
  const status = h("p", { role: "status", class: "good" });
  const title = h("h1", {}, headline(standings, client.player));
  const table = new BoardView();
  if (board?.left) table.show(board);
  context.show(
    "Result",
    "sheet",
    h(
      "section",
      `box centred verdict ${mine?.place === 1 && (standings.length > 1 || !mine.left) ? "won" : ""}`,
      title,
      mine && h("p", {}, OUTCOMES[mine.status]),
      daily,
      status,
      actions,
    ),
    h("section", "box", standingsTable(standings, client.player), plot),
    board && board.left > 0 && h("section", "box final", h("h2", {}, "Your board"), table.element),
    h("p", "faint centred code", notes(raced, ended)),
  );
  announce(title.textContent ?? "");
  if (raced.kind === "daily" && mine) {
    attempt(
      client
        .ask("day", { day: raced.day })
        .then((day) => signal.aborted || fill(daily, dayResult(day))),
    );
  }
  return (room) => {
    const asking = room.state === "waiting" && room.players.find((one) => one.ready && !one.bot);
    fill(
      status,
      room.state === "waiting" && [
        h("bdi", {}, asking ? asking.name : "The host"),
        " wants a rematch.",
      ],
    );
    fill(actions, buttons(client, raced, ended));
    const seats = standings.map((line) => client.state.history.get(line.player));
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
          h("small", "faint", statusWord(line.status)),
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
    ...unfair.map((line) =>
      h("span", {}, h("bdi", {}, line.name), `: ${UNRANKED[line.unranked ?? ""]} `),
    ),
    room.interrupted &&
      `An outage interrupted this race${room.rated ? ", so it is unrated" : ""}. `,
    seed ? `Seed ${seed}` : room.day ? "The seed is secret until the day closes." : "Custom deck",
  ];
}

/** @param {Client} client @param {M.Room} room As it was raced. @param {M.Result} result */
function buttons(client, room, { race, standings }) {
  const mine = standings.find((line) => line.player === client.player);
  const looks = [
    mine?.left ? link(`review/${race}`, "What lost it?") : null,
    link(`replay/${race}`, "Replay"),
  ];
  const place = mine && standings.length > 1 ? `, #${mine.place} of ${standings.length}` : "";
  const boast =
    mine && `Base Pyramid: ${score(mine)}${place}. ${publicLink(client, `replay/${race}`)}`;
  const sharing = boast && button("Share", () => share(boast));
  if (room.kind === "daily") {
    return [
      link(url("leaderboard", { day: room.day }), "Leaderboard", "button primary"),
      ...looks,
      link("daily", "Done"),
    ];
  }
  if (room.kind === "practice") {
    const ghost = standings.find((line) => line.ghost);
    const again = ghost ? url("ghost", { race, player: ghost.player }) : url("retry", { race });
    return [mine && link(again, "Play again", "button primary"), ...looks, link("", "Home")];
  }
  const may = client.seated || client.state.room?.host === client.player;
  const word = room.seats === 1 ? "New deal" : room.rated ? "Rematch, unrated" : "Rematch";
  return [
    mine && room.kind === "quick" && link("quick", "New rival", "button primary"),
    may &&
      button(word, () => attempt(client.ask("rematch")), room.kind === "quick" ? "" : "primary"),
    ...looks,
    sharing,
    link("", "Home"),
  ];
}

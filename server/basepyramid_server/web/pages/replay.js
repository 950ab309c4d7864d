// A finished race.

/** @import { PageContext } from "../router.js" */
import { RACE_ID_LENGTH, tidyCode } from "../net/codes.js";
import { button, h, link, url } from "../parts/dom.js";
import { publicLink } from "../parts/invitation.js";
import { copy } from "../parts/notices.js";
import { Playback } from "../parts/playback.js";
import { dayName, dayOf } from "../parts/words.js";
import { standingsTable } from "./result.js";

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
  const playback = new Playback(replay, client.player, signal);
  const file = URL.createObjectURL(
    new Blob([JSON.stringify(replay)], { type: "application/json" }),
  );
  signal.addEventListener("abort", () => URL.revokeObjectURL(file));
  const when = dayName(dayOf(replay.started_at_ms), dayOf(client.connection.now()));
  const ghosts = standings.map(({ player, name }) =>
    link(url("ghost", { race, player }), ["Race ", h("bdi", {}, name), "'s ghost"], "chip"),
  );
  const reviews = standings
    .filter((line) => line.left)
    .map(({ player, name }) =>
      link(url(`review/${race}`, { player }), ["Review ", h("bdi", {}, name)], "chip"),
    );
  context.show(
    "Replay",
    "stage",
    h("div", "billing", h("h1", {}, "Replay"), h("p", "faint", `${when} · ${replay.kind}`)),
    playback.controls,
    playback.boards,
    h(
      "section",
      "box",
      standingsTable(standings, client.player),
      h(
        "div",
        "actions",
        ghosts,
        reviews,
        button("Copy link", () => copy(publicLink(client, `replay/${race}`)), "chip"),
        h("a", { href: file, download: `replay-${race}.json`, class: "chip" }, "Save as JSON"),
      ),
    ),
  );

  /** @param {KeyboardEvent} event */
  function press(event) {
    const on = event.target instanceof Element ? event.target : document.body;
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (event.altKey || event.metaKey || on.closest("select")) return;
    if (step) playback.step(step);
    else if (event.key === " " && !on.closest("button, a")) playback.toggle();
    else return;
    event.preventDefault();
  }
  addEventListener("keydown", press, { signal });
}

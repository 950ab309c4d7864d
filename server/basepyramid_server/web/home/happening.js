// What is going on at this server, for the front page.

/** @import { PageContext } from "../app/router.js" */
import { Client } from "../net/client.js";
import { every, fill, h, link } from "../ui/legacy.js";
import { count, nameOf, noteRename, raceTime } from "../ui/words.js";

const REFRESH_MS = 10_000;
const [LEADERS, TOURNAMENTS] = [3, 4];

/** @param {PageContext} context */
export function happening({ client, signal }) {
  const [crowd, leaders] = [h("p", "good"), h("div", "standing leaders")];
  const stage = h("section", { class: "box preview", hidden: true });
  const events = h("div");
  let isShowing = false;

  async function refresh() {
    if (document.hidden) return;
    const { rooms, finished, online = 0, playing = 0 } = await client.ask("rooms");
    fill(crowd, online > 1 && `${count(online, "player")} here, ${playing} racing`);
    const { entries } = await client.ask("leaderboard", { limit: LEADERS });
    const rows = entries.map((one) =>
      h(
        "li",
        {},
        h("b", {}, one.place),
        h("span", "who", nameOf(one)),
        h("span", "state", one.left ? `${one.left} left` : raceTime(one.ms)),
      ),
    );
    const heading = h(
      "div",
      "between",
      h("h2", {}, "Today's leaders"),
      link("leaderboard", "All", "chip"),
    );
    fill(leaders, rows.length > 0 && h("section", "box", heading, h("ul", "rows", rows)));
    const { tournaments } = await client.ask("tournaments");
    if (tournaments.length) {
      const { tournamentList } = await import("../tournament/tournament_words.js");
      const title = h(
        "div",
        "between",
        h("h2", {}, "Tournaments"),
        link("tournaments", "All", "chip"),
      );
      fill(
        events,
        h(
          "section",
          "box",
          title,
          tournamentList(tournaments.slice(0, TOURNAMENTS), client.connection.now()),
        ),
      );
    } else fill(events);
    if (!isShowing && (finished.length || rooms.some((room) => room.active))) await watch();
  }

  /** On a connection of its own, which leaves the page's free to start a race. */
  async function watch() {
    isShowing = true;
    const { runChannel } = await import("../watch/featured_race.js");
    signal.throwIfAborted();
    const watcher = new Client();
    watcher.listen(noteRename);
    signal.addEventListener("abort", () => watcher.connection.close());
    /** @param {import("../watch/featured_race.js").Showing | null} showing */
    function put(showing) {
      stage.hidden = !showing;
      if (!showing) return;
      showing.title.setAttribute("aria-level", "2");
      const billing = h(
        "div",
        "billing",
        h("div", {}, showing.title, showing.facts),
        link(showing.path, "Open", "chip"),
      );
      stage.replaceChildren(h("div", "screen", billing, showing.element));
    }
    await runChannel(watcher, signal, put, client.hasPart ? client.state.room?.room : undefined);
  }

  every(REFRESH_MS, signal, () => refresh().catch(() => {})); // the banner says if the server is away
  return { crowd, stage, leaders, events };
}

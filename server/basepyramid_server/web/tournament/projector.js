// A tournament for a big screen: who has entered, the leaders' race, the standings and the podium.

/** @import * as M from "../messages.js" */
/** @import { PageContext } from "../app/router.js" */
import { Client } from "../net/client.js";
import { tidyCode } from "../net/codes.js";
import { publicLink } from "../room/invitation.js";
import { every, fill, h, link, url, within } from "../ui/legacy.js";
import { count, nameOf, noteRename } from "../ui/words.js";
import { LiveShow } from "../watch/live_show.js";
import { LiveStandings, podium, roundLeaders, standingsTable } from "./standings.js";
import { stageWords, termsLine } from "./tournament_words.js";

const [NAMES, ROWS] = [60, 10];
const LINGER_MS = 3000; // on a heat that has finished
const HOLD_MS = 10_000; // on one whose players have lost the lead

/** @param {PageContext} context */
export async function projectorPage(context) {
  const { signal } = context;
  // On a connection of its own, so that an entrant is still dealt the next round.
  const client = new Client();
  client.playsRounds = false;
  client.listen(noteRename);
  signal.addEventListener("abort", () => client.connection.close());
  const tournament = tidyCode(context.name);
  const first = await client.ask("follow_tournament", { tournament });
  const address = tournament !== first.watch_code && publicLink(client, `t/${tournament}`);

  const [stage, body, leaders] = [
    h("p", "stage-words"),
    h("div", "body"),
    h("ol", "field-leaders"),
  ];
  const back = link(
    `t/${context.client.tournament?.watch_code === first.watch_code ? context.client.tournament.tournament : tournament}`,
    "Back",
    "chip",
  );
  const title = h("div", {}, h("h1", {}, h("bdi", {}, first.name)), stage);
  context.show(
    first.name,
    "stage",
    h("div", "screen projector", h("div", "billing", title, back), body),
  );
  const standings = new LiveStandings(client, signal, NAMES, () => {});

  /** @type {{show: LiveShow, stop: AbortController} | null} */
  let live = null;
  let [askedAt, endedAt, watchedRound, isAsking] = [-Infinity, 0, 0, false];

  /** Keeps the client in the leaders' heat while a round is on. @param {M.Tournament} it */
  async function followLeaders(it) {
    const [now, { room, result }] = [client.connection.now(), client.state];
    endedAt = result ? endedAt || now : 0;
    const isLate = it.watching === "delayed";
    const isShowing = room && (!result || now < endedAt + LINGER_MS);
    const leader = client.field?.runners.find((one) => one.playing);
    const hasLeader = !leader || room?.players.some((one) => one.player === leader.player);
    const isNew = it.round !== watchedRound && !(isLate && isShowing);
    const isBehind = !isLate && !hasLeader && (!isShowing || now > askedAt + HOLD_MS);
    const isOn = it.round_starts_at_ms && (now > it.round_starts_at_ms || client.field);
    if (!isOn || isAsking || now < askedAt + 500 || !(isNew || isBehind)) return;
    [askedAt, isAsking] = [now, true];
    const heat = await client.ask("watch_leaders", { tournament }).catch(() => null);
    [watchedRound, isAsking] = [heat?.round ?? watchedRound, false];
  }

  /** @param {M.Tournament} it */
  function isRaceOnScreen(it) {
    const [now, { room, result }] = [client.connection.now(), client.state];
    if (!room || (result && endedAt && now > endedAt + LINGER_MS)) return false;
    // The standings stay up through a delayed heat's long countdown, until they would tell its end.
    const isEarly = room.state === "countdown" && now < (room.starts_at_ms ?? 0) - LINGER_MS;
    return !(isEarly && it.round_starts_at_ms && it.round === room.round);
  }

  /** @param {M.Tournament} it @param {M.Standings} page */
  function between(it, page) {
    const invitation =
      address &&
      it.stage !== "finished" &&
      !it.locked &&
      h(
        "section",
        "box centred way-in",
        h("img", { src: url("qr.svg", { link: address }), alt: "QR code of the link" }),
        h("p", "address", address.replace(/^https?:\/\//, "")),
      );
    if (it.stage === "waiting") {
      const names = page.entries.map((one) => h("li", {}, nameOf(one)));
      if (it.entrants > names.length && names.length)
        names.push(h("li", {}, `and ${it.entrants - names.length} more`));
      const who = h(
        "section",
        "box",
        h("h2", {}, count(it.entrants, "entrant")),
        h("p", "faint", termsLine(it)),
        h("ul", "crowd", names),
      );
      return [invitation, who];
    }
    const best = it.next_round_at_ms ? roundLeaders(page, it) : [];
    const side =
      it.stage === "finished"
        ? podium(page.entries)
        : best.length > 0 && [h("h2", {}, `Round ${it.round}`), h("ul", "rows", best)];
    const table = h("section", "box", standingsTable(page.entries.slice(0, ROWS), it, ""));
    return [
      (side || invitation) && h("div", "side", side && h("section", "box", side), invitation),
      table,
    ];
  }

  function draw() {
    const it = client.tournament;
    if (!it) return;
    followLeaders(it);
    const isRacing = isRaceOnScreen(it);
    if (isRacing !== Boolean(live)) {
      live?.stop.abort();
      const stop = within(signal);
      live = isRacing ? { stop, show: new LiveShow(client, stop.signal) } : null;
      body.className = live ? "body racing" : "body";
      body.replaceChildren(...(live ? [live.show.element, leaders] : []));
    }
    const isLate = live && it.watching === "delayed";
    const words = isLate
      ? `Round ${client.state.room?.round}, 30 s behind`
      : stageWords(it, client.connection.now());
    fill(stage, words, live && ` · ${live.show.facts.textContent?.split(" · ")[1] ?? ""}`);
    if (!live && standings.page) fill(body, between(it, standings.page));
    // With one heat, the race's own standings are the field's.
    const { field, state } = client;
    const others =
      field && !isLate && field.total > (state.room?.players.length ?? 0)
        ? field.runners.slice(0, 5)
        : [];
    const line = (/** @type {M.Runner} */ one) =>
      h(
        "li",
        {},
        h("b", {}, one.place),
        h("span", "who", nameOf(one)),
        h("span", "faint", one.left),
      );
    fill(leaders, others.length > 0 && h("li", "faint", `Of ${field?.total}:`), others.map(line));
  }
  every(250, signal, draw);
}

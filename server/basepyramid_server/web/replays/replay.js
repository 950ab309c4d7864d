// A finished race.

import { dateWords, whenWords } from "../daily/dates.js";
import { CODE_LENGTHS, tidyCode } from "../net/codes.js";
import { publicLink } from "../rooms/invitation.js";
import { standingsTable } from "../rooms/verdict.js";
import { avatar } from "../ui/avatars.js";
import { buttonRow, listRow, listSection, notedWords, section } from "../ui/components.js";
import { button, link } from "../ui/controls.js";
import { h, url } from "../ui/dom.js";
import { copy, download } from "../ui/notices.js";
import { t } from "../ui/sentences.js";
import { every } from "../ui/timers.js";
import { asTyped, clock, gameName, plainName, who } from "../ui/words.js";
import { Playback } from "../watch/playback.js";
import { screen } from "../watch/screen.js";

const LOOK_MS = 250;
const ASKING_GAP_MS = 10_000;

/** @param {PageContext} context */
export async function replayPage(context) {
  const { client, signal } = context;
  const name = tidyCode(context.name);
  const asked = name.length === CODE_LENGTHS.race ? { race: name } : { room: name };
  const { id: _, ...replay } = await client.ask("replay", asked);
  signal.throwIfAborted();
  const { race, standings, heat_of: round } = replay;
  if (round?.tournament) keepUpWith(round.tournament, replay, client, signal);
  history.replaceState(null, "", url(`replay/${race}`)); // a room's code does not last
  const playback = new Playback(replay, client, signal);
  const when = replay.day
    ? t("the deal of {date}", { date: dateWords(replay.day, { dateStyle: "medium" }) })
    : whenWords(replay.started_at_ms, client.connection.now());
  const mine = standings.find((line) => line.player === client.player);

  function billing() {
    const title = round
      ? t("{name}, round {round}", { name: asTyped(round.name), round: round.round })
      : t("Replay");
    const facts = [mine && fieldPlace(round, mine), gameName(replay.variant), when];
    return { title, facts: [...facts, playback.time()], show: playback.boards() };
  }

  /** What can be done with one racer's run. @param {M.Standing} line */
  function runRow(line) {
    const { player } = line;
    const named = { name: plainName(line) };
    const isOwnAttempt = line === mine && replay.kind !== "practice";
    /** @type {(path: string, words: string, label: string) => Child} */
    const chip = (path, words, label) => h("a.chip", { href: path, "aria-label": label }, words);
    return listRow(
      player,
      avatar(line, standings),
      notedWords(who(line, client.player, standings), fieldPlace(round, line)),
      buttonRow(
        line.left > 0 &&
          (playback.hasHelp || isOwnAttempt) &&
          chip(url(`review/${race}`, { player }), t("Review"), t("Review {name}", named)),
        (playback.hasHelp || !replay.lifelines) &&
          chip(url("ghost", { race, player }), t("Race it"), t("Race the run of {name}", named)),
      ),
    );
  }

  /** @param {import("../watch/story.js").TurningPoint} point */
  function pointRow(point) {
    const jump = () => {
      playback.jumpTo(point);
      scrollTo(0, 0);
    };
    return h("li", button(clock(point.ms), jump, "chip"), h("span.grows", point.words));
  }

  const save = () => download(`replay-${race}.json`, JSON.stringify(replay));
  const back = round?.tournament
    ? link(`t/${round.tournament}`, t("Standings"), "chip")
    : link("", t("Home"), "chip");
  context.show(t("Replay"), "stage", () => [
    screen(billing(), back),
    h(
      "div.sheet",
      section(round ? t("This heat") : t("Result"), standingsTable(standings, client.player)),
      listSection(t("Turning points"), playback.turningPoints.map(pointRow)),
      listSection(t("Review a run, or race it"), standings.map(runRow)),
      buttonRow(
        button(t("Copy link"), () => copy(publicLink(client, `replay/${race}`)), "chip"),
        button(t("Save as JSON"), save, "chip"),
      ),
    ),
    playback.controls(),
  ]);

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

/**
 * Changes a heat's replay in place when its organiser hides a name, or its round is scored.
 * @param {string} code @param {M.Replay} replay @param {Client} client @param {AbortSignal} signal
 */
async function keepUpWith(code, replay, client, signal) {
  const first = await client.lookUp("follow_tournament", { tournament: code });
  if (!first) return;
  let [version, askedAt] = [first.standings_version, -Infinity];
  every(LOOK_MS, signal, async () => {
    const latest = client.tournaments.find(code)?.standings_version ?? version;
    if (latest === version || performance.now() < askedAt + ASKING_GAP_MS) return;
    askedAt = performance.now();
    const fresh = await client.lookUp("replay", { race: replay.race });
    if (!fresh) return;
    version = latest;
    replay.standings.splice(0, Infinity, ...fresh.standings);
    Object.assign(replay.heat_of ?? {}, fresh.heat_of);
  });
}

/** A racer's place among all who played a tournament's round. @param {M.Replay["heat_of"]} round @param {M.Standing} line */
function fieldPlace(round, { player }) {
  const place = Number(round?.places[player] ?? 0);
  if (!place) return null;
  return round?.players
    ? t("#{place} of {total} in the round", { place, total: round.players })
    : t("#{place} in the round", { place });
}

// A tournament for a big screen: who has entered, the leaders' race, the standings and the podium.

import { languageSwitch } from "../app/language.js";
import { tidyCode } from "../net/codes.js";
import { publicLink } from "../rooms/invitation.js";
import { faintLine } from "../ui/components.js";
import { celebrate } from "../ui/confetti.js";
import { iconButton, link } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { t } from "../ui/sentences.js";
import { every } from "../ui/timers.js";
import { asTyped, factsLine } from "../ui/words.js";
import { LiveShow } from "../watch/live_show.js";
import { followLeadingHeat } from "./leading_heat.js";
import { endRoundButton, pauseButton, startButton } from "./organiser.js";
import * as scenes from "./projector_scenes.js";
import { roundHighlights } from "./round_highlights.js";
import { LiveStandings, onPodium } from "./standings.js";
import { countdown, pauseWords, stageWords, stillPlaying, termsLine } from "./tournament_words.js";

const NAMES = 60;

/** @typedef {{name: string, under: Child, figure?: Child, body: Child}} Scene `under` goes beneath the title, and `figure` is large beside it. */

/** @param {PageContext} context */
export async function projectorPage(context) {
  const { signal } = context;
  const [code, own] = [tidyCode(context.name), context.client.tournaments];
  // A round takes an entrant off this page, but must not take an organiser's screen from the room.
  const mayBeProjecting = !context.query.has("leaders");
  own.setPlaying(!mayBeProjecting);
  signal.addEventListener("abort", () => own.setPlaying(true));
  const client = context.extraClient();
  const first = await client.ask("follow_tournament", { tournament: code }).catch((refusal) => {
    own.setPlaying(true);
    throw refusal;
  });
  signal.throwIfAborted();
  const isProjecting = mayBeProjecting && first.organiser === client.player;
  own.setPlaying(!isProjecting);

  const current = () => client.tournaments.find(first.watch_code) ?? first;
  const standings = new LiveStandings(client, current, NAMES, signal);
  const leadingHeat = followLeadingHeat(client, current, signal, isProjecting);
  const live = new LiveShow(client, signal);
  const highlights = roundHighlights(client, signal);
  const address = mayBeProjecting && code !== first.watch_code && publicLink(client, `t/${code}`);
  const you = mayBeProjecting ? "" : client.player;

  /** @param {M.Tournament} tournament @param {M.Room | null} heat @param {number} now @returns {Scene} */
  function roundScene(tournament, heat, now) {
    const isLate = tournament.watching === "delayed";
    const field = isLate ? null : client.tournaments.fieldOf(tournament);
    const racers = heat?.players ?? [];
    const ranks =
      field && field.total > racers.length && scenes.fieldRanks(field, tournament, you, racers);
    // A place in one heat is not a place in the round.
    const isPart = (field?.total ?? tournament.entrants) > racers.length;
    const billing = heat && live.view(heat, { you, ranks, isPart });
    const values = { round: heat?.round ?? tournament.round, rounds: tournament.rounds };
    const endsAt = isLate
      ? heat?.state === "racing" && heat.ends_at_ms
      : tournament.round_ends_at_ms;
    const news = field ? stillPlaying(field) : !endsAt && t("That is the round");
    const timer = { role: "timer", translate: "no" };
    const onlyRanks = ranks && h("div.show.boardless", { "data-racers": "few" }, ranks);
    return {
      name: "round",
      under: factsLine([
        h("b", t("Round {round} of {rounds}", values)),
        isLate ? billing?.title : news,
        isPart && !ranks && heat && t("One heat of the round"),
        pauseWords(tournament),
      ]),
      figure:
        endsAt &&
        h("span", { ...timer, class: endsAt < now + 30_000 && "urgent" }, countdown(endsAt, now)),
      body: billing?.show ?? (onlyRanks || scenes.undealtScene()),
    };
  }

  /** @param {M.Tournament} tournament @returns {Scene} */
  function scene(tournament) {
    const [now, heat, { page }] = [client.connection.now(), leadingHeat(), standings];
    const { stage, round_starts_at_ms: dealtAt, watching } = tournament;
    const [under, figure] = [termsLine(tournament), stageWords(tournament, now)];
    const invitation = address && !tournament.locked && scenes.wayIn(address, code);
    const isScored = !dealtAt && watching !== "delayed" && standings.isOf(tournament);
    const isHeatWorthKeeping = heat && !(isScored && heat.players.length < tournament.entrants);
    const isLive = dealtAt && watching !== "delayed";
    if (isHeatWorthKeeping || (isLive && client.tournaments.fieldOf(tournament)))
      return roundScene(tournament, heat, now);
    if (isLive) return { name: "deal", under, body: scenes.dealScene(tournament, dealtAt - now) };
    if (!page) return { name: "loading", under, body: null };
    if (stage === "finished" && standings.isOf(tournament)) {
      const body = scenes.finale(page, tournament);
      return { name: "finale", under, figure: !onPodium(page.entries).length && figure, body };
    }
    if (!page.entries.some((one) => one.rounds.some(Boolean))) {
      const body = [invitation, scenes.gathering(page, tournament)];
      return { name: "gathering", under, figure, body };
    }
    const { rounds } = standings;
    const best = tournament.pace === "together" && highlights(tournament, page, rounds);
    const body = scenes.between(page, tournament, rounds, invitation, best);
    return { name: "between", under, figure, body };
  }

  /** @param {M.Tournament} tournament */
  function controls(tournament) {
    const fullScreen = () =>
      document.fullscreenElement
        ? document.exitFullscreen()
        : document.documentElement.requestFullscreen();
    const isEntered =
      isProjecting && tournament.entry === "entered" && tournament.stage !== "finished";
    const advice =
      isEntered && t("You are entered too. Play on another device, or in another tab.");
    return h(
      "div.actions.projector-controls",
      link(`t/${own.find(first.watch_code)?.tournament ?? code}`, t("Back"), "chip"),
      mayBeProjecting &&
        document.fullscreenEnabled &&
        iconButton("screen", t("Full screen"), fullScreen),
      languageSwitch(),
      h("span.grows.faint", advice),
      isProjecting && [
        endRoundButton(client, tournament, "chip"),
        pauseButton(client, tournament, "chip"),
        startButton(client, tournament),
      ],
    );
  }

  let [shown, celebrated] = ["", false];
  context.show(first.name, "stage", () => {
    const tournament = current();
    const { name, under, figure, body } = scene(tournament);
    shown = name;
    return h(
      `div.screen.felt.projector.at-${name}`,
      h(
        "div.marquee.between",
        h("div", h("h1", asTyped(tournament.name)), faintLine(under)),
        h("p.figure", figure),
      ),
      h("div.scene", { key: name }, body),
      controls(tournament),
    );
  });
  every(500, signal, () => {
    if (shown !== "finale" || celebrated) return;
    celebrated = true;
    if (onPodium(standings.page?.entries ?? []).length) celebrate();
  });
}

// Where a tournament stands, and what its reader can do next.

import { recoveryOffer } from "../accounts/account.js";
import { NameField, needsName } from "../accounts/naming.js";
import { offerToLearn, rules } from "../board/rules.js";
import { spreadsheetButton } from "../careers/spreadsheet.js";
import { linkBox, publicLink } from "../rooms/invitation.js";
import {
  buttonRow,
  faintLine,
  listRow,
  mainButtons,
  notedWords,
  panel,
  rowList,
  section,
  sectionWith,
  smallPrint,
  tightStack,
  twoColumns,
} from "../ui/components.js";
import { button, link, more } from "../ui/controls.js";
import { h, redraw, url } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { agreesTo, copy } from "../ui/notices.js";
import { t } from "../ui/sentences.js";
import { every } from "../ui/timers.js";
import { asTyped, factsLine, unrankedWords } from "../ui/words.js";
import { entrantButton, organiserBox, startButton } from "./organiser.js";
import { isPlayingElsewhere, ownWords } from "./own_words.js";
import { LiveStandings, podium, roundLeaders, standingsTable } from "./standings.js";
import {
  countdown,
  entrantsWords,
  localTime,
  pauseWords,
  points,
  pointsWords,
  runWords,
  stageWords,
  stillPlaying,
  termsLine,
} from "./tournament_words.js";

const ROWS = 20;

/** @param {PageContext} context @param {() => M.Tournament} current @param {AbortSignal} signal */
export function overview(context, current, signal) {
  const { client } = context;
  const { tournament: code, watch_code: watchCode, name, organiser } = current();
  const organises = organiser === client.player;
  const standings = new LiveStandings(client, current, ROWS, signal);
  const naming =
    needsName(client) && !current().generated_names ? new NameField(client, signal) : null;
  /** @type {ReturnType<typeof recoveryOffer> | undefined} */
  let recovery;

  const join = () => client.ask("join_tournament", { tournament: code });
  const deal = () => client.ask("next_deal", { tournament: code });
  const enter = async () => (!naming || (await naming.settle())) && join();

  async function leave() {
    const { locked, turn, dealt } = current();
    const hasPlayed =
      standings.page?.me?.rounds.some(Boolean) || dealt || turn === "dealt" || turn === "played";
    let words = t(
      "You will no longer be an entrant. You can enter again while it is open to newcomers.",
    );
    if (hasPlayed)
      words = t(
        "You keep your points, and are dealt no more rounds unless you come back here and ask.",
      );
    else if (locked)
      words = t("You will no longer be an entrant. It is locked, so you cannot enter again.");
    if (!(await agreesTo(t("Leave the tournament?"), words, t("Leave")))) return;
    await client.ask("leave_tournament", { tournament: code });
    context.go("");
  }

  /** @param {M.Tournament} tournament */
  function nextSteps(tournament) {
    const { entry, turn, pace, round, dealt, next_tournament: next } = tournament;
    if (tournament.stage === "finished") {
      if (!next) return link("tournaments", t("More tournaments"));
      const date = localTime(tournament.next_starts_at_ms ?? 0);
      return link(`t/${next}`, t("Next: {date}", { date }), "button primary");
    }
    const start = startButton(client, tournament);
    const kind = start ? "" : "primary";
    const playsHere = code !== watchCode;
    const number = pace === "own" ? (dealt ?? 0) + 1 : round;
    return [
      start,
      tournament.can_enter && button(t("Enter"), enter, kind),
      playsHere && entry === "left" && button(t("Come back in"), join, kind),
      turn === "open" && button(t("Play round {round}", { round: number }), deal, kind),
      isPlayingElsewhere(client, tournament) && button(t("Play here"), deal, kind),
      tournament.round_starts_at_ms &&
        turn !== "open" &&
        link(url(`projector/${code}`, { leaders: 1 }), [icon("eye"), t("Watch the leaders")]),
    ];
  }

  /** @param {M.Tournament} tournament */
  function top(tournament) {
    const { stage, round_ends_at_ms: endsAt, next_tournament: next } = tournament;
    const now = client.connection.now();
    const field = client.tournaments.fieldOf(tournament);
    const words = ownWords(client, tournament, standings).filter(Boolean);
    const isDecided = stage === "finished" && standings.isOf(tournament) && !standings.page?.offset;
    const isAhead = stage === "waiting" && tournament.starts_at_ms;
    const calendar = {
      href: url(`api/tournament/${next ?? code}.ics`),
      download: "tournament.ics",
    };
    const toGo = endsAt && t("{time} to go", { time: countdown(endsAt, now) });
    const isBetweenRounds = tournament.pace === "together" && !tournament.round_starts_at_ms;
    return h(
      "section.box.felt.centred.tournament-top",
      tightStack(h("h1", asTyped(name)), smallPrint(termsLine(tournament))),
      (isDecided && standings.page && podium(standings.page.entries)) ||
        h("p.big.stage-words", stageWords(tournament, now)),
      toGo && field && h("p.good", factsLine([toGo, stillPlaying(field), pauseWords(tournament)])),
      h("p", { role: "status" }, words.join(" ")),
      tournament.can_enter && naming?.view(),
      mainButtons(nextSteps(tournament)),
      tournament.elsewhere &&
        isBetweenRounds &&
        code !== watchCode &&
        h(
          "div.actions.small-print",
          t("Your rounds go to another device or tab first."),
          button(t("Play here"), join, "chip"),
        ),
      (isAhead || next) && h("a.chip", { ...calendar }, icon("calendar"), t("Add to calendar")),
    );
  }

  /** @param {M.Tournament} tournament @param {M.Standings} page */
  function table(tournament, { entries, me, total, offset = 0 }) {
    /** @param {M.Placing} one */
    const manage = (one) => entrantButton(client, current, one, () => standings.rowOf(one.player));
    const isOffPage = me && !entries.some((one) => one.player === me.player);
    const rows = isOffPage ? [...entries, me] : entries;
    /** @param {string} label @param {number} by */
    const turn = (label, by) =>
      button(label, () => Object.assign(standings, { offset: Math.max(0, offset + by) }), "chip");
    let title = standings.rounds ? t("Standings") : t("Entrants");
    if (tournament.pace === "own" && tournament.stage === "running") title = t("Standings so far");
    return sectionWith(
      title,
      h("small.faint", entrantsWords(tournament.entrants)),
      total
        ? standingsTable(rows, tournament, standings.rounds, client.player, organises && manage)
        : faintLine(t("Nobody has entered.")),
      standings.rounds > 0 &&
        smallPrint(
          pointsWords(),
          " ",
          t(
            "Those who are level share the points. Equal totals go to fewer cards left in all, and then to less time.",
          ),
        ),
      buttonRow(
        offset > 0 && turn(t("Higher"), -ROWS),
        offset + ROWS < total && turn(t("Lower"), ROWS),
        standings.rounds > 0 && spreadsheetButton(client, `tournament/${code}`),
      ),
    );
  }

  function view() {
    const [tournament, { page, rounds }] = [current(), standings];
    const isOver = tournament.stage === "finished";
    const best = page && tournament.next_round_at_ms && roundLeaders(page, rounds);
    const watch = () => copy(publicLink(client, `projector/${watchCode}`));
    const invitation =
      !isOver &&
      code !== watchCode &&
      linkBox(
        t("Invite others"),
        publicLink(client, `t/${code}`),
        button(t("Copy watch-only link"), watch, "chip"),
      );
    if (isOver && tournament.entered) recovery ??= recoveryOffer(client);
    const isInviting = organises && tournament.stage === "waiting";
    return twoColumns(
      [
        top(tournament),
        organises && organiserBox(client, tournament, page?.barred ?? []),
        isInviting && invitation,
        tournament.stage === "waiting" && tournament.entered && offerToLearn(`t/${code}`),
        page?.me?.rounds.some(Boolean) && section(t("Your rounds"), ownRounds(page.me)),
        best && section(t("Best in round {round}", { round: rounds }), best),
      ],
      [
        page && table(tournament, page),
        recovery?.(),
        !isInviting && invitation,
        !isOver && panel(more(t("How to play"), rules(tournament.variant, tournament))),
        !isOver && tournament.entry === "entered" && buttonRow(button(t("Leave"), leave, "chip")),
      ],
    );
  }
  context.show(name, "spread", view);
  every(250, signal, redraw);
}

/** @param {M.Placing} me */
function ownRounds({ rounds }) {
  /** @param {M.RoundResult} run @param {number} round */
  const row = (run, round) =>
    listRow(
      run.race,
      notedWords(
        h("b", t("Round {round}", { round }), " ", h("span.good", `+${points(run.points)}`)),
        run.unranked ? unrankedWords(run.unranked) : runWords(run),
      ),
      link(`replay/${run.race}`, t("Replay"), "chip"),
      run.left > 0 && link(`review/${run.race}`, t("Review"), "chip"),
    );
  return rowList(rounds.map((run, at) => run && row(run, at + 1)));
}

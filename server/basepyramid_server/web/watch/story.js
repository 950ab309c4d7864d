// A race's turning points, each with a line that tells it.

/** @import { Race } from "./race_view.js" */
import { isLosingMove } from "../net/timeline.js";
import { t } from "../ui/sentences.js";
import { nameOf, rank } from "../ui/words.js";

const CAPTION_MS = 9000;
// Early on the lead changes with every pair, so only one that was held this long is worth losing.
const HELD_MS = 6000;
const COMEBACK_CARDS = 8;
const [CLOSE_MS, CLOSE_CARDS] = [3000, 2];

/**
 * `until` is when its words stop being true.
 * @typedef {{kind: "lead" | "comeback" | "loss" | "finish", ms: number, until?: number, player: string, words: Child}} TurningPoint
 */

/** In order of time. @param {Race} race @returns {TurningPoint[]} */
export function turningPoints(race) {
  const points = [...losses(race), ...leadChanges(race), ...(race.isOver ? closeFinish(race) : [])];
  return points.sort((a, b) => a.ms - b.ms);
}

/** The one to show at a moment. A lost board outranks a change of lead. @param {TurningPoint[]} points @param {number} ms */
export function captionAt(points, ms) {
  const fresh = points.filter(
    (one) => one.ms <= ms && ms < Math.min(one.ms + CAPTION_MS, one.until ?? Infinity),
  );
  return fresh.findLast((one) => one.kind !== "lead" || one.ms === ms) ?? fresh.at(-1);
}

/** @param {Race} race @returns {TurningPoint[]} */
function losses({ racers, timeline }) {
  return racers.flatMap((racer) => {
    const { player } = racer;
    const { outlooks } = timeline.at(player, Infinity);
    return outlooks.filter(isLosingMove).map((loss) => {
      const { ms, seq, reason } = loss;
      const { frame } = timeline.at(player, ms);
      const taken = frame?.board.seq === seq ? frame.removed : undefined;
      const until = outlooks[outlooks.indexOf(loss) + 1]?.ms;
      const words = [lossWords(nameOf(racer), taken), " ", reason];
      return { kind: /** @type {const} */ ("loss"), ms, until, player, words };
    });
  });
}

/** @param {Child} name @param {string[]} [taken] By the move, if it was seen. */
function lossWords(name, taken) {
  if (!taken) return t("{name} can no longer clear the board.", { name });
  const [first, second] = taken.map(rank).filter((one) => one !== "K");
  return second
    ? t("{name} loses the board by pairing {first} and {second}.", { name, first, second })
    : t("{name} loses the board by turning the stock.", { name });
}

/** @param {Race} race @returns {TurningPoint[]} */
function leadChanges({ racers, timeline }) {
  const runs = racers
    .filter((one) => !one.removed && !one.forfeit)
    .map((racer) => {
      const { discards } = timeline.at(racer.player, Infinity);
      return { racer, discards, left: discards[0]?.left ?? 0, mostBehind: 0 };
    });
  const steps = runs.flatMap((run) => run.discards.slice(1).map((step) => ({ run, ...step })));
  /** @type {TurningPoint[]} */
  const points = [];
  /** @type {(typeof runs)[0] | undefined} */
  let leader;
  let since = 0;
  for (const { run, ms, left } of steps.sort((a, b) => a.ms - b.ms)) {
    run.left = left;
    if (leader && left < leader.left) {
      const last = points.at(-1);
      if (last) last.until ??= ms;
      const values = {
        name: nameOf(run.racer),
        other: nameOf(leader.racer),
        cards: run.mostBehind,
      };
      const isComeback = run.mostBehind >= COMEBACK_CARDS;
      const words = isComeback
        ? t("{name} takes the lead, having been {cards} behind.", values)
        : t("{name} takes the lead from {other}.", values);
      const { player } = run.racer;
      if (isComeback) points.push({ kind: "comeback", ms, player, words });
      else if (ms - since >= HELD_MS) points.push({ kind: "lead", ms, player, words });
    }
    if (!leader || left < leader.left) [leader, since, run.mostBehind] = [run, ms, 0];
    for (const one of runs) one.mostBehind = Math.max(one.mostBehind, one.left - leader.left);
  }
  return points;
}

/** @param {Race} race Its racers are its standings. @returns {TurningPoint[]} */
function closeFinish({ racers: [first, second], timeline }) {
  if (!second || second.forfeit) return [];
  // The timeline will not do: where only progress is shown, its times are those of arrival.
  const [ahead, behind] = [first.ms ?? 0, second.ms ?? 0];
  const values = { name: nameOf(first), count: second.left - first.left };
  const isClose = values.count ? values.count <= CLOSE_CARDS : behind - ahead <= CLOSE_MS;
  if (!isClose || !behind || (!values.count && ahead === behind)) return [];
  const seconds = Math.max(1, Math.round((behind - ahead) / 10)) / 100;
  const words = values.count
    ? t(
        "A close finish: {name} wins by {count} card.",
        "A close finish: {name} wins by {count} cards.",
        values,
      )
    : t("A close finish: {name} wins by {seconds} s.", { ...values, seconds });
  return [{ kind: "finish", ms: timeline.length, player: first.player, words }];
}

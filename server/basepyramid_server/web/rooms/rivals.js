// The racers beside your board, each with a pyramid that shrinks as their cards go.

import { miniPyramid } from "../board/pictures.js";
import { botFace } from "../ui/avatars.js";
import { h } from "../ui/dom.js";
import { list, t } from "../ui/sentences.js";
import { lifelineMarks, nameOf, statusWord, who } from "../ui/words.js";

/**
 * `left` is the score, and `onBoard` the cards on a board that has since gone back.
 * @typedef {Somebody & {left: number, onBoard?: number, note?: Child, level?: string | null, place?: number}} Racer
 */

// More than this do not fit above a phone's board, so the leaders come first, and you are kept.
const FEW = 4;

/** In a tournament, those next to you in the whole field; otherwise the room's players. @param {Client} client @param {M.Room} room @returns {Racer[]} */
export function racersOf({ tournaments, state }, room) {
  const field = tournaments.fieldOf(tournaments.find(room.tournament));
  const here = room.players
    .filter((one) => !one.removed)
    .map((one) => {
      const onBoard = (one === state.me && state.boards.get(one.player)?.left) || one.left;
      const best = onBoard > one.left && t("best {left}", { left: one.left });
      return { ...one, onBoard, note: [best, best && " ", noteOn(one, room, state.presence.away)] };
    });
  if (!room.tournament || !field?.place || field.round !== room.round) return here;
  const mine = here.find((one) => one.player === state.player);
  return field.runners.slice(0, 3).map((one) => {
    const values = { place: one.place, total: field.total };
    if (one.player !== mine?.player) return { ...one, note: t("#{place}", values) };
    return { ...mine, place: one.place, note: [t("#{place} of {total}", values), " ", mine.note] };
  });
}

/** @param {M.Player} one @param {M.Room} room @param {string[]} away */
function noteOn(one, room, away) {
  if (one.status !== "playing") return statusWord(one.status);
  if (away.includes(one.player)) return t("away");
  if (one.ghost && room.apart) return t("recorded");
  if (typeof one.lifelines === "number") return lifelineMarks(one.lifelines, room.lifelines ?? 0);
  return one.rating && `${one.rating}${one.provisional ? "?" : ""}`;
}

/**
 * Who is ahead. One who only draws level does not take the lead, as the earlier discard wins.
 * @param {Racer[]} racers @param {string} [before] Who was.
 */
export function leaderOf(racers, before) {
  if (racers[0]?.place) return racers.find((one) => one.place === 1)?.player;
  const fewest = Math.min(...racers.map((one) => one.left));
  const ahead = racers.filter((one) => one.left === fewest).map((one) => one.player);
  if (ahead.length === 1 && racers.length > 1) return ahead[0];
  return ahead.find((player) => player === before);
}

/** @param {Racer[]} racers @param {string} you @param {number} cards @param {string} [leader] */
export function rivals(racers, you, cards, leader) {
  const shown = racers.length > FEW ? [...racers].sort((a, b) => a.left - b.left) : racers;
  const rows = shown.map((one) =>
    h(
      "li",
      {
        key: one.player,
        class: `${one.player === you ? "mine" : ""} ${one.player === leader ? "leads" : ""} ${one.ghost && !one.player.startsWith("ghost-") ? "recorded" : ""}`,
      },
      miniPyramid(one.onBoard ?? one.left, cards),
      h("span.named", one.level && botFace(one.level), who(one, you, racers)),
      h("b", h("span", { "aria-hidden": "true", translate: "no" }, one.onBoard ?? one.left)),
      h("span.unseen", t("{left} left", { left: one.onBoard ?? one.left })),
      h("small.note", one.note),
    ),
  );
  return h("ul.rivals", { "aria-label": t("Progress") }, rows);
}

/** For a screen reader. @param {Racer[]} racers @param {string} you */
export function standingWords(racers, you) {
  const ranked = [...racers].sort((a, b) => a.left - b.left);
  return list(
    ranked.map(({ left, ...one }) =>
      one.player === you
        ? t("you have {left} left", { left })
        : t("{name} has {left}", { name: nameOf(one), left }),
    ),
  );
}

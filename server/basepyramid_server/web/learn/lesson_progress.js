// How far this browser has got with each lesson.

import { recall, remember } from "../net/saved.js";

/** @typedef {{moves: Move[], isDone: boolean}} Progress */

/** By the id of each lesson that has been opened. @returns {Record<string, Progress | undefined>} */
export function savedProgress() {
  return JSON.parse(recall("lessons") ?? "{}");
}

/** A lesson that has been cleared stays done when it is begun again. @param {string} id @param {Move[]} moves */
export function saveProgress(id, moves, isCleared = false) {
  const all = savedProgress();
  const isDone = isCleared || Boolean(all[id]?.isDone);
  remember("lessons", JSON.stringify({ ...all, [id]: { moves, isDone } }));
  if (isDone) remember("taught", "yes");
}

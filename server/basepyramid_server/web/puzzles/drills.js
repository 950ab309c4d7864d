// Leads from a kind of mistake to the lesson and the puzzles that are about it.

import { buttonRow } from "../ui/components.js";
import { link } from "../ui/controls.js";
import { url } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { t } from "../ui/sentences.js";

/** A deadlock and a tangle are ways of stranding several cards. @type {Record<string, string>} */
const LESSONS = { wrong_card: "pyramid-first", passed_over: "before-you-draw" };

/** @param {string | null | undefined} reason */
export const drills = (reason) =>
  reason &&
  buttonRow(
    link(`learn/${LESSONS[reason] ?? "stranding"}`, [icon("book"), t("The lesson")], "chip"),
    link(url("puzzles", { reason }), [icon("puzzle"), t("Puzzles on this")], "chip"),
  );

// The guided deal and the lessons: their boards and their words. The tests hold each to the solver.

import { t } from "../ui/sentences.js";

/**
 * A move is "draw", "recycle", or its two cards, such as "6H 7C".
 * @typedef {object} Lesson
 * @property {string} id In its address, and in what the browser remembers.
 * @property {string} title
 * @property {string} teaches
 * @property {import("./lesson_board.js").Position} position
 * @property {{move: string, words: string}[]} [steps] The only moves that the guided deal allows.
 * @property {Puzzle} [puzzle] Where any move is allowed.
 * @property {string} moral Shown once the board is cleared.
 */
/**
 * @typedef {object} Puzzle
 * @property {string} question
 * @property {{move: string, words: string}} right A first move that wins.
 * @property {{move: string, words: string, marks: string[]}} wrong A first move that tempts and
 * loses, and the cards to mark as the reason.
 */

/** @returns {Lesson[]} */
export const lessons = () => [
  {
    id: "basics",
    title: t("How to play"),
    teaches: t("Pair cards that make 13"),
    position: {
      rows: ["4S", "QH 3C", "KD 8S 2D", "6H 7C -- --"],
      base: "-- -- -- 9D -- -- --",
      stock: "5D TH JS",
      waste: "AC 4H 9C",
      pass: 1,
    },
    steps: [
      {
        move: "6H 7C",
        words: t("Finish this deal by pairing cards that add up to 13. Tap the 6, then the 7."),
      },
      {
        move: "8S 5D",
        words: t(
          "The King is 13, so it left by itself. The stock’s top card is in play: pair the 5 with the 8.",
        ),
      },
      {
        move: "draw",
        words: t("The 10 needs a 3, but shaded cards are covered and must wait. Press Draw."),
      },
      {
        move: "2D JS",
        words: t("The 10 went to the waste. A Jack is 11: pair it with the 2 to uncover the 3."),
      },
      {
        move: "3C TH",
        words: t("The top of the waste is in play too. Pair its 10 with the 3."),
      },
      {
        move: "recycle",
        words: t(
          "The stock is empty. Press ↻ to go through the waste again. You have three passes in all.",
        ),
      },
      {
        move: "QH AC",
        words: t("This is pass 2. A Queen is 12 and an Ace is 1: pair them."),
      },
      {
        move: "4S 9D",
        words: t(
          "The row under the pyramid is the base. It is always in play: pair its 9 with the top 4.",
        ),
      },
      {
        move: "draw",
        words: t("The pyramid is gone, but all 52 cards must go. Press Draw."),
      },
      {
        move: "4H 9C",
        words: t("The stock and the waste can pair with each other. Take the last two cards."),
      },
    ],
    moral: t(
      "Cleared! In a race everyone has the same deal. Fewest cards left wins, then fastest.",
    ),
  },
  {
    id: "stranding",
    title: t("Strand no card"),
    teaches: t("The mistake that loses most games"),
    position: {
      rows: ["AS", "QD --", "8D -- --"],
      base: "AD -- -- -- -- -- QS",
      stock: "3C 5D 2C JH TH",
      waste: "",
      pass: 2,
    },
    puzzle: {
      question: t("The Ace and the Queen in the base make 13. Do you take them, or draw?"),
      right: {
        move: "draw",
        words: t("Yes. The Queen in the pyramid will need that Ace. Now clear the rest."),
      },
      wrong: {
        move: "AD QS",
        words: t("That strands the pyramid’s Queen: the only Ace left lies under it."),
        marks: ["QD", "AS"],
      },
    },
    moral: t(
      "Cleared! Before you pair, look for those ranks in the pyramid. Will each still have a partner?",
    ),
  },
  {
    id: "pyramid-first",
    title: t("Pyramid first"),
    teaches: t("Free the cards that hold others up"),
    position: {
      rows: ["QD", "9C 4D", "TD -- KS", "AC -- -- 3S"],
      base: "",
      stock: "QH",
      waste: "AS",
      pass: 1,
    },
    puzzle: {
      question: t("The Queen on the stock can pair with either Ace. Only one of them wins. Which?"),
      right: {
        move: "AC QH",
        words: t(
          "Yes. That uncovers a card, and the Ace on the waste can wait. Now clear the rest.",
        ),
      },
      wrong: {
        move: "AS QH",
        words: t("Now the pyramid’s Ace can never go: it blocks the only Queen left, at the top."),
        marks: ["AC", "QD"],
      },
    },
    moral: t("Cleared! Given a choice, take the card in the pyramid: it is holding others up."),
  },
  {
    id: "base-last",
    title: t("Base last"),
    teaches: t("Save the cards that block nothing"),
    position: {
      rows: ["4S", "JD 5D", "9H 4C --", "TH -- -- --"],
      base: "-- -- -- -- -- -- 9S",
      stock: "2C 8H",
      waste: "3H",
      pass: 2,
    },
    puzzle: {
      question: t("The open 4 could pair with the 9 in the base. Is there a better way to start?"),
      right: {
        move: "TH 3H",
        words: t(
          "Yes. That frees another 9, and saves the base for the top 4. Now clear the rest.",
        ),
      },
      wrong: {
        move: "4C 9S",
        words: t("Now the pyramid’s 9 can never go: it blocks the only 4 left, at the top."),
        marks: ["9H", "4S"],
      },
    },
    moral: t(
      "Cleared! A base card blocks nothing and is always there. Save it until no other will do.",
    ),
  },
  {
    id: "before-you-draw",
    title: t("Think before you draw"),
    teaches: t("Look at the waste before you bury it"),
    position: {
      rows: ["6S", "8D TS", "-- 2C --"],
      base: "-- -- -- -- -- 5S --",
      stock: "3D AD 7C",
      waste: "QH JC",
      pass: 3,
    },
    puzzle: {
      question: t("This is the last pass, and the 3 on the stock has no partner yet. Do you draw?"),
      right: {
        move: "2C JC",
        words: t("Yes. A draw would have buried that Jack for good. Now clear the rest."),
      },
      wrong: {
        move: "draw",
        words: t(
          "That buried the Jack that the 2 needs. The 3 on top needs the 10, which the 2 blocks.",
        ),
        marks: ["2C", "TS", "3D"],
      },
    },
    moral: t(
      "Cleared! A draw covers the top of the waste, so look there first, above all in pass 3.",
    ),
  },
];

// The parts of the big screen, each a function of the tournament and its standings.

import { fan } from "../board/card_art.js";
import { miniPyramid } from "../board/pictures.js";
import { pairs } from "../board/rules.js";
import { whyUnreachable } from "../rooms/invitation.js";
import { avatar } from "../ui/avatars.js";
import { faintLine } from "../ui/components.js";
import { h, url } from "../ui/dom.js";
import { DATE_LOCALE, t } from "../ui/sentences.js";
import { VARIANTS } from "../variants.js";
import { cardsLeft, rowTraits } from "../watch/race_view.js";
import { entrant, lately, movement, onPodium, podium, roundLeaders } from "./standings.js";
import { entrantsWords, localTime, points, pointsWords } from "./tournament_words.js";

const ROWS = 10;
// The crowd has room for this many letters at its usual size, and each name's frame takes a few.
const [LETTERS_THAT_FIT, FRAME_LETTERS] = [400, 6];
const RUNNERS_UP = 5;

/** The link, as a QR code and in words, unless no other device could open it. @param {string} address @param {string} code */
export function wayIn(address, code) {
  const [{ host, pathname }, why] = [new URL(address), whyUnreachable(address)];
  if (why)
    return h("section.way-in.centred.local", h("h2", t("Phones cannot join yet")), h("p", why));
  const site = host + pathname.slice(0, -code.length);
  return h(
    "section.way-in.centred",
    h("img", { src: url("qr.svg", { link: address }), alt: t("QR code of the link") }),
    h("h2", t("Scan to play")),
    h("p.address", { translate: "no" }, site, h("b", code)),
  );
}

/** Who has entered, before there are any scores. @param {M.Standings} page @param {M.Tournament} tournament */
export function gathering({ entries }, { entrants }) {
  const names = entries.map((one) =>
    h("li.name-tag.row", { key: one.player }, avatar(one), entrant(one)),
  );
  const others = entrants - entries.length;
  const letters = entries.reduce((sum, one) => sum + one.name.length + FRAME_LETTERS, 1);
  return h(
    "section.gathering",
    h("h2", entrants ? entrantsWords(entrants) : t("Who will be first?")),
    h(
      "ul.crowd",
      { "--scale": (LETTERS_THAT_FIT / letters) ** 0.42 },
      names,
      others > 0 &&
        letters > LETTERS_THAT_FIT &&
        h("li.name-tag.row.others", t("and {count} more", { count: others })),
    ),
    h("div.how.centred", h("p", t("Pair cards that make 13. Fewest cards left wins.")), pairs()),
  );
}

/** @param {M.Tournament} tournament @param {number} ms Until the cards are shown. */
export function dealScene({ round, rounds }, ms) {
  const seconds = Math.ceil(ms / 1000);
  const title = round === rounds && rounds > 1 ? t("Final round") : t("Round {round}", { round });
  return h(
    "div.dealing-now.centred",
    fan(["", "", "", "", ""]),
    h("h2", title),
    h("p", { key: `at ${Math.max(0, seconds)}` }, seconds > 0 ? seconds : t("Go!")),
  );
}

/** A round that began while every entrant was away. */
export function undealtScene() {
  const words = t("Entrants, open this site on your phone to play the time that is left.");
  const title = h("h2", t("The cards are waiting"));
  return h("div.dealing-now.centred", fan(["", "", "", "", ""]), title, h("div.call", words));
}

/** The leaders of the whole round. Each row slides to its place. @param {M.Field} field @param {M.Tournament} tournament @param {string} you @param {M.Player[]} heat Those on show, who keep their colours. */
export function fieldRanks({ runners }, { variant }, you, heat) {
  const cards = VARIANTS[variant]?.goal ?? 52;
  /** @param {M.Runner} one @param {number} at */
  const row = (one, at) =>
    h(
      "li",
      { key: one.player, "--at": at, "aria-posinset": at + 1, "aria-setsize": runners.length },
      h(
        "div",
        rowTraits(one, cards, at === 0 && runners[1]?.place > 1, heat),
        h("b.place", one.place),
        h("span.named", entrant(one, you)),
        miniPyramid(one.left, cards),
        cardsLeft(one.left),
        h(
          "span",
          { class: one.left ? "outlook" : "outlook win", "aria-hidden": "true" },
          !one.playing && (one.left ? "■" : "★"),
        ),
      ),
    );
  // A row that is moved in the page loses its transition, so they keep the order of their ids.
  const rows = runners
    .map(row)
    .sort((a, b) => String(a.traits.key).localeCompare(String(b.traits.key)));
  return h("ol.ranks.field-ranks", { "aria-label": t("Leaders of the round") }, rows);
}

/**
 * The standings after a round. Each row starts where it stood before, and moves to its new place.
 * @param {M.Standings} page @param {M.Tournament} tournament @param {number} scored @param {Child} invitation
 * @param {Child} highlights
 */
export function between(page, tournament, scored, invitation, highlights) {
  const top = page.entries.slice(0, ROWS);
  const before = (/** @type {M.Placing} */ one) => one.place + (one.moved ?? 0);
  const earlier = [...page.entries].sort((a, b) => before(a) - before(b));
  /** @param {M.Placing} one @param {number} at */
  const row = (one, at) =>
    h(
      "li.row",
      {
        key: one.player,
        "--at": at,
        "--from": scored > 1 ? Math.min(earlier.indexOf(one), ROWS) : ROWS,
        "--share": one.points / (top[0].points || 1),
      },
      h(`b.medal.medal-${one.place}`, one.place),
      avatar(one),
      entrant(one),
      h("span.gain", movement(one.moved)),
      h("span.gain.faint", lately(one, tournament, scored)),
      h("b.total", points(one.points)),
    );
  const best = tournament.pace === "together" && roundLeaders(page, scored);
  const title = h("h2", t("Best in round {round}", { round: scored }));
  const leaders = best && h("section.round-best", title, best, faintLine(pointsWords()));
  const traits = { key: `after ${scored}`, "--rows": Math.max(6, top.length) };
  return [
    h("ol.ladder-board", { "aria-label": t("Standings"), ...traits }, top.map(row)),
    highlights,
    (leaders || invitation) && h("div.beside", leaders, invitation),
  ];
}

/** @param {M.Standings} page @param {M.Tournament} tournament */
export function finale({ entries }, tournament) {
  const { starts_at_ms: startedAt, next_starts_at_ms: nextAt, entrants } = tournament;
  const steps = onPodium(entries).length;
  const others = entries.slice(steps, steps + RUNNERS_UP).filter((one) => one.points > 0);
  const date = new Date(startedAt ?? 0).toLocaleDateString(DATE_LOCALE, { dateStyle: "long" });
  const row = (/** @type {M.Placing} */ one) =>
    h(
      "li.name-tag.row",
      h("b.medal", one.place),
      entrant(one),
      h("span.faint", points(one.points)),
    );
  return h(
    "div.finale",
    steps > 0 && [fan(["AS", "QH", "KC"]), fan(["KD", "JS", "2H"])],
    podium(entries),
    others.length > 0 && h("ul.runners-up.centred-row", others.map(row)),
    steps > 0 && faintLine(date, " · ", entrantsWords(entrants)),
    nextAt && h("p.good", t("Next: {date}", { date: localTime(nextAt) })),
  );
}

// Shows the inbox: one item in the banner of any page, a few on Home, and all on a page of its own.

import { momentWords } from "../daily/dates.js";
import { standingsTable, verdict } from "../rooms/verdict.js";
import { playRound } from "../tournaments/attendance.js";
import { avatar } from "../ui/avatars.js";
import {
  buttonRow,
  iconPicture,
  listRow,
  notedWords,
  notice,
  panel,
  sectionWith,
} from "../ui/components.js";
import { button, iconButton, link } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { dialog } from "../ui/notices.js";
import { t } from "../ui/sentences.js";
import { dismiss, fresh, inboxItems } from "./items.js";

const AT_A_GLANCE = 3;
/** These stay for as long as they hold, because there is something to play. */
const TO_PLAY = ["your_turn", "round", "tournament_soon", "tournament"];

/** @type {Set<AbortSignal>} */
const pagesThatList = new Set();

/** @param {Client} client @returns {News} */
export function inboxNews(client) {
  return () => {
    const items = inboxItems();
    const round = items.find((one) => one.kind === "round");
    if (client.isPlaying) {
      // Nothing else interrupts a race.
      const urgent = round ?? items.find((one) => one.kind === "tournament_soon");
      if (!urgent || client.state.room?.tournament) return null;
      return [urgent.text, urgent === round && stepButton(client, urgent, "button")];
    }
    if (pagesThatList.size) return null;
    // A lobby offers its own run.
    const offered = client.state.can("race_later") && (client.state.room?.last_challenge ?? "");
    const item =
      round ??
      items.find((one) => fresh.has(one.item) && one.challenge !== offered) ??
      items.find((one) => one.tournament && TO_PLAY.includes(one.kind));
    if (!item) return null;
    const close = TO_PLAY.includes(item.kind)
      ? !item.tournament && button(t("Later"), () => fresh.delete(item.item))
      : button(t("OK"), () => dismiss(client, item));
    return [item.text, stepButton(client, item, "button"), close];
  };
}

/** The most pressing few items, for a page to show. @param {PageContext} context @param {string} title @returns {View} */
export function inboxAtAGlance({ client, signal }, title) {
  keepOutOfBanner(signal);
  return () => {
    const items = inboxItems();
    const rank = (/** @type {M.InboxItem} */ one) => Number(!TO_PLAY.includes(one.kind));
    const first = items.sort((one, other) => rank(one) - rank(other)).slice(0, AT_A_GLANCE);
    const all = items.length > first.length && link("inbox", t("See all"), "chip");
    return items.length > 0 && sectionWith(title, all, rows(client, first));
  };
}

/** @param {PageContext} context */
export async function inboxPage(context) {
  const { client } = context;
  keepOutOfBanner(context.signal);
  await client.ask("inbox");
  context.show(t("Inbox"), "sheet", () => {
    const [items, past] = [inboxItems(), link("c", t("Your challenges"))];
    if (!items.length) {
      const words = t("When it is your turn, or a run of yours is answered, it shows here.");
      return notice("check", t("Nothing new"), words, past);
    }
    return [h("h1", t("Inbox")), panel(rows(client, items)), buttonRow(past)];
  });
}

/** @param {AbortSignal} signal */
function keepOutOfBanner(signal) {
  pagesThatList.add(signal);
  signal.addEventListener("abort", () => {
    pagesThatList.delete(signal);
    fresh.clear();
  });
}

/** @param {Client} client @param {M.InboxItem[]} items */
function rows(client, items) {
  /** @param {M.InboxItem} one */
  function row(one) {
    const { player, name } = one;
    const isToPlay = TO_PLAY.includes(one.kind);
    const picture = iconPicture(one.tournament ? "trophy" : one.club ? "people" : "flag");
    const when = momentWords(one.at_ms, client.connection.now());
    return listRow(
      one.item,
      player && name ? avatar({ player, name }) : picture,
      notedWords(h(fresh.has(one.item) ? "b" : "span", one.text), when),
      stepButton(client, one, isToPlay ? "chip primary" : "chip"),
      !isToPlay && iconButton("close", t("Dismiss"), () => dismiss(client, one)),
    );
  }
  return h("ul.rows.news-rows", items.map(row));
}

/** @param {Client} client @param {M.InboxItem} item @param {string} kind */
function stepButton(client, item, kind) {
  if (item.kind === "round") return button(item.step, () => playRound(client, item), kind);
  if (item.kind === "result" && !item.challenge)
    return button(item.step, () => showResult(client, item), kind);
  // The page of a challenge, or of the daily, settles its item itself.
  const isOnlyNews = !item.challenge && item.kind !== "daily" && !TO_PLAY.includes(item.kind);
  const step = link(item.path, item.step, kind);
  return isOnlyNews ? h("span", { onclick: () => void dismiss(client, item) }, step) : step;
}

/** @param {Client} client @param {M.InboxItem} item */
async function showResult(client, item) {
  const [found] = (await client.ask("results", { race: item.race })).results;
  await dismiss(client, item);
  const { player } = client;
  const result = found?.result;
  if (!result) return dialog(t("Result"), h("p", item.text)); // its replay has expired
  const isStuck = result.standings.some((line) => line.player === player && line.left);
  return dialog(t("Result"), [
    verdict(result, player),
    standingsTable(result.standings, player),
    buttonRow(
      isStuck && link(`review/${result.race}`, t("Review"), "chip"),
      link(item.path, t("Replay"), "chip"),
    ),
  ]);
}

// A player's challenges: news of them on any page, those that want a look on Home, and all of them.

import { avatar } from "../ui/avatars.js";
import { listRow, notice, section } from "../ui/components.js";
import { button, link } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { t } from "../ui/sentences.js";
import { nameOf, scoreOf, signed } from "../ui/words.js";
import { canTake, closingWords, duelWords, entryOf, rivalIn, senderOf } from "./words.js";

const ON_HOME = 4;

/** As last heard, with the matches played apart. @type {M.Challenge[]} */
let known = [];
/** @type {Set<PageContext>} */
const pagesThatList = new Set();

/** @param {Client} client */
async function fetchList(client) {
  const { challenges, matches } = await client.ask("challenges");
  known = [...challenges, ...matches];
}

/** @param {Client} client */
export const refreshList = (client) => fetchList(client).catch(() => {});

/** Those that you are playing, or have been sent back and have yet to play. @param {Client} client */
export function awaitingYou({ player, connection }) {
  const isYourTurn = (/** @type {M.Challenge} */ one) =>
    one.attempt === "running" || (one.to?.player === player && canTake(one, connection.now()));
  return known.filter(isYourTurn);
}

/**
 * For the banner, which keeps the list current for as long as the tab is open. A match played apart
 * is left out, as its first player is shown its whole result.
 * @param {Client} client @returns {import("../app/banner.js").News}
 */
export function challengeBanner(client) {
  client.listen((event) => {
    if (event?.type === "welcome" || event?.type === "challenge_news") refreshList(client);
    if (event?.type !== "challenge") return;
    // Asking for a challenge is seeing it.
    const seen = { ...event, news: false };
    known = known.map((one) => (one.challenge === event.challenge ? seen : one));
  });
  return () => {
    const news = known.find((one) => one.news && !one.rated);
    if (!news || pagesThatList.size) return null;
    const code = news.challenge;
    const see = link(`c/${code}`, news.attempt === "none" ? t("Play") : t("See it"));
    const dismiss = button(t("OK"), () => client.ask("challenge", { challenge: code }));
    return [summaryOf(client, news).title, see, dismiss];
  };
}

/** Keeps the banner from repeating what a page shows. @param {PageContext} context */
export function listOnPage(context) {
  pagesThatList.add(context);
  context.signal.addEventListener("abort", () => pagesThatList.delete(context));
}

/** For Home. @param {PageContext} context @returns {View} */
export function challengeNews(context) {
  const { client } = context;
  listOnPage(context);
  if (client.connection.online) refreshList(client); // or else the banner will, on `welcome`
  return () => {
    if (!known.length) return null;
    const urgent = pressing(client);
    const shown = urgent.length ? urgent.slice(0, ON_HOME) : known.slice(0, 1);
    const all = known.length > shown.length && link("c", t("See all"), "chip");
    return section(t("Challenges"), all, challengeRows(client, shown));
  };
}

/** @param {PageContext} context */
export async function challengesPage(context) {
  const { client } = context;
  listOnPage(context);
  await fetchList(client);
  context.show(t("Challenges"), "sheet", () => {
    if (!known.length) {
      const how = t("Finish any race, and send it to a friend. They race it whenever they like.");
      const start = link("friend", t("Race a friend"), "button primary");
      return notice("people", t("No challenges yet"), how, start);
    }
    const yours = awaitingYou(client);
    const rest = known.filter((one) => !yours.includes(one));
    /** @type {[string, M.Challenge[]][]} */
    const groups = [
      [t("Your turn"), yours],
      [t("Sent and taken"), rest.filter((one) => !one.rated)],
      [t("Rated runs"), rest.filter((one) => one.rated)],
    ];
    return [
      h("h1", {}, t("Challenges")),
      groups.map(
        ([title, some]) => some.length > 0 && section(title, null, challengeRows(client, some)),
      ),
    ];
  });
}

/** Those that want a look: it is your turn, or they have news. @param {Client} client */
export const pressing = (client) => [
  ...new Set([...awaitingYou(client), ...known.filter((one) => one.news)]),
];

/** @param {Client} client @param {M.Challenge[]} challenges */
export function challengeRows(client, challenges) {
  const yours = awaitingYou(client);
  const rows = challenges.map((challenge) => {
    const { other, title, note } = summaryOf(client, challenge);
    const picture = other ? avatar(other) : h("span", "picture", icon("clock"));
    const words = h("span", "words", h("b", {}, title), " ", h("small", "faint", note));
    const mark = yours.includes(challenge)
      ? h("span", "chip primary", challenge.attempt === "running" ? t("Resume") : t("Play"))
      : challenge.news && h("span", "role fresh", t("New"));
    const row = link(`c/${challenge.challenge}`, [picture, words, mark], "plain");
    return listRow(challenge.challenge, row);
  });
  return h("ul", "rows challenge-rows", rows);
}

/** @param {Client} client @param {M.Challenge} challenge @returns {{other?: M.Member | null, title: Child, note: Child}} */
function summaryOf({ player, connection }, challenge) {
  const [mine, rival] = [entryOf(challenge, player), rivalIn(challenge, player)];
  const closing = closingWords(challenge, connection.now());
  const other = challenge.sender === player ? challenge.to : senderOf(challenge);
  const values = { name: other && nameOf(other) };
  if (!mine) {
    const from = challenge.to
      ? t("{name} sent one back", values)
      : t("{name} challenges you", values);
    const note = challenge.attempt === "running" ? t("Your clock is running") : closing;
    return { other, title: challenge.sender === player ? t("Your challenge") : from, note };
  }
  if (!rival && challenge.rated) {
    const title = challenge.waiting ? t("Your run waits for a rival") : t("An unrated run");
    return { title, note: scoreOf(mine) };
  }
  if (!rival) {
    const isOpen = connection.now() < challenge.closes_at_ms;
    const title =
      other && isOpen ? t("Waiting for {name}", values) : t("Nobody has raced this one");
    return { other, title, note: [scoreOf(mine), " · ", closing] };
  }
  if (challenge.total > 2) {
    const title = t("You are #{place} of {total} in a challenge", {
      place: mine.place,
      total: challenge.total,
    });
    return { other: rival, title, note: [scoreOf(mine), " · ", closing] };
  }
  const change = mine.rating_change;
  const note =
    typeof change === "number"
      ? t("Rated match: {change}", { change: signed(change) })
      : t("You: {yours} · Them: {theirs}", { yours: scoreOf(mine), theirs: scoreOf(rival) });
  return { other: rival, title: duelWords(mine, rival), note };
}

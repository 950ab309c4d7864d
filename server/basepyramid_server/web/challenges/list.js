// The page that lists a player's challenges, and their matches played apart.

import { avatar } from "../ui/avatars.js";
import { iconPicture, listRow, notice, rowWords, section } from "../ui/components.js";
import { link } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { t } from "../ui/sentences.js";
import { nameOf, scoreOf, signed } from "../ui/words.js";
import { canTake, closingWords, duelWords, entryOf, senderOf, titleOf } from "./words.js";

/** @param {PageContext} context */
export async function challengesPage(context) {
  const { client } = context;
  const { challenges, matches } = await client.ask("challenges");
  const yours = challenges.filter((one) => isYourTurn(client, one));
  /** @type {[string, M.Challenge[]][]} */
  const groups = [
    [t("Your turn"), yours],
    [t("Sent and taken"), challenges.filter((one) => !yours.includes(one))],
    [t("Rated runs"), matches],
  ];
  context.show(t("Challenges"), "sheet", () => {
    if (!challenges.length && !matches.length) {
      const how = t("Finish any race, and send it to a friend. They race it whenever they like.");
      const start = link("friend", t("Race a friend"), "button primary");
      return notice("people", t("No challenges yet"), how, start);
    }
    return [
      h("h1", t("Challenges")),
      groups.map(([title, some]) => some.length > 0 && section(title, rows(client, some))),
    ];
  });
}

/** @param {Client} client @param {M.Challenge} challenge */
const isYourTurn = ({ connection }, challenge) =>
  challenge.attempt === "running" || (canTake(challenge, connection.now()) && !challenge.declined);

/** @param {Client} client @param {M.Challenge[]} challenges */
function rows(client, challenges) {
  const each = challenges.map((challenge) => {
    const { other, title, note } = summaryOf(client, challenge);
    const picture = other ? avatar(other) : iconPicture("clock");
    const words = rowWords(title, note);
    const mark = isYourTurn(client, challenge)
      ? h("span.chip.primary", challenge.attempt === "running" ? t("Resume") : t("Play"))
      : challenge.news && h("span.role.fresh", t("New"));
    const row = link(`c/${challenge.challenge}`, [picture, words, mark], "plain");
    return listRow(challenge.challenge, row);
  });
  return h("ul.rows.news-rows", each);
}

/** @param {Client} client @param {M.Challenge} challenge @returns {{other?: M.Member | null, title: Child, note: Child}} */
function summaryOf({ player, connection }, challenge) {
  const [mine, rival] = [entryOf(challenge, player), entryOf(challenge, challenge.rival)];
  const closing = closingWords(challenge, connection);
  const other = challenge.sender === player ? challenge.to : senderOf(challenge);
  const values = { name: other && nameOf(other) };
  if (!mine) {
    const note = challenge.attempt === "running" ? t("Your clock is running") : closing;
    return { other, title: titleOf(challenge, player), note };
  }
  if (!rival && challenge.rated) {
    const title = challenge.waiting ? t("Your run waits for a rival") : t("An unrated run");
    return { title, note: scoreOf(mine) };
  }
  if (!rival) {
    const isOpen = connection.now() < challenge.closes_at_ms;
    let title = other && isOpen ? t("Waiting for {name}", values) : t("Nobody has raced this one");
    if (challenge.declined) title = t("{name} declined your challenge.", values);
    return { other, title, note: [scoreOf(mine), " · ", closing] };
  }
  if (challenge.total > 2) {
    const standing = { place: mine.place, total: challenge.total };
    const title = t("You are #{place} of {total} in a challenge", standing);
    return { other: rival, title, note: [scoreOf(mine), " · ", closing] };
  }
  const change = mine.rating_change;
  const note =
    typeof change === "number"
      ? t("Rated match: {change}", { change: signed(change) })
      : t("You: {yours} · Them: {theirs}", { yours: scoreOf(mine), theirs: scoreOf(rival) });
  return { other: rival, title: duelWords(mine, rival), note };
}

// One club's page: today, the week, who has yet to play, its tournaments and its members.

import { recoveryOffer } from "../accounts/account.js";
import { entriesTable, playerLink } from "../careers/tables.js";
import { challengePersonButton } from "../challenges/personal.js";
import { reportButton } from "../moderation/report.js";
import { Refusal } from "../net/connection.js";
import { publicLink } from "../rooms/invitation.js";
import { tournamentRow } from "../tournaments/tournament_words.js";
import {
  bar,
  buttonRow,
  code,
  faintLine,
  listRow,
  mainButtons,
  panel,
  rowList,
  sectionWith,
  twoColumns,
} from "../ui/components.js";
import { button, link, more } from "../ui/controls.js";
import { h, url } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { agreesTo, share } from "../ui/notices.js";
import { DATE_LOCALE, t } from "../ui/sentences.js";
import { every } from "../ui/timers.js";
import { asTyped, nameOf } from "../ui/words.js";

const REFRESH_MS = 30_000;
const ROWS = 10;
const MEMBERS_AT_ONCE = 50;

/** @param {Client} client @param {string} club */
async function load(client, club) {
  const [recap, today, week, { tournaments }, past] = await Promise.all([
    client.ask("recap", { club }),
    client.ask("leaderboard", { club, limit: ROWS }),
    client.ask("leaderboard", { club, limit: ROWS, period: "week" }),
    client.ask("tournaments"),
    client.ask("tournaments", { past_of: club }),
  ]);
  const held = [...tournaments.filter((one) => one.club === club), ...past.tournaments];
  return { day: recap.clubs[0], hasPlayed: Boolean(recap.share), today, week, held };
}

/** @param {PageContext} context */
export async function clubPage(context) {
  const { client, signal } = context;
  const find = (/** @type {M.Clubs} */ { clubs }) => clubs.find((one) => one.club === context.name);
  const found = find(await client.ask("clubs"));
  if (!found) {
    throw new Refusal("no_such_club", t("Only members see a club. Ask one for an invitation."));
  }
  let [club, facts] = [found, await load(client, found.club)];
  let [listed, loadedAt] = [MEMBERS_AT_ONCE, performance.now()];
  const offer = recoveryOffer(client);
  const id = club.club;

  async function refresh() {
    if (document.hidden) return;
    loadedAt = performance.now();
    const now = find(await client.ask("clubs"));
    if (now) [club, facts] = [now, await load(client, id)];
    else context.become("clubs");
  }
  const refreshQuietly = () => void refresh().catch(() => {});
  every(1000, signal, () => performance.now() > loadedAt + REFRESH_MS && refreshQuietly());
  addEventListener("visibilitychange", refreshQuietly, { signal });
  client.listen((event) => event?.type === "removed_from_club" && refreshQuietly(), signal);

  function invite() {
    const words = t("Join {club}, my Base Pyramid Solitaire club", { club: club.name });
    return share(words, publicLink(client, `invite/${club.invitation}`));
  }
  async function leave() {
    const isLast = club.members.length === 1;
    const words = isLast
      ? t("You are its last member, so the club will end.")
      : t("You will leave its tournaments too, and need an invitation to return.");
    const title = t("Leave {club}?", { club: asTyped(club.name) });
    if (!(await agreesTo(title, words, t("Leave")))) return;
    await client.ask("leave_club", { club: id });
    context.become("clubs");
  }
  /** @param {M.Member} one */
  async function remove(one) {
    const words = t(
      "They will be told. The invitation will change, so that they cannot use it again.",
    );
    if (!(await agreesTo(t("Remove {name}?", { name: nameOf(one) }), words, t("Remove")))) return;
    await client.ask("remove_member", { club: id, player: one.player }).finally(refresh);
  }
  const isOwner = () => club.members[0].player === client.player;
  /** @param {M.Member} one @param {number} at */
  const member = (one, at) =>
    listRow(
      one.player,
      playerLink(one, client.player, club.members),
      h(
        "span.state",
        at ? isOwner() && button(t("Remove"), () => remove(one), "chip") : t("Owner"),
      ),
      one.player !== client.player && challengePersonButton(context, one.player),
    );
  /** @param {string} title @param {M.Leaderboard} table */
  function table(title, { entries, me, period, total }) {
    const weekly = period === "week";
    const isBelow = me && !entries.some((one) => one.player === me.player);
    return sectionWith(
      title,
      link(url("leaderboard", { club: id, period: weekly && period }), t("See all"), "chip"),
      total
        ? entriesTable(title, isBelow ? [...entries, me] : entries, client.player, { weekly })
        : faintLine(t("Nobody has played yet.")),
    );
  }

  context.show(club.name, "spread", () => {
    const { day, hasPlayed, today, week, held } = facts;
    const { played, members } = day;
    const header = h(
      "section.box.felt.centred.club-head",
      h("p.eyebrow", t("Club")),
      h("h1", asTyped(club.name)),
      members > 1
        ? [
            bar(played / members),
            h("p", t("{played} of {members} played today", { played, members })),
          ]
        : h("p", t("It is just you so far. Send the invitation to a friend.")),
      mainButtons(
        !hasPlayed &&
          link("daily", t("Play today's deal"), members > 1 ? "button primary" : "button"),
        button([icon("share"), t("Invite")], invite, hasPlayed || members === 1 ? "primary" : ""),
      ),
    );
    const people = [
      rowList(club.members.slice(0, listed).map(member)),
      listed < club.members.length &&
        button(t("Show more"), () => (listed += MEMBERS_AT_ONCE), "chip"),
    ];
    return twoColumns(
      [header, table(t("Today"), today), members > 1 && yetToPlay(client, day)],
      [
        table(t("This week"), week),
        tournaments(held, isOwner() && url("tournaments/new", { club: id })),
        panel(
          more(t("{count} member", "{count} members", { count: club.members.length }), people),
          faintLine(t("Invitation code: {code}", { code: code(club.invitation) })),
          buttonRow(
            button(t("Leave"), leave, "chip"),
            !isOwner() && reportButton(client, asTyped(club.name), { club: id }),
            link("clubs", t("All clubs"), "chip"),
          ),
        ),
        offer(),
      ],
      "columns",
    );
  });
}

/** @param {Client} client @param {M.ClubDay} day */
function yetToPlay(client, { yet_to_play: waiting, members, played, name }) {
  const count = members - played - waiting.length;
  const remind = () =>
    share(t("{club}, today's deal is waiting", { club: name }), publicLink(client, "daily"));
  const names = waiting.map((one) => playerLink(one, client.player, waiting));
  const others = waiting.some((one) => one.player !== client.player);
  return sectionWith(
    t("Yet to play"),
    others && button(t("Remind them"), remind, "chip"),
    names.length
      ? h("div.actions.club-waiting", names)
      : h("p.good", t("Everyone has played today.")),
    count > 0 && faintLine(t("And {count} other", "And {count} others", { count })),
  );
}

/** @param {M.Tournament[]} held @param {string | false} newPath */
function tournaments(held, newPath) {
  /** @param {M.Tournament} one */
  function row(one) {
    const { stage, starts_at_ms: at } = one;
    const when =
      at && new Date(at).toLocaleString(DATE_LOCALE, { dateStyle: "medium", timeStyle: "short" });
    const past = stage === "finished" && [t("Finished"), " · ", when];
    const state = stage === "running" ? t("On now") : past || when || t("Open to enter");
    return tournamentRow(one, state);
  }
  return sectionWith(
    t("Tournaments"),
    newPath && link(newPath, t("Hold one"), "chip"),
    held.length ? rowList(held.map(row)) : faintLine(t("None is planned.")),
  );
}

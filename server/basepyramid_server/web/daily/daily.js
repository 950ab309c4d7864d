// The daily challenge's front page. Only its Start button begins the attempt.

import { offerToLearn, rules } from "../board/rules.js";
import { NameField, needsName } from "../player/naming.js";
import { publicLink } from "../room/invitation.js";
import { mayLeaveRoom } from "../room/room_actions.js";
import { mount } from "../ui/dom.js";
/** @import * as M from "../messages.js" */
/** @import { PageContext } from "../app/router.js" */
import { button, every, fill, h, link, url } from "../ui/legacy.js";
import { attempt, share } from "../ui/notices.js";
import { count, score, span, unrankedWords } from "../ui/words.js";

const REFRESH_MS = 30_000;

/**
 * Call `draw` each second with how the player stands today, asking again at midnight.
 * @param {PageContext} context @param {(day: M.Day) => void} draw
 */
export async function followDay({ client, signal }, draw) {
  let day = await client.ask("day");
  let askedAt = Date.now();
  every(1000, signal, async () => {
    draw(day);
    const stale = client.connection.now() >= day.next_at_ms || Date.now() > askedAt + REFRESH_MS;
    if (stale && client.connection.online) {
      askedAt = Date.now();
      day = await client.ask("day").catch(() => day);
    }
  });
}

/** @param {import("../net/client.js").Client} client @param {M.Day} day */
export function dayResult(client, { outcome, place, total, cleared, share: score }) {
  if (!outcome || !score) return null;
  const line = `${score} ${publicLink(client, "daily")}`;
  return h(
    "div",
    "standing",
    h(
      "p",
      outcome.unranked ? "bad" : "big",
      unrankedWords(outcome.unranked) ?? `#${place} of ${total}`,
    ),
    place && total > 1 && theField(place, total, cleared ?? 0),
    h("p", "code", line),
    button("Share", () => share(line)),
  );
}

/** All who have played, from the best, with a mark where you stand. @param {number} place @param {number} total @param {number} cleared */
function theField(place, total, cleared) {
  const percent = (/** @type {number} */ share) => `${Math.round(100 * share)}%`;
  const beaten = (total - place) / (total - 1);
  return h(
    "div",
    "crowd-bar",
    h(
      "span",
      { class: "bar", "--at": (place - 0.5) / total },
      h("span", { "--done": cleared / total }),
    ),
    h("p", {}, `${percent(cleared / total)} cleared it. You match or beat ${percent(beaten)}.`),
  );
}

/** @param {PageContext} context */
export async function dailyPage(context) {
  const { client } = context;
  const [middle, figures] = [h("div", "standing"), h("dl", "figures")];
  const naming = h("div", "naming");
  /** @type {NameField | undefined} */
  let name;
  async function begin() {
    if ((name && !(await name.settle())) || !(await mayLeaveRoom(client))) return;
    context.go(`r/${(await client.ask("daily")).room}`);
  }
  const start = () => attempt(begin());
  await followDay(context, (day) => {
    if (!name && day.attempt === "none" && needsName(client)) {
      name = new NameField(client, context.signal);
      const field = name;
      mount(naming, () => field.view(), context.signal);
    }
    const { outcome } = day;
    if (day.attempt === "running") {
      fill(
        middle,
        h("p", {}, "Your attempt's clock is running."),
        button("Resume", start, "primary large"),
      );
    } else if (outcome) {
      const after = [
        link(url("practice", { day: day.day }), "Practise"),
        link(url("ghost", { day: day.day }), "Race the leader"),
        link(`replay/${outcome.race}`, "Replay"),
      ];
      fill(
        middle,
        h("p", {}, `You: ${score(outcome)}.`),
        dayResult(client, day),
        h("div", "actions", after),
      );
    } else {
      const terms =
        "One deal for everyone, and one ranked attempt each. You have ten minutes, and the clock does not stop if you leave.";
      fill(middle, h("p", {}, terms), button("Start", start, "primary large"));
    }
    fill(
      figures,
      figure("Next deal in", span(day.next_at_ms - client.connection.now())),
      figure("Your streak", count(day.streak, "day")),
      figure("Played today", day.total),
    );
  });
  context.show(
    "Daily challenge",
    "sheet",
    h("section", "box centred", h("h1", {}, "Daily challenge"), naming, middle),
    offerToLearn("daily"),
    h(
      "section",
      "box",
      figures,
      h("div", "actions", link("leaderboard", "Leaderboard"), link("clubs", "Clubs")),
    ),
    h("section", "box", h("h2", {}, "How to play"), rules()),
  );
}

/** @param {string} name @param {string | number} value */
export function figure(name, value) {
  return h("div", {}, h("dt", {}, name), h("dd", {}, value));
}

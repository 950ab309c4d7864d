// The buttons that make a challenge, and pass its link on.

import { NameField, needsName } from "../accounts/naming.js";
import { offerNotifications } from "../notifications/push.js";
import { linkBox, publicLink } from "../rooms/invitation.js";
import { faintLine } from "../ui/components.js";
import { button } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { dialog, hasShareSheet, share } from "../ui/notices.js";
import { t } from "../ui/sentences.js";
import { within } from "../ui/timers.js";
import { boast, entryOf } from "./words.js";

/** For a result that can be a challenge. @param {PageContext} context @param {M.Room} room As it was in that race. @param {M.Result} result */
export function challengeButton(context, room, { race, seed, standings }, kind = "") {
  const { client } = context;
  const isSecret = !seed && Boolean(room.day || room.round || room.apart);
  const hasRun = standings.some((line) => line.player === client.player);
  if (!hasRun || isSecret || room.helped) return null;
  async function send() {
    if (await hasName(context))
      await passOn(context, await client.ask("create_challenge", { race }));
  }
  return button([icon("share"), t("Challenge a friend")], send, kind);
}

/** A phone's share sheet, or else the link itself. @param {PageContext} context @param {M.Challenge} challenge */
export function passOn({ client }, challenge) {
  const mine = entryOf(challenge, client.player);
  const line = mine ? boast(mine) : t("Race me at Base Pyramid Solitaire");
  const address = publicLink(client, `c/${challenge.challenge}`);
  offerNotifications();
  if (hasShareSheet()) return share(line, address);
  const terms = t("They race your run whenever they like, on the same deal. You will be told.");
  return dialog(t("Challenge a friend"), [linkBox(line, address), faintLine(terms)]);
}

/** Asks a guest whom the challenge is from. False if they back out. @param {PageContext} context */
export async function hasName({ client, signal }) {
  if (!needsName(client) || client.state.room?.generated_names) return true;
  const asking = within(signal);
  const name = new NameField(client, asking.signal);
  const options = { signal, isHarmless: true };
  try {
    while (await dialog(t("Who is it from?"), () => name.view(), t("Go on"), options)) {
      if (await name.settle()) return true;
    }
    return false;
  } finally {
    asking.abort();
  }
}

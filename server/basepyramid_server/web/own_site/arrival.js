// Signs in a member whom the operator's site has sent to /link#CODE. It runs before the client
// connects, so it makes no guest, and needs no reload, which a frame with no storage would forget.

import { adopt } from "../accounts/switching.js";
import { Refusal, tokenFor } from "../net/connection.js";
import { ROOT, restoreFromCookie } from "../net/identity.js";
import { recall } from "../net/saved.js";
import { isFramed, isMember, SITE } from "../net/site.js";
import { notice } from "../ui/components.js";
import { link } from "../ui/controls.js";
import { url } from "../ui/dom.js";
import { t } from "../ui/sentences.js";
import { signInLink } from "./guests.js";

const PATIENCE_MS = 6000;

/**
 * What the server said of the code in this page's address.
 * @type {{player: string | null, name: string | null, present: string | null, has_stakes: boolean} | null}
 */
export let arrival = null;

/** The page that this link leads on to. It is always one of this server's. */
export function pageAfterLink() {
  return ROOT.href + (new URLSearchParams(location.search).get("page") ?? "").replace(/^\/+/, "");
}

/** Where it does not go on, the link's own page asks the player, or says what went wrong. */
export async function signInOnArrival() {
  const code = location.hash.slice(1);
  if (!(SITE.hasMembers && code && location.pathname === `${ROOT.pathname}link`)) return;
  if (!recall("token") && !(await restoreFromCookie())) return;
  arrival = await lookUp(code);
  if (!arrival || !isMember(arrival.player ?? arrival.present)) return;
  // With a used code, as after Back or a second tap, a member simply goes on.
  if (arrival.player && arrival.player !== arrival.present) {
    if ((arrival.has_stakes || isMember(arrival.present)) && !isSentBySite()) return;
    try {
      adopt(await tokenFor(code));
    } catch (error) {
      if (error instanceof Refusal) return;
      throw error;
    }
  }
  arrival = null;
  history.replaceState(null, "", pageAfterLink());
}

/** @param {PageContext} context */
export function spentLinkPage(context) {
  const words = t("It works once, for 10 minutes. Go back to where you got it for a new one.");
  const steps = [signInLink("button primary"), link(pageAfterLink(), t("Go on without it"))];
  context.show(t("Sign in"), "sheet", notice("link", t("This link has expired"), words, steps));
}

function isSentBySite() {
  const from = document.referrer && new URL(document.referrer).origin;
  return isFramed() || Boolean(SITE.origins?.includes(from));
}

/** @param {string} code */
async function lookUp(code) {
  try {
    const answer = await fetch(url("identity/link"), {
      method: "POST",
      body: JSON.stringify({ link: code, token: recall("token") }),
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    return answer.ok ? await answer.json() : null;
  } catch {
    return null;
  }
}

// Pointing a guest to the operator's site, which signs its members in and sends them back.

import { ROOT } from "../net/identity.js";
import { isMember, SITE } from "../net/site.js";
import { h } from "../ui/dom.js";
import { t } from "../ui/sentences.js";

const INVITATION = /^(r|c|t|invite)\//;

const thisPage = () => (location.pathname + location.search).slice(ROOT.pathname.length);

/** @param {Client} client */
export function mustSignIn({ connection: { welcome } }) {
  return Boolean(SITE.membersOnly && welcome && !isMember(welcome.player));
}

/** It leaves any frame, and tells the site which page to come back to. @param {string} kind */
export function signInLink(kind) {
  if (!(SITE.url && SITE.hasMembers)) return null;
  const address = new URL(SITE.url);
  const isLink = location.pathname === `${ROOT.pathname}link`;
  const page = isLink ? new URLSearchParams(location.search).get("page") : thisPage();
  if (page) address.searchParams.set("basepyramid_page", page);
  const href = page ? address.href : SITE.url;
  return h("a", { href, target: "_top", class: kind }, t("Sign in"));
}

/** @param {Client} client @returns {News} */
export function guestNews(client) {
  return () => {
    if (!client.connection.welcome || isMember(client.player)) return null;
    const signIn = signInLink("button");
    if (mustSignIn(client) && !client.state.room) return [t("Only members can compete."), signIn];
    return signIn && INVITATION.test(thisPage()) ? [t("You are here as a guest."), signIn] : null;
  };
}

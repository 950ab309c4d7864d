// Pointing a guest to the operator's site, where only its members can compete.

import { isMember, SITE } from "../net/site.js";
import { h } from "../ui/dom.js";
import { t } from "../ui/sentences.js";

/** @param {Client} client */
export function mustSignIn({ connection: { welcome } }) {
  return Boolean(SITE.membersOnly && welcome && !isMember(welcome.player));
}

/** It leaves any frame. @param {string} kind */
export function signInLink(kind) {
  return SITE.url && h("a", { href: SITE.url, target: "_top", class: kind }, t("Sign in"));
}

/** @param {Client} client @returns {import("../app/banner.js").News} */
export function guestNews(client) {
  return () => {
    if (!mustSignIn(client) || client.state.room) return null;
    return [t("Only members can compete."), signInLink("button")];
  };
}

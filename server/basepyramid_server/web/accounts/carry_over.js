// An app's own browser has its own storage, so a player made there is a stranger to the real one.
// This offers a link that signs the real browser in as them, and opens the page that they were on.

import { tokenFor } from "../net/connection.js";
import { ROOT } from "../net/identity.js";
import { recall, remember } from "../net/saved.js";
import { isMember } from "../net/site.js";
import { arrival, pageAfterLink, spentLinkPage } from "../own_site/arrival.js";
import { buttonRow, notice, smallPrint } from "../ui/components.js";
import { button, link } from "../ui/controls.js";
import { h, url } from "../ui/dom.js";
import { copy, dialog } from "../ui/notices.js";
import { list, t } from "../ui/sentences.js";
import { asTyped, nameOf } from "../ui/words.js";
import { become } from "./switching.js";

const APPS =
  /FBAN|FBAV|FB_IAB|Instagram|Line\/|MicroMessenger|Snapchat|musical_ly|LinkedInApp|; wv\)/;
const IOS = /iPhone|iPad/;

/** An iOS app's browser leaves Safari out of its name, as does a page on the home screen. */
function isInAnApp() {
  const { userAgent } = navigator;
  const isInstalled = matchMedia("(display-mode: standalone)").matches;
  return APPS.test(userAgent) || (IOS.test(userAgent) && !/Safari/.test(userAgent) && !isInstalled);
}

/** @param {Client} client @returns {News} */
export function carryOverOffer(client) {
  const isWanted = isInAnApp();
  async function offer() {
    const { code } = await client.ask("link");
    const address = new URL(url("link", { page: location.href.slice(ROOT.href.length) }));
    address.hash = code;
    const [scheme, rest] = address.href.split("://");
    const outside = IOS.test(navigator.userAgent)
      ? `x-safari-${address.href}`
      : `intent://${rest}#Intent;scheme=${scheme};end`;
    await dialog(t("Go on in your own browser"), [
      h(
        "p",
        t(
          "This link opens this page there, as the same player. It works once, and is only for you.",
        ),
      ),
      buttonRow(
        h("a.button.primary", { href: outside }, t("Open it")),
        button(t("Copy the link"), () => copy(address.href)),
      ),
      smallPrint(t("If nothing opens, copy the link and paste it into your browser.")),
    ]);
  }
  return () => {
    if (!isWanted || recall("stays") || isMember(client.player)) return null;
    const stay = button(t("Stay"), () => remember("stays", "yes"));
    return [t("This app's browser may forget you."), button(t("Use my own"), offer), stay];
  };
}

/** The page that such a link opens. It asks first, as anyone could have sent it. @param {PageContext} context */
export async function carriedPage(context) {
  if (arrival && !arrival.player) return spentLinkPage(context);
  const { client } = context;
  const code = location.hash.slice(1);
  const then = pageAfterLink();
  const { stakes } = await client.ask("account");
  const words = isMember(client.player)
    ? t("This signs {name} out of this browser.", { name: nameOf(client) })
    : stakes.length
      ? t("This browser is now {name}, who has {stakes}. You can switch back from your profile.", {
          name: nameOf(client),
          stakes: list(stakes),
        })
      : t("This browser will be the player that this link was made for.");
  const steps = [
    button(t("Continue"), async () => become(await tokenFor(code), then), "primary"),
    link(then, t("Go on without it")),
  ];
  const title = arrival?.name
    ? t("Sign in as {name}?", { name: asTyped(arrival.name) })
    : t("Be the same player here");
  context.show(t("Sign in"), "sheet", notice("person", title, words, steps));
}

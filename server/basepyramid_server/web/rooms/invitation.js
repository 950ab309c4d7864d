// The links that bring others to a room.

import { SITE } from "../net/site.js";
import { offerNotifications } from "../notifications/push.js";
import { buttonRow, code, tightStack } from "../ui/components.js";
import { button } from "../ui/controls.js";
import { h, url } from "../ui/dom.js";
import { copy, dialog, hasShareSheet, share } from "../ui/notices.js";
import { t } from "../ui/sentences.js";
import { knowsCode } from "./room_actions.js";

/** Also escapes the punctuation at which a chat would end a link. @param {string} words */
const forLink = (words) =>
  encodeURIComponent(words.trim()).replace(
    /[!'()*]|[._~-]$/g,
    (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`,
  );

/** A link that works from another machine, if there can be one. @param {Client} client @param {string} path */
export function publicLink(client, path) {
  const words = client.connection.welcome?.join_code;
  const isInvitation = /^($|r\/|c\/|t\/|invite\/)/.test(path);
  if (words && isInvitation) path += `#join=${forLink(words)}`;
  if (SITE.publicUrl) return `${SITE.publicUrl}/${path}`;
  const lan = client.connection.welcome?.lan_address;
  return lan ? `http://${lan}/${path}` : url(path);
}

/** @param {Client} client @param {M.Room} room */
function linkTo(client, room) {
  return publicLink(client, knowsCode(room) ? `r/${room.room}` : `watch/${room.watch_code}`);
}

/** A phone's share sheet, or else the link itself. @param {Client} client @param {M.Room} room */
export function sendInvitation(client, room) {
  offerNotifications();
  if (!hasShareSheet()) return showLinks(client, room);
  return share(t("Race me at Base Pyramid Solitaire"), linkTo(client, room));
}

/** @param {Client} client @param {M.Room} room */
export function showLinks(client, room) {
  const watch = publicLink(client, `watch/${room.watch_code}`);
  const overlay = button(t("Copy overlay link"), () => copy(`${watch}?bare`), "chip");
  return dialog(t("Invite a friend"), [
    linkBox(t("Send this link, or let them scan it"), linkTo(client, room)),
    buttonRow(
      knowsCode(room) && button(t("Copy watch-only link"), () => copy(watch), "chip"),
      overlay,
    ),
  ]);
}

/** Says so, if no other device could open a link. @param {string} address */
export const whyUnreachable = (address) =>
  /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(address).hostname) &&
  t("Only this machine can reach the server. Start it with --host 0.0.0.0 to let others in.");

/** A link with its QR code. @param {string} title @param {string} address @param {Child} [more] */
export function linkBox(title, address, more) {
  const picture = { alt: t("QR code of the link"), width: 132, height: 132 };
  const warning = whyUnreachable(address);
  const copying = button(t("Copy link"), () => copy(address));
  return h(
    "section.box.invitation",
    h("img", { src: url("qr.svg", { link: address }), ...picture }),
    tightStack(h("b", title), code(address), buttonRow(copying, more)),
    warning && h("p.faint.small-print.across", warning),
  );
}

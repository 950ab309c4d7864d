// The links that bring others to a room.

/** @import * as M from "../messages.js" */
/** @import { Client } from "../net/client.js" */
import { button, h, url } from "../ui/legacy.js";
import { copy, share } from "../ui/notices.js";
import { knowsCode } from "./room_actions.js";

/** A link that works from another machine, if there can be one. @param {Client} client @param {string} path */
export function publicLink(client, path) {
  const lan = client.connection.welcome?.lan_address;
  return lan ? `http://${lan}/${path}` : url(path);
}

/** @param {Client} client @param {M.Room} room */
function linkTo(client, room) {
  return publicLink(client, knowsCode(room) ? `r/${room.room}` : `watch/${room.watch_code}`);
}

/** @param {Client} client @param {M.Room} room */
export function sendInvitation(client, room) {
  return share("Race me at Base Pyramid Solitaire", linkTo(client, room));
}

/** @param {Client} client @param {M.Room} room */
export function invitation(client, room) {
  const watch = publicLink(client, `watch/${room.watch_code}`);
  return linkBox("This room's link", linkTo(client, room), [
    knowsCode(room) && button("Copy watch-only link", () => copy(watch), "chip"),
    button("Copy overlay link", () => copy(`${watch}?bare`), "chip"),
  ]);
}

/** A link with its QR code. @param {string} title @param {string} address @param {(Node | false)[]} more */
export function linkBox(title, address, more) {
  const isLocal = /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(address).hostname);
  const picture = { alt: "QR code of the link", width: 132, height: 132 };
  return h(
    "section",
    "box invitation",
    h("img", { src: url("qr.svg", { link: address }), ...picture }),
    h(
      "div",
      {},
      h("h2", {}, title),
      h("p", "code", address),
      h(
        "div",
        "actions",
        button("Copy link", () => copy(address), "chip"),
        more,
      ),
    ),
    isLocal &&
      h(
        "p",
        "faint across",
        "Only this machine can reach the server. Start it with --host 0.0.0.0 to let others in.",
      ),
  );
}

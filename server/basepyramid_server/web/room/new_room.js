// Making a room with chosen options.

/** @import { PageContext } from "../app/router.js" */
import { h } from "../ui/legacy.js";
import { optionsForm } from "./options.js";
import { mayLeaveRoom, roomPath } from "./room_actions.js";

/** @param {PageContext} context */
export function newRoomPage(context) {
  const { client } = context;
  const options = optionsForm("Create the room", async (chosen) => {
    if (!(await mayLeaveRoom(client))) return;
    await client.ask("create", chosen);
    context.go(roomPath(client));
  });
  context.show("Host a room", "sheet", h("h1", {}, "Host a room"), h("section", "box", options));
}

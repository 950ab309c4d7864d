// Starts a Colyseus server with one kind of room, on the port that is its first argument.
import { Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { isNativeAccelerationEnabled } from "msgpackr";

// Without either of these, it would be measured at less than its best.
if (Number.parseInt(process.versions.node, 10) < 22) {
  throw new Error("Colyseus needs Node.js 22 or later.");
}
if (!isNativeAccelerationEnabled) {
  throw new Error("msgpackr's native part is missing: run `npm ci` in benchmarks/peers.");
}

export function serve(room) {
  const server = new Server({ transport: new WebSocketTransport(), greet: false });
  server.define("race", room);
  server.listen(Number(process.argv[2]), "127.0.0.1");
}

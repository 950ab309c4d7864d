// Answers each move and tells the rival. It checks no rules and stores nothing.
import { Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { isNativeAccelerationEnabled } from "msgpackr";

// Without either of these, it would be measured at less than its best.
if (Number.parseInt(process.versions.node, 10) < 22) {
  throw new Error("Colyseus needs Node.js 22 or later.");
}
if (!isNativeAccelerationEnabled) {
  throw new Error("msgpackr's native part is missing: run `npm ci` in benchmarks/peers.");
}

class Race extends Room {
  maxClients = 2;

  onCreate() {
    this.onMessage("move", (client, { seq, cards }) => {
      const news = { race: this.roomId, player: client.sessionId, left: 40, status: "playing" };
      const pile = { top: "2H", count: 9 };
      client.send("diff", {
        ...news,
        seq,
        removed: cards,
        ms: 1,
        stock: pile,
        waste: [pile],
        pass: 1,
      });
      // As basepyramid does, only when the rival has something to learn.
      if (cards.length) this.broadcast("progress", news, { except: client });
    });
  }
}

const server = new Server({ transport: new WebSocketTransport(), greet: false });
server.define("race", Race);
server.listen(Number(process.argv[2]), "127.0.0.1");

// Answers each move and tells the rival. It checks no rules and stores nothing.
import { Room } from "@colyseus/core";
import { serve } from "./colyseus_server.js";

class Race extends Room {
  maxClients = 2;
  patchRate = 60_000; // it has no state to synchronise, and null would start a faster timer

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

serve(Race);

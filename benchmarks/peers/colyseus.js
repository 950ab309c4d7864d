// Answers each move and tells the rival. It checks no rules and stores nothing.
const { Room, Server } = require("@colyseus/core");
const { WebSocketTransport } = require("@colyseus/ws-transport");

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

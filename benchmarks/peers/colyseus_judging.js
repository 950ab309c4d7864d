// Deals from a seed, judges each move, and answers once Redis has it: node FILE PORT REDIS_URL.
// It proves no deal, keeps no player, and a room dies with its process.
import { Room } from "@colyseus/core";
import Redis from "ioredis";
import { Board, deckOf } from "./board.js";
import { serve } from "./colyseus_server.js";

const KEPT_S = 90 * 86_400;
// All the calls of one turn of the loop share a write.
const redis = new Redis(process.argv[3], { enableAutoPipelining: true });

class Race extends Room {
  maxClients = 2;
  patchRate = 60_000; // it has no state to synchronise, and null would start a faster timer

  async onCreate({ seed }) {
    this.deck = deckOf(seed);
    this.startedAt = Date.now();
    this.onMessage("move", (client, move) => this.judge(client, move));
    await redis.rpush(`race:${this.roomId}`, seed);
  }

  onJoin(client) {
    const board = new Board(this.deck);
    client.userData = { board, seq: 0 };
    client.send("board", { tableau: board.tableau, ...board.view() });
  }

  async judge(client, { seq, action, cards }) {
    const seat = client.userData;
    const removed = seq === seat.seq + 1 && seat.board.play(action, cards);
    if (!removed) return client.send("error", { code: "illegal", seq });
    seat.seq = seq;
    const [view, ms] = [seat.board.view(), Date.now() - this.startedAt];
    const news = { race: this.roomId, player: client.sessionId };
    await redis.rpush(`race:${this.roomId}`, `${client.sessionId} ${ms} ${action} ${cards}`);
    client.send("diff", { ...news, seq, removed, ms, ...view });
    // As basepyramid does, only when the rival has something to learn.
    if (removed.length) {
      const progress = { ...news, left: view.left, status: view.status };
      this.broadcast("progress", progress, { except: client });
    }
  }

  onDispose() {
    return redis.expire(`race:${this.roomId}`, KEPT_S);
  }
}

serve(Race);

// In practice, asks the solver after each move whether the board can still be cleared.

import { recall } from "../net/saved.js";

/** @param {Client} client @param {() => void} onLoss */
export function lossWarning(client, onLoss) {
  let [verdict, checkedSeq, isAsking] = ["win", -1, false];

  /** It was chosen for one room, and bars no best time in any other. */
  function isWanted() {
    const { room, racing } = client.state;
    return racing && room?.can_undo === true && recall("warn") === room.room;
  }
  const isLost = () => isWanted() && verdict === "loss";
  /** Silence must not be taken for a board that can be won. */
  const isUnsure = () => isWanted() && verdict !== "win" && verdict !== "loss";

  /** Call it whenever the server has answered. A lost board stays lost until it goes back. */
  async function check() {
    const { state } = client;
    const board = state.boards.get(state.player);
    if (!board || !isWanted() || board.seq === checkedSeq) return;
    if (board.rewound_to !== undefined) verdict = "win";
    if (isAsking || verdict === "loss") return;
    isAsking = true;
    const found = await client.lookUp("hint");
    [isAsking, checkedSeq] = [false, found?.seq ?? board.seq];
    if (state.boards.get(state.player)?.seq === checkedSeq) verdict = found?.verdict ?? "unknown";
    if (isLost()) onLoss();
    check();
  }
  return { isLost, isUnsure, check };
}

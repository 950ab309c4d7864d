// Races one of the server's bots, on Node.js 22 or later: node bot.js [ws://HOST:PORT/ws]

const socket = new WebSocket(process.argv[2] ?? "ws://localhost:8765/ws");
const send = (type, fields) => socket.send(JSON.stringify({ type, ...fields }));
const value = (card) => "A23456789TJQK".indexOf(card[0]) + 1;
let me;
let board;

function cardsInPlay({ tableau, layout, stock, waste }) {
  const uncovered = tableau.filter((_, slot) => layout[slot].covered_by.every((n) => !tableau[n]));
  return [...uncovered, stock.top, ...waste.map((pile) => pile.top)].filter(Boolean);
}

function choose(board) {
  const cards = cardsInPlay(board);
  for (const card of cards) {
    const partner = cards.find((other) => value(card) + value(other) === 13);
    if (partner) return { action: "pair", cards: [card, partner] };
  }
  return { action: board.stock.count ? "draw" : "recycle" };
}

function apply(board, diff) {
  const tableau = board.tableau.map((card) => (diff.removed.includes(card) ? null : card));
  return { ...diff, tableau, layout: board.layout };
}

socket.onopen = () => send("hello", { version: 1, name: "First Pair", bot: true });
socket.onerror = () => console.error("The server is not answering.");
socket.onmessage = ({ data }) => {
  const message = JSON.parse(data);
  if (message.type === "error") throw new Error(message.message);
  if (message.type === "welcome") {
    me = message.player;
    send("create", { seats: 2, bots: 1, countdown_s: 0 });
    send("ready");
  } else if (["board", "diff"].includes(message.type) && message.player === me) {
    board = message.type === "board" ? message : apply(board, message);
    const canMove = board.status === "playing" && !board.rewinding;
    if (canMove) send("move", { seq: board.seq + 1, ...choose(board) });
  } else if (message.type === "result") {
    for (const { place, name, status, left } of message.standings) {
      console.log(`${place}. ${name}: ${status}, ${left} left`);
    }
    socket.close();
  }
};

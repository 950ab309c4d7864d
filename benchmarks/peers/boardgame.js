// Both players move at will, and each gets the state after each move. It is kept in memory.
const { Server } = require("boardgame.io/server");
const { ActivePlayers } = require("boardgame.io/core");

const race = {
  name: "race",
  disableUndo: true,
  setup: () => ({ boards: [0, 1].map(() => ({ seq: 0, removed: [] })) }),
  turn: { activePlayers: ActivePlayers.ALL },
  moves: {
    move: {
      move: ({ G, playerID }, seq, removed) => {
        G.boards[playerID] = { seq, removed };
      },
      ignoreStaleStateID: true,
    },
  },
};

const server = Server({ games: [race], origins: [] });
const listen = server.app.listen.bind(server.app);
server.app.listen = (port, ready) => listen(port, "127.0.0.1", ready);
server.run(Number(process.argv[2]));

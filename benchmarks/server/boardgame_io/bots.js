// node bots.js URL MATCHES. Each line of input takes one step: seat a wave of matches, or play it.
const readline = require("node:readline");
const { Client } = require("boardgame.io/client");
const { SocketIO } = require("boardgame.io/multiplayer");
const game = require("./pennies.js");

const [server, matches] = process.argv.slice(2);

function until(client, done) {
  return new Promise((resolve) => client.subscribe((state) => state && done(state) && resolve()));
}

async function seat(wave) {
  const clients = [];
  for (let match = 0; match < Number(matches); match++) {
    for (const playerID of ["0", "1"]) {
      const socketOpts = { transports: ["websocket"], forceNew: true };
      const multiplayer = SocketIO({ server, socketOpts });
      const matchID = `${wave}-${match}`;
      const client = Client({ game, multiplayer, matchID, playerID, debug: false });
      client.start();
      await until(client, () => true);
      clients.push(client);
    }
  }
  return clients;
}

function play(client) {
  let answered = -1;
  return until(client, ({ G, ctx }) => {
    if (!ctx.gameover && G.round > answered) {
      answered = G.round;
      client.moves.pick(Math.random() < 0.5 ? 0 : 1);
    }
    return ctx.gameover;
  });
}

(async () => {
  let [clients, wave] = [[], 0];
  for await (const step of readline.createInterface({ input: process.stdin })) {
    if (step === "seat") {
      clients.forEach((client) => client.stop());
      clients = await seat(wave++);
      console.log(0);
    } else {
      await Promise.all(clients.map(play));
      console.log(clients.reduce((moves, client) => moves + client.getState().G.round, 0));
    }
  }
  process.exit(0);
})();

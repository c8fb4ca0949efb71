// boardgame.io's own server with its in-memory store, on loopback.
const { Server } = require("boardgame.io/server");

const server = Server({ games: [require("./pennies.js")], origins: false });
const listener = server.app.listen(0, "127.0.0.1", () =>
  console.log(`serving at http://127.0.0.1:${listener.address().port}`),
);

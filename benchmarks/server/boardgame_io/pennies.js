// Two-seat Pennies for boardgame.io, with the same view as Fogline's: totals and finished rounds.
const { ActivePlayers, INVALID_MOVE } = require("boardgame.io/core");

const ROUNDS = 16;

function pick({ G, playerID }, side) {
  if ((side !== 0 && side !== 1) || G.secret[playerID] !== null) return INVALID_MOVE;
  G.secret[playerID] = side;
  if (G.secret.includes(null)) return;
  const reward = G.secret[0] === G.secret[1] ? 1 : -1;
  G.picks.push([...G.secret]);
  G.rewards.push([reward, reward]);
  G.totals = G.totals.map((total) => total + reward);
  G.secret = [null, null];
  G.round += 1;
}

module.exports = {
  name: "pennies",
  disableUndo: true,
  setup: () => ({ round: 0, totals: [0, 0], picks: [], rewards: [], secret: [null, null] }),
  // Without ignoreStaleStateID, the second of two simultaneous moves would be dropped.
  moves: { pick: { move: pick, client: false, redact: true, ignoreStaleStateID: true } },
  turn: { activePlayers: ActivePlayers.ALL },
  playerView: ({ G: { secret, ...shown } }) => shown,
  endIf: ({ G }) => (G.round === ROUNDS ? { totals: G.totals } : undefined),
};

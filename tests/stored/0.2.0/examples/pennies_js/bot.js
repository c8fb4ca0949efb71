// A Pennies bot for Fogline to run: one JSON message a line, on stdin and stdout.
//
//   fogline play pennies examples/pennies_js house:random house:random
//
// It sides with the others' majority of the last round.
const readline = require("node:readline");

let seat;

function pick(view, legal) {
  const last = view.picks.at(-1);
  if (!last) return legal[0];
  const others = last.filter((_, other) => other !== seat);
  const ones = others.filter((picked) => picked === 1).length;
  return 2 * ones > others.length ? 1 : 0;
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  if (message.type === "start") {
    seat = message.seat;
  } else if (message.type === "turn") {
    const action = pick(message.view, message.legal);
    console.log(JSON.stringify({ type: "act", turn: message.turn, action }));
  } else if (message.type === "end") {
    console.log(`rank ${message.result.ranks?.[seat]}`); // any other line is logged
  }
});

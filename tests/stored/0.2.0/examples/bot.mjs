// A Pennies bot that uses only docs/protocol.md and what Node.js has built in.
//
//   node examples/bot.mjs NAME [SERVER]       (Node.js 20 needs --experimental-websocket)
//
// It registers NAME, unless FOGLINE_TOKEN holds its token, and plays two house bots.
const [name, server = "http://127.0.0.1:8000"] = process.argv.slice(2);
let token = process.env.FOGLINE_TOKEN;
const authorization = () => (token ? { Authorization: `Bearer ${token}` } : {});

async function post(path, body) {
  const headers = { "Content-Type": "application/json", ...authorization() };
  const options = { method: "POST", headers, body: JSON.stringify(body) };
  const response = await fetch(`${server}/api/v1${path}`, options);
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.message);
  return answer;
}

token ??= (await post("/bots", { name })).token;
const seats = [name, "house:random", "house:random"];
const { match } = await post("/lobbies", { game: "pennies", seats });

function connect() {
  const url = `${server.replace(/^http/, "ws")}/api/v1/ws`;
  const socket = new WebSocket(url, { headers: authorization() });
  const send = (message) => socket.send(JSON.stringify(message));
  socket.onclose = ({ code }) => code < 4000 && setTimeout(connect, 1000);
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    if (message.type === "welcome" && !message.matches.includes(match)) {
      send({ type: "watch", match }); // it ended while we were away
    } else if (message.type === "turn") {
      const action = message.view.picks.at(-1)?.[1] ?? message.legal[0]; // copy seat 1
      send({ type: "act", match: message.match, turn: message.turn, action });
    } else if (message.type === "error") {
      console.error(message.code, message.message);
    } else if (message.type === "end" && message.match === match) {
      console.log(`match ${match}: rank ${message.result.ranks?.[0]}`);
      process.exit(0);
    }
  };
}

connect();

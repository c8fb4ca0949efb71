// The page's one connection, opened when first needed and kept open from then on.

import { Refusal, apiUrl } from "./api.js";

const FIRST_RETRY_MS = 250;
const MAX_RETRY_MS = 4000;
// A browser cannot see pings, so an unanswered request is the only sign of a dead connection.
const ANSWER_TIMEOUT_MS = 15_000;

/** @typedef {{ type: string } & Record<string, any>} Message */

/** @type {Set<(message: Message) => void>} */
const listeners = new Set();
/** @type {WebSocket | undefined} */
let socket;
/** @type {Message | undefined} The current connection's first message. */
let welcome;
let retryMs = FIRST_RETRY_MS;
let retry = 0;
let lastId = 0;

/** @param {Message} message */
function announce(message) {
  for (const listener of [...listeners]) if (listeners.has(listener)) listener(message);
}

function open() {
  const url = apiUrl("ws");
  url.protocol = url.protocol.replace("http", "ws");
  socket = new WebSocket(url);
  socket.onmessage = (event) => {
    const message = JSON.parse(event.data);
    if (message.type === "welcome") [welcome, retryMs] = [message, FIRST_RETRY_MS];
    announce(message);
  };
  socket.onclose = () => {
    // Jitter keeps a room full of spectators from returning at the same instant.
    reconnect(retryMs * (0.5 + Math.random() / 2));
    retryMs = Math.min(retryMs * 2, MAX_RETRY_MS);
  };
}

/** Replaces the connection, if there is one. */
export function reconnect(afterMs = 0) {
  if (!socket) return;
  socket.onmessage = socket.onclose = null;
  socket.close();
  welcome = undefined;
  clearTimeout(retry);
  retry = setTimeout(open, afterMs);
  announce({ type: "drop" });
}

addEventListener("offline", () => reconnect(FIRST_RETRY_MS));
addEventListener("online", () => reconnect());

/**
 * A listener gets `welcome` first and after each reconnection, and `drop` when the connection is lost.
 * @param {AbortSignal} signal
 * @param {(message: Message) => void} listener
 */
export function listen(signal, listener) {
  if (signal.aborted) return;
  listeners.add(listener);
  signal.addEventListener("abort", () => listeners.delete(listener));
  if (!socket) open();
  else if (welcome) listener(welcome);
}

/**
 * The message is lost if the connection is down.
 * @param {Message} message
 */
export function send(message) {
  if (welcome) socket?.send(JSON.stringify(message));
}

/**
 * Sends a message on each connection until it is answered. Never settles once `signal` aborts.
 * @param {Message} message
 * @param {"ack" | "answer"} expected
 * @param {AbortSignal} signal
 * @returns {Promise<Message>}
 */
export function request(message, expected, signal) {
  const id = ++lastId;
  const answered = new AbortController();
  const pending = AbortSignal.any([signal, answered.signal]);
  let watchdog = 0;
  pending.addEventListener("abort", () => clearTimeout(watchdog));
  return new Promise((resolve, reject) => {
    listen(pending, (reply) => {
      if (reply.type === "drop") clearTimeout(watchdog);
      if (reply.type === "welcome") {
        send({ ...message, id });
        watchdog = setTimeout(() => reconnect(), ANSWER_TIMEOUT_MS);
      }
      if (reply.id !== id || ![expected, "error"].includes(reply.type)) return;
      answered.abort();
      if (reply.type === expected) resolve(reply);
      else reject(new Refusal(reply.code, reply.message));
    });
  });
}

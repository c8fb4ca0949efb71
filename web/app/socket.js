import { apiUrl } from "./api.js";

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 4000;

/** @typedef {{ type: string } & Record<string, any>} Message */

/**
 * Keeps a socket open until `signal` aborts. Each new connection begins with a `welcome`.
 * @param {object} options
 * @param {AbortSignal} options.signal
 * @param {(message: Message) => void} options.onMessage
 * @param {() => void} options.onDrop
 * @returns {(message: Message) => void} Sends a message, which is lost while disconnected.
 */
export function connect({ signal, onMessage, onDrop }) {
  const url = apiUrl("ws");
  url.protocol = url.protocol.replace("http", "ws");
  let retryMs = FIRST_RETRY_MS;
  /** @type {WebSocket | undefined} */
  let socket;

  function open() {
    if (signal.aborted) return;
    socket = new WebSocket(url);
    socket.onmessage = (event) => {
      retryMs = FIRST_RETRY_MS;
      if (!signal.aborted) onMessage(JSON.parse(event.data));
    };
    socket.onclose = () => {
      if (signal.aborted) return;
      onDrop();
      // Jitter keeps a room full of spectators from returning at the same instant.
      setTimeout(open, retryMs * (0.5 + Math.random() / 2));
      retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS);
    };
  }

  open();
  signal.addEventListener("abort", () => socket?.close());
  return (message) => {
    if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
  };
}

// Who is at this browser. The server holds that in a cookie, which scripts cannot read.

import { call, get } from "./api.js";
import { reconnect } from "./socket.js";

/** @import { Session } from "./types.js" */

/** @type {Session} */
export let session = { player: null, registration: "open" };

/** Says "change". */
export const sessionNews = new EventTarget();

export const myName = () => session.player?.name ?? null;

/** @param {Session} next */
function adopt(next) {
  const before = session.player;
  session = next;
  // A socket stays whoever opened it.
  if (before?.name !== next.player?.name) reconnect();
  if (before?.name !== next.player?.name || before?.kind !== next.player?.kind) {
    sessionNews.dispatchEvent(new Event("change"));
  }
}

/** @param {AbortSignal} signal */
export const loadSession = async (signal) => adopt(await get("session", signal));

/**
 * Calls one of the routes that answer with the session.
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 */
export const changeSession = async (method, path, body) => adopt(await call(method, path, body));

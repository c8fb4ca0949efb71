// Who is at this browser. The server holds that in a cookie, which scripts cannot read.

import { call, get } from "./api.js";
import { reconnect } from "./socket.js";

/** @import { Session } from "./types.js" */

/** @type {Session} */
export let session = { player: null, registration: "open" };

/** Dispatches "change" for any change, and then "switch" if the page should be drawn for someone else. */
export const sessionEvents = new EventTarget();

export const myName = () => session.player?.name ?? null;

/**
 * @param {Session} next
 * @param {boolean} keepPage
 */
function adopt(next, keepPage) {
  const before = myName();
  session = next;
  // A socket keeps the identity that it was opened with.
  if (before !== myName()) reconnect();
  sessionEvents.dispatchEvent(new Event("change"));
  if (before !== myName() && !keepPage) sessionEvents.dispatchEvent(new Event("switch"));
}

export const loadSession = async (keepPage = false) =>
  adopt(await get("session", new AbortController().signal), keepPage);

/**
 * Calls one of the routes that answer with the session.
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 * @param {boolean} [keepPage] For one who is in the middle of something, such as a form.
 */
export const changeSession = async (method, path, body, keepPage = false) =>
  adopt(await call(method, path, body), keepPage);

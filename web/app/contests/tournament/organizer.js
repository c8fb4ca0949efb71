// The organizer's token, which this tab keeps until it is closed.

import { Refusal, apiUrl, call, failure, get } from "../../api.js";
import { field, taskForm } from "../../controls.js";
import { el } from "../../dom.js";

const TOKEN_KEY = "fogline.organizer";
const NOT_THE_TOKEN = "That is not the organizer's token.";

export const organizerToken = () => sessionStorage.getItem(TOKEN_KEY);
export const isOrganizer = () => organizerToken() !== null;

/** It also drops what the tab keeps under that key, such as entrants' tokens. */
export function signOut() {
  const own = Object.keys(sessionStorage).filter((key) => key.startsWith(TOKEN_KEY));
  for (const key of own) sessionStorage.removeItem(key);
}

/** @param {(string | number)[]} parts The tournament's id, and the rest of a route. */
export const tournamentPath = (...parts) => ["tournaments", ...parts.map(encodeURIComponent)].join("/");

/** @param {string} name */
export const organizerKey = (name) => `${TOKEN_KEY}.${name}`;

/**
 * A request, as the organizer if this tab has the token.
 * @param {string} method
 * @param {string} path
 * @param {unknown} [body]
 */
export async function request(method, path, body) {
  try {
    return await call(method, path, body, undefined, organizerToken());
  } catch (error) {
    if (error instanceof Refusal && error.code === "unauthorized") signOut();
    throw error;
  }
}

/**
 * @param {string} path
 * @param {unknown} [body]
 */
export const post = (path, body) => request("POST", path, body);

/**
 * `get`, as the organizer if this tab has a token that still holds.
 * @param {string} path
 * @param {AbortSignal} signal
 * @returns {Promise<any>}
 */
export async function read(path, signal) {
  const token = organizerToken();
  try {
    return await get(path, signal, token);
  } catch (error) {
    if (!(token && error instanceof Refusal && error.code === "unauthorized")) throw error;
    signOut();
    return get(path, signal);
  }
}

/**
 * Saves a file as the organizer sees it. A plain link would not send the token.
 * @param {string} path
 * @param {string} name
 */
export async function download(path, name) {
  const headers = { Authorization: `Bearer ${organizerToken()}` };
  const response = await fetch(apiUrl(path), { headers });
  if (!response.ok) throw failure(response.status, await response.json().catch(() => null));
  el("a", { href: URL.createObjectURL(await response.blob()), download: name }).click();
}

/** @param {() => unknown} then */
export function signInForm(then) {
  const input = el("input", { type: "password", required: true, autocomplete: "off" });
  async function signIn() {
    const token = input.value.trim();
    if (!/^[ -~]+$/.test(token)) throw new Error(NOT_THE_TOKEN);
    if (!(await call("GET", "me", undefined, undefined, token)).organizer) {
      throw new Error(NOT_THE_TOKEN);
    }
    sessionStorage.setItem(TOKEN_KEY, token);
    await then();
  }
  const hint = "The server's FOGLINE_ADMIN_TOKEN. This tab keeps it until you close it.";
  return taskForm(
    signIn,
    field("Organizer's token", input, hint),
    el("div", { class: "row end" }, el("button", { class: "button primary" }, "Continue")),
  );
}

// The organizer's token, which this tab keeps until it is closed.

import { Refusal, call } from "../../api.js";
import { field, taskForm } from "../../controls.js";
import { el } from "../../dom.js";

const TOKEN_KEY = "fogline.organizer";
const NOT_THE_TOKEN = "That is not the organizer's token.";

export const isOrganizer = () => sessionStorage.getItem(TOKEN_KEY) !== null;
export const signOut = () => sessionStorage.removeItem(TOKEN_KEY);

/**
 * A POST, as the organizer if this tab has the token.
 * @param {string} path
 * @param {unknown} [body]
 */
export async function post(path, body) {
  try {
    return await call("POST", path, body, undefined, sessionStorage.getItem(TOKEN_KEY));
  } catch (error) {
    if (error instanceof Refusal && error.code === "unauthorized") signOut();
    throw error;
  }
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

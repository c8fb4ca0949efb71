// The dialogs by which a visitor becomes a player.

import { dialog, field, taskForm } from "./controls.js";
import { el, fill } from "./dom.js";
import { changeSession, loadSession, myName, session } from "./session.js";

/** @typedef {{ done: () => void, cancel: HTMLElement, swap: HTMLElement, keepPage: boolean }} SignInDialog */

/**
 * Asks a visitor for a name, and leaves the page as it is.
 * @param {string} verb What happens next, for the button.
 * @returns {Promise<boolean>} Whether there is now a player.
 */
export async function ensurePlayer(verb) {
  // Another tab may have let someone in, whom a new guest would lock out.
  if (!myName()) await loadSession(true);
  return myName() !== null || ask(session.registration !== "closed", verb, true);
}

export const signIn = (asGuest = false) =>
  ask(asGuest && session.registration !== "closed", "Continue", false);

/**
 * @param {boolean} asGuest
 * @param {string} verb
 * @param {boolean} keepPage
 */
function ask(asGuest, verb, keepPage) {
  return dialog("Welcome to Fogline", (done, cancel) => {
    const holder = el("div");
    function show() {
      const other = asGuest ? "I have a password" : "I am new here";
      const swap = el("button", { type: "button", class: "link" }, other);
      swap.hidden = session.registration === "closed";
      swap.onclick = () => {
        asGuest = !asGuest;
        show();
      };
      const parent = { done, cancel, swap, keepPage };
      fill(holder, asGuest ? guestForm(parent, verb) : signInForm(parent));
      holder.querySelector("input")?.focus();
    }
    show();
    return holder;
  });
}

/**
 * @param {SignInDialog} parent
 * @param {string} verb
 */
const buttons = ({ swap, cancel }, verb) =>
  el("div", { class: "row end" }, swap, cancel, el("button", { class: "button primary" }, verb));

/**
 * @param {SignInDialog} parent
 * @param {string} verb
 */
function guestForm(parent, verb) {
  const name = el("input", { autocomplete: "nickname", autocapitalize: "off" });
  const invite = el("input", { required: true, autocomplete: "off" });
  async function admit() {
    const body = { name: name.value.trim() || null, invite: invite.value.trim() || null };
    await changeSession("POST", "guests", body, parent.keepPage);
    parent.done();
  }
  return taskForm(
    admit,
    field("Your name", name, "Or leave it empty to be given one. No password is needed."),
    session.registration === "invite" && field("Invite code", invite, "From the organizer."),
    buttons(parent, verb),
  );
}

/** @param {SignInDialog} parent */
function signInForm(parent) {
  const name = el("input", { required: true, autocomplete: "username", autocapitalize: "off" });
  const password = passwordInput("current-password");
  async function enter() {
    const body = { name: name.value.trim(), password: password.value };
    await changeSession("POST", "session", body, parent.keepPage);
    parent.done();
  }
  return taskForm(
    enter,
    session.registration === "closed" && el("p", {}, "This server takes no new players."),
    field("Name", name, "Or your e-mail address, if the organizer listed you in a team."),
    field("Password", password),
    buttons(parent, "Sign in"),
  );
}

/** @param {"current-password" | "new-password"} autocomplete */
export const passwordInput = (autocomplete) =>
  el("input", { type: "password", required: true, autocomplete });

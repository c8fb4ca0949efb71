// Downloading and deleting a player's data, by its own person or by the organizer.

import { apiUrl, call } from "../api.js";
import { download, request } from "../contests/tournament/organizer.js";
import { dialog, field, taskButton, taskForm, toast } from "../controls.js";
import { card, el, icon } from "../dom.js";
import { HOME } from "../routes.js";
import { loadSession, session } from "../session.js";
import { passwordInput } from "../sign-in.js";

/** @param {string} name */
const pathOf = (name) => `players/${encodeURIComponent(name)}`;

/** @param {string} name */
export function ownDataCard(name) {
  async function erase() {
    if (!(await deleteData(name, call, session.player?.kind === "account"))) return;
    location.assign(HOME);
    await loadSession();
  }
  const about =
    "Your account, matches and ratings, and your bots with their submissions and logs. " +
    "If you delete it, your matches stay under an anonymous name.";
  const file = { class: "button", href: apiUrl(`${pathOf(name)}/data`).href, download: "" };
  return card(
    "Your data",
    el(
      "div",
      { class: "stack" },
      el("p", { class: "muted" }, about),
      el(
        "div",
        { class: "row" },
        el("a", file, icon("download"), "Download my data"),
        taskButton({}, erase, "Delete my data"),
      ),
    ),
  );
}

/** @param {string} name */
export const downloadAsOrganizer = (name) => download(`${pathOf(name)}/data`, `${name}.zip`);

/** @param {string} name */
export const deleteAsOrganizer = (name) => deleteData(name, request, false);

/**
 * Says what goes and what stays, and asks. Gives whether it was deleted.
 * @param {string} name
 * @param {(method: string, path: string, body?: object) => Promise<any>} send
 * @param {boolean} hasPassword
 */
async function deleteData(name, send, hasPassword) {
  const path = `${pathOf(name)}/deletion`;
  /** @type {Record<"bots" | "teams" | "tournaments", string[]>} */
  const { bots, teams, tournaments } = await send("GET", path);
  /** @type {[string, string[]][]} */
  const effects = [
    ["Deleted too, with their submissions and logs", bots],
    ["Teams that stay with their other members", teams],
    ["Withdrawn from", tournaments],
  ];
  const password = passwordInput("current-password");
  async function erase() {
    const { complete } = await send("POST", path, { confirm: name, password: password.value });
    toast(complete ? "Deleted." : "Deleted. The name goes once any live match has ended.");
  }
  const loss = "The name and all private details are deleted for good. Matches stay, anonymously.";
  return dialog(`Delete ${name}?`, (done, cancel) =>
    taskForm(
      () => erase().then(done),
      el("p", {}, loss),
      ...effects.map(
        ([effect, names]) =>
          names.length > 0 && el("p", {}, `${effect}: `, el("b", {}, names.join(", "))),
      ),
      hasPassword && field("Your password", password),
      el("div", { class: "row end" }, cancel, el("button", { class: "button danger" }, "Delete")),
    ),
  );
}

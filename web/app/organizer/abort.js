// The organizer's abort: of one match, or of all of a player's.

import { matchPath } from "../api.js";
import { isOrganizer, request } from "../contests/tournament/organizer.js";
import { dialog, field, taskButton, taskForm, toast } from "../controls.js";
import { el } from "../dom.js";

/**
 * @param {string} question
 * @param {string} consequence
 * @param {(body: { reason: string }) => Promise<unknown>} send
 */
function askWhy(question, consequence, send) {
  const reason = el("input", { required: true, maxlength: 500, autocomplete: "off" });
  return dialog(question, (done, cancel) =>
    taskForm(
      () => send({ reason: reason.value }).then(done),
      el("p", {}, consequence),
      field("Reason", reason, "Everyone sees it on the match's page."),
      el("div", { class: "row end" }, cancel, el("button", { class: "button danger" }, "Abort")),
    ),
  );
}

/**
 * Null for anyone but the organizer.
 * @param {string} id
 */
export function abortButton(id) {
  const ask = () =>
    askWhy("Abort this match?", "It ends with no result, and is not rated.", (body) =>
      request("POST", `${matchPath(id)}/abort`, body),
    );
  return isOrganizer() ? taskButton({ class: "button quiet" }, ask, "Abort match") : null;
}

/** @param {string} name */
export const abortAllOf = (name) =>
  askWhy(
    `Abort the matches of ${name}?`,
    "Every live match that it created or sits in ends with no result, and its lobbies close.",
    async (body) => {
      const { matches } = await request("POST", `players/${encodeURIComponent(name)}/abort`, body);
      toast(`Aborted ${matches.length} ${matches.length === 1 ? "match" : "matches"}.`);
    },
  );

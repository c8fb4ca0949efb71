// What the reader's own uploaded bots printed in a match, and how they failed.

import { ignoreAbort, matchPath, poll } from "../api.js";
import { isOrganizer, read } from "../contests/tournament/organizer.js";
import { card, el, fill, seatMark } from "../dom.js";
import { submissionsLink } from "../routes.js";
import { myName } from "../session.js";
import { logBox, verdictText } from "../submissions/parts.js";
import { seatNames } from "../wording.js";

/** @import { MatchLogs } from "../submissions/types.js" */
/** @import { Match } from "../types.js" */

/**
 * For a match that is over. Its runner sends the logs a moment after the end.
 * @param {HTMLElement} root
 * @param {Match} match
 * @param {AbortSignal} signal
 */
export function showLogs(root, match, signal) {
  if (!match.submissions || !(myName() || isOrganizer())) return;
  const done = new AbortController();
  const wanted = AbortSignal.any([signal, done.signal]);
  poll(wanted, async () => {
    /** @type {MatchLogs} */
    const { complete, seats } = await read(`${matchPath(match.id)}/logs`, wanted);
    if (complete || seats.length === 0) done.abort();
    const parts = seats.map((seat) => seatLog(seat, seatNames(match)[seat.seat], complete));
    const who = el("small", {}, "Only a bot's authors and the organizer see this.");
    fill(root, seats.length > 0 && card("Output", el("div", { class: "stack" }, parts, who)));
  }).catch(ignoreAbort);
}

/**
 * @param {MatchLogs["seats"][number]} own
 * @param {string} name
 * @param {boolean} complete
 */
function seatLog(own, name, complete) {
  const { seat, bot, log } = own;
  const verdict = verdictText(own);
  const none = !complete
    ? "Waiting for its runner…"
    : log === null
      ? "Its output has expired."
      : "It printed nothing.";
  return el(
    "div",
    { class: "stack seat-log" },
    el(
      "div",
      { class: "row" },
      el("b", {}, seatMark(seat), name),
      el("a", { href: submissionsLink(bot) }, "Submissions"),
    ),
    verdict && el("p", { class: "problem" }, verdict),
    log ? logBox(`Output of ${name}`, log) : el("p", { class: "muted" }, none),
  );
}

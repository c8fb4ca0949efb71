// How a match's facts read, on every page alike.

import { el } from "./dom.js";

/** @import { Match, Viewer } from "./types.js" */

export const STATUSES = { live: "Live", finished: "Finished", aborted: "Aborted" };
export const UNREACHABLE = "The server cannot be reached. Trying again…";

/** @type {Record<string, string>} */
const REASONS = {
  played_out: "played out",
  resigned: "by resignation",
  timeout: "on time",
  aborted: "a fault of the server or the engine",
};

/** @param {Match} match */
export const statusBadge = ({ status }) =>
  el("span", { class: `badge ${status}` }, STATUSES[status]);

/**
 * One house bot may hold several seats, and then its name alone does not tell them apart.
 * @param {Match} match
 * @param {number} seat
 */
export function seatName({ players }, seat) {
  const name = players[seat];
  return players.indexOf(name) === players.lastIndexOf(name) ? name : `${name} (${seat})`;
}

/**
 * @param {Match} match
 * @param {Viewer} viewer
 */
export function viewerName(match, viewer) {
  if (viewer === "full") return "Everything";
  return viewer === "public" ? "Public" : seatName(match, viewer);
}

/**
 * @param {string[]} names
 * @param {number} most
 */
function some(names, most) {
  if (names.length <= most) return names.join(", ");
  return `${names.slice(0, most - 1).join(", ")} and ${names.length - most + 1} more`;
}

/** @param {Match} match */
export const lineup = ({ players }) =>
  players.length === 2 ? players.join(" vs ") : some(players, 3);

/**
 * @param {Match} match
 * @returns {{ verdict: string, detail: string } | null}
 */
export function outcome(match) {
  if (!match.result) return null;
  const { ranks, scores, sides, reason } = match.result;
  const how = REASONS[reason] ?? reason;
  if (!ranks || !scores || !sides) return { verdict: "No result", detail: how };
  const first = [...ranks.keys()].filter((seat) => ranks[seat] === 1);
  const names = some(
    first.map((seat) => seatName(match, seat)),
    2,
  );
  const detail = scores.length === 2 ? `${scores.join(" : ")}, ${how}` : how;
  if (first.length === 0) return { verdict: "No winner", detail };
  if (first.every((seat) => sides[seat] === sides[first[0]])) {
    return { verdict: `${names} won`, detail };
  }
  return { verdict: first.length === ranks.length ? "Draw" : `${names} tied`, detail };
}

/**
 * Turns an identifier such as `unit_move_cost` into words.
 * @param {string} name
 */
export const spelledOut = (name) =>
  name.replaceAll("_", " ").replace(/^./, (letter) => letter.toUpperCase());

/** @param {string} iso */
export const dateAndTime = (iso) =>
  new Date(iso).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {string} iso */
export function timeAgo(iso) {
  const minutes = Math.floor((Date.now() - Date.parse(iso)) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)} h ago`;
  return new Date(iso).toLocaleDateString(undefined, { dateStyle: "medium" });
}

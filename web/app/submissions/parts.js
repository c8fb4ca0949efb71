// What the pages about uploaded bots share.

import { get } from "../api.js";
import { el } from "../dom.js";
import { spelledOut } from "../wording.js";

/** @import { GameFacts } from "../types.js" */
/** @import { Purpose, UploadedSeat } from "./types.js" */

export const MB = 2 ** 20;
const SHORT_HASH_LENGTH = 12;

/** @type {Record<Purpose, string>} */
export const PURPOSES = {
  check: "Entry check",
  tournament: "Tournament",
  friendly: "Lobby",
  ladder: "Ladder",
};

/** @param {number} bytes */
export function fileSize(bytes) {
  if (bytes < 1024) return `${bytes} B`;
  const [amount, unit] = bytes < MB ? [bytes / 1024, "kB"] : [bytes / MB, "MB"];
  return `${Number(amount.toFixed(1))} ${unit}`;
}

/** @param {string} hash */
export const shortHash = (hash) =>
  el("code", { title: `SHA-256: ${hash}` }, hash.slice(0, SHORT_HASH_LENGTH));

/**
 * In the reader's time zone, which it names: a deadline must not be misread.
 * @param {string} iso
 */
export const zonedTime = (iso) =>
  new Date(iso).toLocaleString(undefined, {
    year: "numeric",
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
    timeZoneName: "short",
  });

/**
 * @param {GameFacts[]} games
 * @param {string} name
 */
export const gameTitle = (games, name) =>
  games.find((game) => game.name === name)?.title ?? spelledOut(name);

/** @param {UploadedSeat} seat */
export const verdictText = ({ verdict, detail }) =>
  verdict && spelledOut(verdict) + (detail ? `: it ${detail}` : "");

/**
 * What a bot printed. Its end, where a fault shows, is what one sees first.
 * @param {string} label
 * @param {string} text
 */
export const logBox = (label, text) =>
  el(
    "div",
    { class: "bot-log", role: "log", "aria-label": label, tabindex: 0 },
    el("pre", {}, text),
  );

/**
 * The uploaded bots that the reader may seat in a lobby.
 * @param {string} game
 * @param {AbortSignal} signal
 * @returns {Promise<string[]>}
 */
export const uploadedBots = (game, signal) =>
  get(`games/${encodeURIComponent(game)}/uploaded-bots`, signal);

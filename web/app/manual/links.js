// The ways into the manual from a game's pages.

import { apiUrl, inArchive } from "../api.js";
import { el } from "../dom.js";
import { MANUAL, manualLink } from "../routes.js";

/** @import { GameFacts } from "../types.js" */

/**
 * Opens in a new tab, which leaves a form or a match as it is.
 * @param {string} href
 * @param {string} text
 */
export const aside = (href, text) => el("a", { href, target: "_blank" }, text);

/** @param {GameFacts} game */
export const rulesLink = ({ name, title, has_manual }) =>
  has_manual && !inArchive() && aside(manualLink(`games/${name}`), `The rules of ${title}`);

/** @param {GameFacts} game */
export function gameLinks(game) {
  const files = game.downloads.map((name) =>
    el("a", { href: apiUrl(`downloads/${encodeURIComponent(name)}`).href, download: name }, name),
  );
  const downloads = files.length > 0 && el("span", { class: "muted" }, "To start from:");
  return el("p", { class: "game-links" }, rulesLink(game), aside(MANUAL, "Write a bot"), downloads, files);
}

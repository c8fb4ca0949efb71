// Where a bot's marks go: on each card of that id or code that lies face up.

/** @import { Places } from "../../app/notes/types.js" */
/** @import { Match } from "../../app/types.js" */
/** @import { CardSet } from "./types.js" */

/**
 * @param {HTMLElement} root
 * @param {unknown} _
 * @param {number} __
 * @param {Match} match
 * @returns {Places}
 */
export function places(root, _, __, { config }) {
  const set = /** @type {CardSet} */ (config.cards);
  return {
    cards(wanted) {
      const card = set.cards.find(({ id, code }) => String(id) === wanted || code === wanted);
      return card ? [...root.querySelectorAll(`[data-card="${card.id}"]`)] : [];
    },
  };
}

import { get, poll } from "../api.js";
import { el } from "../dom.js";

/** @import { GameFacts } from "../types.js" */

/**
 * Says that a game is still warming up, until it no longer is.
 * @param {GameFacts} game
 * @param {AbortSignal} signal
 */
export function warmingNote(game, signal) {
  if (!game.warming_up) return null;
  const text = `${game.title} is still warming up. Its matches start when that is done.`;
  const note = el("span", { class: "notice warming", role: "status" }, text);
  const warm = new AbortController();
  poll(AbortSignal.any([signal, warm.signal]), async () => {
    game.warming_up = (await get(`games/${encodeURIComponent(game.name)}`, signal)).warming_up;
    if (!game.warming_up) warm.abort();
  }).catch(() => note.remove());
  return note;
}

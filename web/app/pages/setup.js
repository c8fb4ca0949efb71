import { el } from "../dom.js";
import { loadScript } from "../scripts.js";

/** @import { GameFacts } from "../types.js" */

/**
 * The game's editor for what a seat brings, if it has one.
 * @param {GameFacts} game
 * @param {Record<string, any>} config
 * @param {AbortSignal} signal
 */
export async function setupEditor(game, config, signal) {
  const { setup } = await loadScript(game);
  signal.throwIfAborted();
  if (!setup) return null;
  const root = el("div");
  const read = setup({ root, config, signal });
  const heading = el("h2", {}, "What you bring");
  return { element: el("section", { class: "card" }, heading, root), read };
}

import { el, fill, fold } from "../dom.js";

/** @import { GameScript } from "../types.js" */

/** The game's editor for what one seat brings. While it has never been opened, the seat brings nothing. */
export class SetupCard {
  #script;
  #signal;
  #body = el("div");
  /** @type {Record<string, any> | null} */
  #config = null;
  /** @type {{ read: () => unknown, needs: string, removed: AbortController } | null} */
  #editor = null;

  /**
   * @param {GameScript} script
   * @param {string} heading
   * @param {boolean} open
   * @param {AbortSignal} signal
   */
  constructor(script, heading, open, signal) {
    this.#script = script;
    this.#signal = signal;
    this.element = fold(heading, this.#body, open);
    this.element.ontoggle = () => this.#mount();
  }

  /** @param {Record<string, any>} config The lobby's public options. */
  configure(config) {
    this.#config = config;
    this.#mount();
  }

  read() {
    return this.#editor?.read() ?? null;
  }

  #mount() {
    const { setup, setupNeeds } = this.#script;
    const config = this.#config;
    if (!setup || !config || !(this.element.open || this.#editor)) return;
    const needs = JSON.stringify(setupNeeds?.map((name) => config[name]) ?? config);
    if (needs === this.#editor?.needs) return;
    this.#editor?.removed.abort();
    const [root, removed] = [el("div"), new AbortController()];
    fill(this.#body, root);
    const read = setup({ root, config, signal: AbortSignal.any([this.#signal, removed.signal]) });
    this.#editor = { read, needs, removed };
  }
}

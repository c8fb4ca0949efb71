// A game's editor for what one seat brings, such as a deck.

import { call, gamePath } from "../api.js";
import { el, fill, fold } from "../dom.js";
import { savedSetups } from "./saved.js";

/** @import { GameFacts, GameScript } from "../types.js" */

export class SetupEditor {
  element = el("div");
  #script;
  #signal;
  #desk;
  /** @type {{ read: () => unknown, needs: string, removed: AbortController } | null} */
  #mounted = null;

  /**
   * @param {GameFacts} game
   * @param {GameScript} script
   * @param {AbortSignal} signal
   * @param {Record<string, any>} [memory] Given only on the editor's own page, which keeps it.
   */
  constructor(game, script, signal, memory) {
    const path = `${gamePath(game.name)}/setups/preview`;
    this.#script = script;
    this.#signal = signal;
    this.#desk = {
      memory: memory ?? {},
      alone: memory !== undefined,
      saved: savedSetups(game, signal),
      review: (/** @type {unknown} */ setup, config = {}) =>
        call("POST", path, { setup, config }, signal),
    };
  }

  get isMounted() {
    return this.#mounted !== null;
  }

  /**
   * @param {Record<string, any>} config The public options.
   * @param {unknown} [brought] What the seat has brought already.
   */
  configure(config, brought = null) {
    const { setup, setupNeeds } = this.#script;
    const needs = JSON.stringify([setupNeeds?.map((name) => config[name]) ?? config, brought]);
    if (!setup || needs === this.#mounted?.needs) return;
    this.#mounted?.removed.abort();
    const [root, removed] = [el("div"), new AbortController()];
    fill(this.element, root);
    const signal = AbortSignal.any([this.#signal, removed.signal]);
    this.#mounted = { read: setup({ ...this.#desk, root, config, brought, signal }), needs, removed };
  }

  read() {
    return this.#mounted?.read() ?? null;
  }
}

/** An editor that folds away. While it has never been opened, the seat brings nothing. */
export class SetupCard {
  #editor;
  /** @type {Record<string, any> | null} */
  #config = null;

  /**
   * @param {GameFacts} game
   * @param {GameScript} script
   * @param {string} heading
   * @param {boolean} open
   * @param {AbortSignal} signal
   */
  constructor(game, script, heading, open, signal) {
    this.#editor = new SetupEditor(game, script, signal);
    this.element = fold(heading, this.#editor.element, open);
    this.element.ontoggle = () => this.#config && this.configure(this.#config);
  }

  /** @param {Record<string, any>} config The public options. */
  configure(config) {
    this.#config = config;
    if (this.element.open || this.#editor.isMounted) this.#editor.configure(config);
  }

  read() {
    return this.#editor.read();
  }
}

/**
 * The public options that a ladder plays with.
 * @param {GameFacts} game
 * @param {AbortSignal} signal
 * @returns {Promise<Record<string, any>>}
 */
export const usualConfig = async (game, signal) =>
  (await call("POST", `${gamePath(game.name)}/preview`, { config: {} }, signal)).config;

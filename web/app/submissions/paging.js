import { taskButton } from "../controls.js";
import { el, refill } from "../dom.js";

/** Turns a list's pages in place. A link would draw the whole page again, and empty its form. */
export class Paging {
  element = el("div", { class: "row pager" });
  #noun;
  #refresh;
  /** @type {number[]} Where each page up to this one begins, the first aside. */
  #starts = [];
  /** @type {number | null} */
  #next = null;

  /**
   * @param {string} noun
   * @param {() => Promise<void>} refresh
   */
  constructor(noun, refresh) {
    this.#noun = noun;
    this.#refresh = refresh;
  }

  get before() {
    return this.#starts.at(-1);
  }

  first() {
    this.#starts = [];
    return this.#refresh();
  }

  /** @param {number | null} next */
  update(next) {
    this.#next = next;
    /** @type {(word: string, turn: () => unknown) => HTMLElement} */
    const button = (word, turn) =>
      taskButton({ "data-key": word }, () => (turn(), this.#refresh()), `${word} ${this.#noun}`);
    refill(
      this.element,
      this.#starts.length > 0 && button("Newer", () => this.#starts.pop()),
      next !== null && button("Older", () => this.#next && this.#starts.push(this.#next)),
    );
  }
}

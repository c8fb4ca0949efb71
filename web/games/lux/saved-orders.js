// Standing orders are kept in the browser, so that a reload and every other tab have them too.

/** @import { StandingOrders } from "./orders.js" */

/**
 * `changes` counts the person's own. Each tab also saves at every step, which must not undo one.
 * @typedef {{ standing: StandingOrders, changes: number, savedAt: number }} Entry
 */

const PREFIX = "fogline.lux.";
// A match that ends while no tab shows it leaves its orders behind.
const KEPT_MS = 30 * 24 * 3600 * 1000;

/** @type {(text: string | null) => Entry | null} */
const read = (text) => JSON.parse(text ?? "null");

export class SavedOrders {
  /** @type {StandingOrders} Changed in place. */
  standing;

  #key;
  #changes;

  /**
   * @param {string} match
   * @param {number} team
   * @param {() => void} onChange Another tab has given an order.
   * @param {AbortSignal} signal
   */
  constructor(match, team, onChange, signal) {
    for (const key of Object.keys(localStorage).filter((it) => it.startsWith(PREFIX))) {
      const savedAt = read(localStorage.getItem(key))?.savedAt ?? 0;
      if (savedAt < Date.now() - KEPT_MS) localStorage.removeItem(key);
    }
    this.#key = `${PREFIX}${match}.${team}`;
    const entry = read(localStorage.getItem(this.#key));
    this.found = entry !== null;
    this.#changes = entry?.changes ?? 0;
    this.standing = entry?.standing ?? {
      step: 0,
      orders: {},
      forNewUnits: { kind: "explore" },
      fireAtWill: false,
    };

    /** @param {StorageEvent} event */
    const adopt = ({ key, newValue }) => {
      const other = key === this.#key ? read(newValue) : null;
      if (!other || other.changes <= this.#changes) return;
      this.#changes = other.changes;
      // The other tab may be a step behind, and lack the newest unit.
      const orders = { ...this.standing.orders, ...other.standing.orders };
      Object.assign(this.standing, other.standing, { orders });
      onChange();
    };
    addEventListener("storage", adopt, { signal });
  }

  /** @param {Partial<StandingOrders>} change */
  change(change) {
    Object.assign(this.standing, change);
    this.#changes += 1;
  }

  save() {
    const entry = { standing: this.standing, changes: this.#changes, savedAt: Date.now() };
    localStorage.setItem(this.#key, JSON.stringify(entry));
  }

  discard() {
    localStorage.removeItem(this.#key);
  }
}

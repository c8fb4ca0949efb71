import { el } from "../../app/dom.js";
import { byRank, face, rankName } from "./cards.js";

/** The person's own cards, which they pick by click, by sweeping across them, or by key. */
export class Hand {
  element = el("div", {
    class: "fan large own-hand",
    role: "listbox",
    "aria-label": "Your cards",
    "aria-multiselectable": true,
    "aria-orientation": "horizontal",
    onclick: (event) => this.#click(event),
    onfocusin: ({ target }) => this.#faces.forEach((it) => (it.tabIndex = it === target ? 0 : -1)),
    onkeydown: (event) => this.#key(event),
    onpointerdown: (event) => this.#press(event),
    onpointermove: (event) => this.#drag(event),
    onpointerup: () => this.#release(),
    onpointercancel: () => this.#release(),
    onpointerleave: () => this.#release(),
  });

  /** @type {(how: { swept: boolean }) => void} */
  onPick = () => {};

  #cards = "";
  #pickable = false;
  /** @type {HTMLElement[]} */
  #faces = [];
  /** @type {Set<number>} Places in the hand, in the order in which they were picked. */
  #picked = new Set();
  /** @type {{ from: number, before: Set<number> } | null} */
  #pressed = null;
  #swept = false;

  /** The picked cards, weakest first. */
  get picked() {
    return [...this.#cards].filter((_, place) => this.#picked.has(place)).join("");
  }

  /**
   * What is picked stays so until the cards change.
   * @param {string} cards
   * @param {boolean} pickable
   */
  show(cards, pickable) {
    this.#pickable = pickable;
    this.element.hidden = !cards;
    this.element.ariaReadOnly = String(!pickable);
    if (cards === this.#cards) return;
    [this.#cards, this.#picked, this.#pressed] = [cards, new Set(), null];
    this.#faces = [...cards].map((rank, place) =>
      face(rank, {
        role: "option",
        "aria-label": rankName(rank),
        "aria-selected": false,
        tabindex: place === 0 ? 0 : -1,
      }),
    );
    const hadFocus = this.element.contains(document.activeElement);
    // A narrow screen breaks the row between ranks, never inside one.
    const rest = [...this.#faces];
    const groups = byRank(cards).map(({ length }) => el("span", {}, rest.splice(0, length)));
    this.element.replaceChildren(...groups);
    this.element.style.setProperty("--count", String(cards.length));
    if (hadFocus) this.#faces[0]?.focus({ preventScroll: true });
  }

  /** @param {string | null} usable The ranks to leave bright; null for all. */
  highlight(usable) {
    this.#faces.forEach((card, place) => {
      card.classList.toggle("idle", usable !== null && !usable.includes(this.#cards[place]));
    });
  }

  /** @param {string} cards */
  pickOnly(cards) {
    const places = byRank(cards).flatMap((same) => this.#placesOf(same[0]).slice(0, same.length));
    this.#pick(places);
  }

  /**
   * Picks one more of a rank or, once all are picked, puts them back.
   * @param {string} rank
   */
  pickAnother(rank) {
    const places = this.#placesOf(rank);
    const free = places.find((place) => !this.#picked.has(place));
    if (free !== undefined) this.#pick([...this.#picked, free]);
    else this.#pick([...this.#picked].filter((place) => !places.includes(place)));
  }

  putBackLast() {
    this.#pick([...this.#picked].slice(0, -1));
  }

  /** @param {string} rank */
  #placesOf(rank) {
    return [...this.#faces.keys()].filter((place) => this.#cards[place] === rank);
  }

  /** @param {Iterable<number>} places */
  #pick(places) {
    if (!this.#pickable) return;
    this.#picked = new Set(places);
    this.#faces.forEach((card, place) => (card.ariaSelected = String(this.#picked.has(place))));
    if (!this.#pressed) this.onPick({ swept: false });
  }

  /** @param {number} place */
  #toggle(place) {
    const others = [...this.#picked].filter((it) => it !== place);
    this.#pick(this.#picked.has(place) ? others : [...others, place]);
  }

  /** @param {EventTarget | null} target */
  #placeOf(target) {
    return this.#faces.findIndex((card) => target instanceof Node && card.contains(target));
  }

  /** @param {MouseEvent} event */
  #click({ target }) {
    const place = this.#placeOf(target);
    if (place >= 0 && !this.#swept) this.#toggle(place);
    this.#swept = false;
  }

  /** @param {PointerEvent} event */
  #press({ target, button }) {
    const from = this.#placeOf(target);
    this.#swept = false;
    this.#pressed = from >= 0 && button === 0 ? { from, before: this.#picked } : null;
  }

  /** @param {PointerEvent} event */
  #drag({ clientX, clientY }) {
    if (!this.#pressed) return;
    const { from, before } = this.#pressed;
    // A finger's events all go to the card that it came down on.
    const to = this.#placeOf(document.elementFromPoint(clientX, clientY));
    if (to < 0 || (to === from && !this.#swept)) return;
    this.#swept = true;
    const crossed = (/** @type {number} */ place) => (place - from) * (place - to) <= 0;
    const places = [...this.#faces.keys()];
    this.#pick(places.filter((place) => (crossed(place) ? !before.has(from) : before.has(place))));
  }

  #release() {
    const pressed = this.#pressed;
    this.#pressed = null;
    if (pressed && this.#swept) this.onPick({ swept: pressed.before.size === 0 });
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const [place, last] = [this.#placeOf(event.target), this.#faces.length - 1];
    const to = { ArrowLeft: place - 1, ArrowRight: place + 1, Home: 0, End: last }[event.key];
    if (event.key === " ") this.#toggle(place);
    else if (to !== undefined) this.#faces[to]?.focus();
    else return;
    event.preventDefault();
  }
}

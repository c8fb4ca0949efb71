// Pages are built from elements and text nodes alone, so users' text is never read as markup.

import { defineSeatColours } from "./styles/seat-colours.js";

/** @typedef {Node | string | number | false | null | undefined} Child */

/**
 * A function is a listener (`onclick`), and `style` is an object of CSS properties. `undefined` is
 * left out, and so is `false` unless the attribute is `aria-*`.
 * @typedef {string | number | boolean | undefined} Plain
 * @typedef {Record<string, Plain | ((event: any) => unknown) | Record<string, string | number>>} Attributes
 */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {(Child | Child[])[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export const el = (tag, attributes = {}, ...children) =>
  populate(document.createElement(tag), attributes, children);

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {(Child | Child[])[]} children
 * @returns {SVGElementTagNameMap[Tag]}
 */
export const svg = (tag, attributes = {}, ...children) =>
  populate(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/**
 * @template {HTMLElement | SVGElement} Made
 * @param {Made} element
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
function populate(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined) continue;
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (typeof value === "object") {
      for (const [key, to] of Object.entries(value)) element.style.setProperty(key, String(to));
    } else if (typeof value !== "boolean" || name.startsWith("aria-")) {
      element.setAttribute(name, String(value));
    } else element.toggleAttribute(name, value);
  }
  element.append(...nodes(children));
  return element;
}

/** @param {(Child | Child[])[]} children */
const nodes = (children) =>
  children
    .flat()
    .filter((child) => child !== false && child !== null && child !== undefined)
    .map((child) => (child instanceof Node ? child : String(child)));

/**
 * Replaces an element's children. The focus passes to the new one with the same `data-key`.
 * @param {Element} element
 * @param {(Child | Child[])[]} children
 */
export function fill(element, ...children) {
  const focused = document.activeElement;
  const key = element.contains(focused) && focused?.getAttribute("data-key");
  element.replaceChildren(...nodes(children));
  if (!key) return;
  const successor = element.querySelector(`[data-key="${CSS.escape(key)}"]`);
  /** @type {HTMLElement | null} */ (successor)?.focus({ preventScroll: true });
}

/**
 * As `fill`, but leaves equal content alone, so that a refresh does not disturb a click or a reader.
 * @param {Element} element
 * @param {(Child | Child[])[]} children
 */
export function refill(element, ...children) {
  const fresh = element.cloneNode();
  for (const node of nodes(children))
    fresh.appendChild(node instanceof Node ? node : new Text(node));
  if (!fresh.isEqualNode(element)) fill(element, [...fresh.childNodes]);
}

/**
 * A `class` attribute from those of the names that apply.
 * @param {(string | false | null | undefined)[]} names
 */
export const classes = (...names) => names.filter(Boolean).join(" ");

/**
 * Runs commands by key, in lower case, unless the focused control has its own use for the key.
 * @param {AbortSignal} signal
 * @param {() => boolean} active
 * @param {Record<string, (event: KeyboardEvent) => unknown>} commands
 */
export function onKeys(signal, active, commands) {
  /** @param {KeyboardEvent} event */
  function listener(event) {
    const command = commands[event.key.toLowerCase()];
    if (!command || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.defaultPrevented || isTaken(event) || !active()) return;
    event.preventDefault();
    command(event);
  }
  addEventListener("keydown", listener, { signal });
}

/** @param {KeyboardEvent} event */
function isTaken({ target, key }) {
  if (!(target instanceof Element)) return false;
  const typing = "dialog *, select, textarea, input:not([type=range], [type=checkbox])";
  if (target.matches(typing)) return true;
  if (key === "Enter") return target.matches("a, button, summary");
  return key === " " && target.matches("button, summary, [type=checkbox]");
}

/**
 * Leaves equal text alone, so that a selection holds and a screen reader stays quiet.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * A list of terms and their values.
 * @param {[string, Child | Child[]][]} entries
 */
export function definitions(entries) {
  return el(
    "dl",
    { class: "definitions" },
    entries.map(([term, value]) => el("div", {}, el("dt", {}, term), el("dd", {}, value))),
  );
}

/**
 * A message that stands in for a page's content.
 * @param {string} heading
 * @param {Child[]} body
 */
export function placard(heading, ...body) {
  return el("section", { class: "card placard" }, el("h2", {}, heading), body);
}

/**
 * @param {string} heading
 * @param {(Child | Child[])[]} body
 */
export const card = (heading, ...body) =>
  el("section", { class: "card" }, el("h2", {}, heading), ...body);

/**
 * A card that folds away.
 * @param {string} heading
 * @param {Node} body
 */
export const fold = (heading, body, open = false) =>
  el("details", { class: "card", open }, el("summary", {}, heading), body);

/**
 * What each key does.
 * @param {[use: string, ...keys: string[]][]} keys
 */
export const keyList = (keys) =>
  definitions(keys.map(([use, ...names]) => [use, names.map((name) => el("kbd", {}, name))]));

const SEAT_SHAPES = 8;

/**
 * A seat's colour and shape. The shape tells seats apart where colour cannot.
 * @param {number} seat
 */
export const seatMark = (seat) =>
  el("i", { class: `seat-mark ${seatClass(seat)} shape-${seat % SEAT_SHAPES}` });

/**
 * The class that sets `--seat` to a seat's colour.
 * @param {number} seat
 */
export function seatClass(seat) {
  defineSeatColours(seat);
  return `seat-${seat}`;
}

const ICONS = {
  play: "M8 5v14l11-7z",
  pause: "M6 5h4v14H6zM14 5h4v14h-4z",
  first: "M6 6h2v12H6zM18 6v12l-9-6z",
  last: "M16 6h2v12h-2zM6 6v12l9-6z",
  back: "M15.5 7.5 14 6l-6 6 6 6 1.5-1.5L11 12z",
  forward: "M8.5 7.5 10 6l6 6-6 6-1.5-1.5L13 12z",
  download: "M11 4h2v7h4l-5 5.5L7 11h4zM5 18h14v2H5z",
  upload: "M11 16h2V9h4l-5-5.5L7 9h4zM5 18h14v2H5z",
  flag: "M5 3h2v18H5zM8 4h12l-3 4.5 3 4.5H8z",
  copy: "M8 3h12v14H8zM10 5v10h8V5zM4 7h2v12h10v2H4z",
  eye: "M12 5c5 0 9 4 10 7c-1 3-5 7-10 7S3 15 2 12c1-3 5-7 10-7zm0 3a4 4 0 1 0 0 8a4 4 0 0 0 0-8zm0 2a2 2 0 1 1 0 4a2 2 0 0 1 0-4z",
  theme: "M12 3a9 9 0 1 0 0 18a9 9 0 0 0 0-18zM12 5v14a7 7 0 0 1 0-14z",
};

/** @param {keyof typeof ICONS} name */
export const icon = (name) =>
  svg(
    "svg",
    { viewBox: "0 0 24 24", class: `icon icon-${name}`, "aria-hidden": true },
    svg("path", { d: ICONS[name], "fill-rule": "evenodd" }),
  );

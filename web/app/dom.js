// Pages are built from elements and text nodes alone, so users' text is never read as markup.

/** @typedef {Node | string | number | false | null | undefined} Child */

/**
 * An attribute that is `false` or `undefined` is left out, and a function is a listener (`onclick`).
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | undefined | EventListener>} [attributes]
 * @param {(Child | Child[])[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value !== undefined) element.setAttribute(name, String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * Replaces an element's children.
 * @param {Element} element
 * @param {(Child | Child[])[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(
    ...children
      .flat()
      .filter((child) => child !== false && child !== null && child !== undefined)
      .map((child) => (child instanceof Node ? child : String(child))),
  );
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

const ICONS = {
  play: "M8 5v14l11-7z",
  pause: "M6 5h4v14H6zM14 5h4v14h-4z",
  first: "M6 6h2v12H6zM18 6v12l-9-6z",
  last: "M16 6h2v12h-2zM6 6v12l9-6z",
  back: "M15.5 7.5 14 6l-6 6 6 6 1.5-1.5L11 12z",
  forward: "M8.5 7.5 10 6l6 6-6 6-1.5-1.5L13 12z",
  download: "M11 4h2v7h4l-5 5.5L7 11h4zM5 18h14v2H5z",
};

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("class", `icon icon-${name}`);
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", ICONS[name]);
  return svg;
}

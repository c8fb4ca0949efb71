// What the pages of tournaments and ladders share.

import { classes, el } from "../dom.js";
import { tournamentLink, matchLink } from "../routes.js";
import { playerName, sentence, spelledOut } from "../wording.js";

/** @import { Child } from "../dom.js" */
/** @import { Tournament, Pairing, Summary } from "./types.js" */

/** @type {Record<string, string>} */
export const CAUSES = {
  played_out: "played out",
  time: "on time",
  resigned: "resigned",
  absent: "absent",
  withdrawn: "withdrawn",
  disqualified: "disqualified",
};

/** @type {Record<string, string>} */
const STATUS_CLASSES = { running: "live", scheduled: "inviting", paused: "aborted" };

/** @type {Record<string, string>} */
const FRACTIONS = { "0.250": "¼", 0.333: "⅓", "0.500": "½", 0.667: "⅔", "0.750": "¾" };

/** @type {Record<string, string>} */
const CRITERIA = { sonneborn_berger: "Sonneborn-Berger", stage: "Reached", share: "Points a match" };

/** @param {string} criterion */
export const criterionName = (criterion) => CRITERIA[criterion] ?? spelledOut(criterion);

/** @param {Pick<Summary, "status">} tournament */
export const tournamentBadge = ({ status }) =>
  el("span", { class: `badge ${STATUS_CLASSES[status] ?? status}` }, sentence(status));

/** @param {number} value */
export function pointsText(value) {
  const fraction = FRACTIONS[(value % 1).toFixed(3)];
  return fraction ? `${Math.floor(value) || ""}${fraction}` : rounded(value, 2);
}

/**
 * @param {number} value
 * @param {number} digits
 */
export const rounded = (value, digits) => String(Number(value.toFixed(digits))).replace("-", "−");

/** @param {number} points */
export const verdictOf = (points) => (points > 0.5 ? "win" : points < 0.5 ? "loss" : "draw");

/** @param {{ wins: number, draws: number, losses: number }} tally */
export const record = ({ wins, draws, losses }) => `${wins}–${draws}–${losses}`;

/**
 * A name that leads to that entrant's matches.
 * @param {Tournament} tournament
 * @param {string} name
 */
export const entrantAnchor = (tournament, name) =>
  el(
    "a",
    { href: tournamentLink(tournament.id, { tab: "matches", entrant: name }) },
    playerName(name),
  );

/**
 * One entrant's result in a pairing, which leads to the match.
 * @param {Pairing} pairing
 * @param {string} name
 */
export function resultMark({ seats, points, causes, status, match }, name, isExtra = false) {
  const earned = points?.[seats.indexOf(name)];
  const others = seats.filter((other) => other !== name).map(playerName);
  const cause = seats.length === 2 ? causes.find(Boolean) : causes[seats.indexOf(name)];
  const verdict = earned === undefined ? status : verdictOf(earned);
  const title = `${playerName(name)} with ${others.join(", ")}: ${verdict}${isExtra ? ", an extra match" : ""}`;
  const label = cause ? `${title} (${CAUSES[cause]})` : title;
  const attributes = { class: classes("result-mark", verdict, isExtra && "extra"), title: label };
  if (match === null) {
    const sign = earned === undefined ? (status === "waiting" ? "·" : "×") : earned ? "+" : "−";
    return el("span", attributes, sign);
  }
  const unscored = status === "void" ? "×" : "●";
  const text = earned === undefined ? unscored : pointsText(earned);
  const link = { href: matchLink(match), "aria-label": `${text}, ${label}`, "data-key": match + name };
  return el("a", { ...attributes, ...link }, text);
}

/**
 * @param {[heading: Child, className?: string][]} columns `className` is a class for the whole column.
 * @param {(Child | Child[])[][]} rows
 */
export function dataTable(columns, rows) {
  const head = columns.map(([text, className]) =>
    el("th", { class: className, scope: "col" }, text),
  );
  const body = rows.map((cells) =>
    el(
      "tr",
      {},
      cells.map((cell, at) => el("td", { class: columns[at][1] }, cell)),
    ),
  );
  return el(
    "table",
    { class: "figures" },
    el("thead", {}, el("tr", {}, head)),
    el("tbody", {}, body),
  );
}

/**
 * A card that scrolls by itself where the page is too narrow.
 * @param {string} label
 * @param {Child[]} content
 */
export const scrollCard = (label, ...content) =>
  el(
    "div",
    { class: "card scroll-card", role: "region", "aria-label": label, tabindex: 0 },
    content,
  );

/**
 * @param {string} label
 * @param {[href: string, text: string, current: boolean][]} links
 */
export const tabs = (label, links) =>
  el(
    "nav",
    { class: "page-tabs", "aria-label": label },
    links.map(([href, text, current]) =>
      el("a", { href, "aria-current": current ? "page" : undefined, "data-key": href }, text),
    ),
  );

/** @param {[href: string, text: string][]} links */
export const pager = (links) =>
  links.length > 0 &&
  el(
    "nav",
    { class: "row pager", "aria-label": "Pages" },
    links.map(([href, text]) => el("a", { class: "button", href, "data-key": text }, text)),
  );

/**
 * Runs a redrawing, and leaves each scrolling card scrolled to where it was.
 * @param {HTMLElement} root
 * @param {() => void} redraw
 */
export function keepingScroll(root, redraw) {
  const cards = () => [...root.querySelectorAll(".scroll-card")];
  const places = cards().map(({ scrollLeft, scrollTop }) => ({ scrollLeft, scrollTop }));
  redraw();
  cards().forEach((each, at) => Object.assign(each, places[at]));
}

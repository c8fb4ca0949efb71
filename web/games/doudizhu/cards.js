// How cards look and read.

import { classes, el, svg } from "../../app/dom.js";

export const RANKS = [..."3456789TJQKA2XD"];

/** @type {Record<string, string>} */
const SIGNS = { T: "10", X: "☆", D: "★" };
/** @type {Record<string, string>} */
const NAMES = {
  T: "10",
  J: "jack",
  Q: "queen",
  K: "king",
  A: "ace",
  X: "small joker",
  D: "big joker",
};

const EMBLEMS = {
  pip: "M12 1c1.5 6 5 9.5 9 11-4 1.5-7.5 5-9 11-1.5-6-5-9.5-9-11 4-1.5 7.5-5 9-11z",
  crown: "M2 6l5.5 5L12 3l4.5 8L22 6l-2 11H4zM4 18.5h16V21H4z",
  star: "M12 1.5l3.1 7 7.6.7-5.7 5.1 1.7 7.5L12 17.9l-6.7 3.9L7 14.3 1.3 9.2l7.6-.7z",
  hat: "M12 4l11 10c-6 2.5-16 2.5-22 0zM7.5 17c3 .4 6 .4 9 0a4.6 4.6 0 0 1-9 0z",
};

/** @param {keyof typeof EMBLEMS} name */
export const emblem = (name) =>
  svg("svg", { viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: EMBLEMS[name] }));

/** @param {string} rank */
export const sign = (rank) => SIGNS[rank] ?? rank;

/** @param {string} rank */
export const rankName = (rank) => NAMES[rank] ?? rank;

/** @param {string} cards */
export const written = (cards) => [...cards].map(sign).join(" ");

/**
 * The engine's words, with cards written as their faces show them. "22-card" is a length.
 * @param {string} text
 */
export const inSigns = (text) => text.replace(/\b[2-9TJQKAXD]+\b(?!-)/g, written);

/**
 * One string for each rank.
 * @param {string} cards
 * @returns {string[]}
 */
export const byRank = (cards) => cards.match(/(.)\1*/g) ?? [];

/**
 * A move as it is laid down: triples before the pairs that they carry.
 * @param {string} cards
 */
export const laidOut = (cards) =>
  byRank(cards)
    .sort((a, b) => b.length - a.length)
    .join("");

/**
 * @param {string} rank
 * @param {import("../../app/dom.js").Attributes} [attributes]
 */
export function face(rank, attributes = {}) {
  const joker = "XD".includes(rank);
  const picture = joker ? "star" : "JQK".includes(rank) ? "crown" : "pip";
  return el(
    "span",
    { class: classes("face", joker && "joker"), "data-rank": rank, ...attributes },
    el("b", {}, joker ? emblem("star") : sign(rank)),
    joker ? el("i", {}, "JOKER") : emblem(picture),
    emblem(picture),
  );
}

/**
 * Overlapping cards, face up.
 * @param {string} cards
 * @param {"small" | "medium" | "large"} size
 */
export const fan = (cards, size) =>
  el(
    "div",
    {
      class: `fan ${size}`,
      role: "img",
      "aria-label": [...cards].map(rankName).join(", ") || "No cards",
      style: { "--count": cards.length },
    },
    [...cards].map((rank) => face(rank)),
  );

/**
 * Overlapping cards, face down.
 * @param {number} count
 * @param {"small" | "large"} size
 */
export const backs = (count, size) =>
  el(
    "div",
    { class: `fan ${size} backs`, style: { "--count": count } },
    Array.from({ length: count }, () => el("span", { class: "face" })),
  );

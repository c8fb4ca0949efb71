import { queryString } from "./api.js";

/** @import { Query } from "./api.js" */

/**
 * What a page is given. `signal` aborts when the page is left.
 * @typedef {{ root: HTMLElement, query: URLSearchParams, signal: AbortSignal }} Visit
 */

/** @param {Query} [query] */
export const listLink = (query = {}) => `#/${queryString(query)}`;

/**
 * @param {string} id
 * @param {Query} [query]
 */
export const matchLink = (id, query = {}) =>
  `#/matches/${encodeURIComponent(id)}${queryString(query)}`;

/**
 * Puts a page's state in the address without a new entry in the history.
 * @param {string} link
 */
export function remember(link) {
  if (location.hash !== link) history.replaceState(null, "", link);
}

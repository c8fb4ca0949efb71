import { queryString } from "./api.js";

/** @import { Query } from "./api.js" */
/** @import { Lobby } from "./types.js" */

/**
 * What a page is given. `signal` aborts when the page is left.
 * @typedef {{ root: HTMLElement, query: URLSearchParams, signal: AbortSignal }} PageContext
 */

export const HOME = "#/";
export const ACCOUNT = "#/account";
export const REPLAY_FILE = "#/replay";
export const TOURNAMENTS = "#/tournaments";
export const LADDERS = "#/ladders";
export const MANUAL = "#/manual";
export const ORGANIZER = "#/organizer";
export const STORAGE = `${ORGANIZER}/storage`;
export const RUNNERS = `${ORGANIZER}/runners`;

/** @param {Query} [query] */
export const playersLink = (query = {}) => `${ORGANIZER}/players${queryString(query)}`;

/** @param {Query} [query] */
export const auditLink = (query = {}) => `${ORGANIZER}/audit${queryString(query)}`;

/** @param {Query} [query] */
export const listLink = (query = {}) => `#/matches${queryString(query)}`;

/**
 * @param {string} id
 * @param {Query} [query]
 */
export const matchLink = (id, query = {}) =>
  `#/matches/${encodeURIComponent(id)}${queryString(query)}`;

/**
 * @param {string} game
 * @param {Query} [query]
 */
export const newLobbyLink = (game, query = {}) =>
  `#/new/${encodeURIComponent(game)}${queryString(query)}`;

/**
 * @param {string} page Its path under docs/, without `.md`.
 * @param {string} [at] A heading's anchor.
 */
export const manualLink = (page, at) => `${MANUAL}/${page}${queryString({ at })}`;

/** @param {string} game */
export const setupsLink = (game) => `#/setups/${encodeURIComponent(game)}`;

/** @param {string} id */
export const lobbyLink = (id) => `#/lobbies/${encodeURIComponent(id)}`;

/** @param {string} name */
export const playerLink = (name) => `#/players/${encodeURIComponent(name)}`;

/**
 * @param {string} bot
 * @param {Query} [query]
 */
export const submissionsLink = (bot, query = {}) =>
  `${playerLink(bot)}/submissions${queryString(query)}`;

/**
 * @param {string} id
 * @param {Query} [query]
 */
export const tournamentLink = (id, query = {}) =>
  `${TOURNAMENTS}/${encodeURIComponent(id)}${queryString(query)}`;

/** @param {[game: string, player?: string]} parts */
export const ladderLink = (...parts) =>
  [LADDERS, ...parts.map((part) => encodeURIComponent(String(part)))].join("/");

/** The server's address as this browser knows it, for commands and links that are handed out. */
export const siteAddress = () => new URL(".", document.baseURI).href.replace(/\/$/, "");

/** @param {string} link */
export const absolute = (link) => new URL(link, location.href).href;

/**
 * Goes to a lobby, or to its match if that has begun.
 * @param {Lobby} lobby
 */
export const enter = ({ id, match }) => location.assign(match ? matchLink(match) : lobbyLink(id));

/**
 * Puts a page's state in the address without a new entry in the history.
 * @param {string} link
 */
export function remember(link) {
  if (location.hash !== link) history.replaceState(null, "", link);
}

// Formats names, results, numbers and times, on every page alike.

import { el } from "./dom.js";
import { playerLink } from "./routes.js";

/** @import { Lobby, Match, Viewer } from "./types.js" */

export const STATUSES = { live: "Live", finished: "Finished", aborted: "Aborted" };
export const HOUSE = "house:";
/** Before a bot's name in a new lobby, it asks for the bot's active submission. */
export const UPLOADED = "uploaded:";

/** @type {Record<string, string>} */
const REASONS = {
  resigned: "by resignation",
  timeout: "on time",
  aborted: "a fault of the server or the engine",
};

/** @param {Match} match */
export const statusBadge = ({ status }) =>
  el("span", { class: `badge ${status}` }, STATUSES[status]);

/** @param {string} player */
export const playerName = (player) =>
  player.startsWith(HOUSE) ? `${spelledOut(player.slice(HOUSE.length))} bot` : player;

/**
 * A name that leads to its player's page. House bots have none.
 * @param {string} player
 */
export const playerAnchor = (player, text = playerName(player)) =>
  player.startsWith(HOUSE) ? el("span", {}, text) : el("a", { href: playerLink(player) }, text);

/** @typedef {Pick<Match, "players"> & Partial<Pick<Match, "submissions" | "tournament">>} Seating */

/**
 * Each seat's player: in a tournament by its entrant's name, and an uploaded bot with its
 * submission's number.
 * @param {Seating} match
 */
const seatedPlayers = ({ players, submissions, tournament }) =>
  players.map((player, seat) => {
    const name = tournament?.entrants[seat] ?? player;
    return submissions?.[seat] ? `${name} #${submissions[seat]}` : name;
  });

/**
 * One house bot may hold several seats, which are then numbered.
 * @param {Seating} match
 */
export function seatNames(match) {
  const names = seatedPlayers(match).map(playerName);
  return names.map((name, seat) => {
    const namesakes = [...names.keys()].filter((other) => names[other] === name);
    return namesakes.length === 1 ? name : `${name} #${namesakes.indexOf(seat) + 1}`;
  });
}

/**
 * @param {Match} match
 * @param {Viewer} viewer
 */
export function viewerName(match, viewer) {
  if (viewer === "full") return "Everything";
  return viewer === "public" ? "Public" : seatNames(match)[viewer];
}

/**
 * @param {string[]} names
 * @param {number} max
 */
export function some(names, max) {
  if (names.length <= max) return new Intl.ListFormat("en-GB").format(names);
  return `${names.slice(0, max - 1).join(", ")} and ${names.length - max + 1} others`;
}

/**
 * The names of those whom the match may be waiting for. Of several who act at once, nobody is
 * told which have answered.
 * @param {Match} match
 * @param {number[]} seats
 */
export function awaited(match, seats) {
  // House bots answer at once.
  const slow = seats.filter((seat) => !match.players[seat].startsWith(HOUSE));
  const names = seatNames(match);
  return (slow.length > 0 ? slow : seats).map((seat) => names[seat]);
}

/** @param {Match} match */
export function lineup(match) {
  if (match.players.length === 2) return seatNames(match).join(" vs ");
  const names = grouped(seatedPlayers(match));
  return some(names, names.length > 3 ? 2 : 3);
}

/**
 * Names, with a house bot's several seats counted as one entry: "3 Greedy bots".
 * @param {string[]} players
 */
const grouped = (players) =>
  [...new Set(players)].map((player) => {
    const seats = players.filter((other) => other === player).length;
    return seats > 1 ? counted(seats, playerName(player)) : playerName(player);
  });

/**
 * @param {Match} match
 * @returns {{ verdict: string, detail: string } | null}
 */
export function outcome(match) {
  if (!match.result) return null;
  const { ranks, scores, sides, reason } = match.result;
  const how = reason === "played_out" ? "" : (REASONS[reason] ?? reason);
  if (!ranks || !scores || !sides) return { verdict: "No result", detail: how };
  // A cooperative game has nobody to beat.
  if (sides.length > 1 && new Set(sides).size === 1) {
    return { verdict: `Scored ${number(scores[0])} together`, detail: how };
  }
  const first = [...ranks.keys()].filter((seat) => ranks[seat] === 1);
  const winners = first.map((seat) => seatedPlayers(match)[seat]);
  const names = first.length === 1 ? seatNames(match)[first[0]] : some(grouped(winners), 2);
  const detail = how || (scores.length === 2 ? scores.map(number).join("\u00a0:\u00a0") : "");
  if (first.length === 0) return { verdict: "No winner", detail };
  if (first.every((seat) => sides[seat] === sides[first[0]])) {
    return { verdict: `${names} won`, detail };
  }
  return { verdict: first.length === ranks.length ? "Draw" : `${names} tied`, detail };
}

/**
 * Who has left a rematch's lobby, as a sentence. Empty if nobody has.
 * @param {string[]} players Of the match before it.
 * @param {Lobby} lobby
 */
export function declinedText(players, { seats }) {
  const gone = players.filter((name) => !seats.includes(name));
  return gone.length > 0 ? `${some(gone, 3)} declined the rematch.` : "";
}

/**
 * Turns an identifier such as `unit_move_cost` into words.
 * @param {string} name
 */
export const spelledOut = (name) => sentence(name.replaceAll("_", " "));

/**
 * The server's messages begin in lower case.
 * @param {string} text
 */
export const sentence = (text) => text.replace(/^./, (letter) => letter.toUpperCase());

/** @param {number} value */
export const number = (value) => String(Number(value.toFixed(4))).replace("-", "−");

/** @param {number} value */
export const tenths = (value) => value.toFixed(1).replace("-", "−");

/** @param {string} version One that a bot declared, or a submission's: "#3". */
export const versionText = (version) => (version.startsWith("#") ? version : `v${version}`);

/** @param {number} value */
export const signed = (value) => (value > 0 ? `+${number(value)}` : number(value));

/**
 * @param {number} count
 * @param {string} one
 */
export const counted = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;

/** @param {number} ms */
export function duration(ms) {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 120_000) return `${Number((ms / 1000).toFixed(1))} s`;
  if (ms < 7_200_000) return `${Number((ms / 60_000).toFixed(1))} min`;
  return `${Number((ms / 3_600_000).toFixed(1))} h`;
}

/**
 * An option's title, unless that is only its name in capitals.
 * @param {string} name
 * @param {Record<string, any>} schema
 */
export function optionLabel(name, schema) {
  const [title, plain] = [schema.properties?.[name]?.title ?? "", spelledOut(name)];
  return title && title.toLowerCase() !== plain.toLowerCase() ? String(title) : plain;
}

/**
 * A game's options as terms and values. One too large to read, such as a map, goes by its name.
 * @param {Record<string, any>} config
 * @param {Record<string, any>} schema
 * @returns {[string, string][]}
 */
export function optionEntries(config, schema) {
  return Object.entries(config).flatMap(([name, given]) => {
    const value = typeof given === "object" ? (given?.title ?? given?.name) : given;
    if (value === undefined || typeof value === "object") return [];
    return [[optionLabel(name, schema), optionValue(value, schema.properties?.[name] ?? {})]];
  });
}

/**
 * @param {any} value
 * @param {Record<string, any>} property
 */
function optionValue(value, property) {
  if (property["x-seat"]) return property["x-seat"][value] ?? `Seat ${value + 1}`;
  /** @type {[number, string][] | undefined} */
  const bits = property["x-bits"];
  if (bits) return bits.flatMap(([bit, text]) => (value & bit ? text : [])).join("; ") || "None";
  return typeof value === "boolean" ? yesOrNo(value) : sentence(String(value));
}

/** @param {boolean} value */
export const yesOrNo = (value) => (value ? "Yes" : "No");

/** @param {string} iso */
export const dateAndTime = (iso) =>
  new Date(iso).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {string} iso */
export function timeAgo(iso) {
  const minutes = Math.floor((Date.now() - Date.parse(iso)) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)} h ago`;
  return new Date(iso).toLocaleDateString(undefined, { dateStyle: "medium" });
}

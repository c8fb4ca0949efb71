// The shape of a view, and what is read from it in more than one place.

/**
 * @typedef {{ id: number, cards: string, type: string, name: string }} Combination
 * @typedef {Combination & { turn: number, seat: number }} Move
 */

/**
 * Cards are letters, weakest first. Lists of four are by seat.
 * @typedef {object} View
 * @property {"bidding" | "play" | "over"} phase
 * @property {number | null} seat
 * @property {string | null} hand
 * @property {(string | null)[]} hands
 * @property {string | null} unseen
 * @property {string | null} bottom
 * @property {number | null} to_act
 * @property {number | null} landlord
 * @property {number[]} sizes
 * @property {Move | null} to_beat
 * @property {(Move | null)[]} last
 * @property {string[]} history
 * @property {number} latest_lead
 * @property {number} deal
 * @property {{ deal: number, seat: number, bid: number }[]} bids
 * @property {(number | null)[]} bombs_left
 * @property {number} stake
 * @property {number} unit
 * @property {"landlord" | "farmers" | null} winner
 * @property {number[] | null} scores
 */

export const SEATS = 4;

/** @param {View} view */
export const newestMove = ({ last, history }) =>
  last.find((move) => move?.turn === history.length - 1) ?? null;

/** @param {Combination} move */
export const isBomb = ({ type }) => type === "bomb" || type === "rocket";

/**
 * All seats in playing order.
 * @param {number} first
 */
export const seatsFrom = (first) => Array.from({ length: SEATS }, (_, n) => (first + n) % SEATS);

/** @param {number} bid */
export const bidName = (bid) => (bid ? `Bid ${bid}` : "Pass");

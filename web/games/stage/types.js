// Stage's cards and views, as docs/games/stage.md describes them.

/** @typedef {Record<string, number>} Hearts By colour. */

/**
 * @typedef {object} Card
 * @property {number} id
 * @property {string} code
 * @property {string} name
 * @property {"member" | "live"} type
 * @property {number} group
 * @property {string | null} cheer
 * @property {number} [cost]
 * @property {number} [blades]
 * @property {Hearts} [hearts]
 * @property {{ on_play?: string, on_activate?: string }} [text]
 * @property {number} [score]
 * @property {Hearts} [needs]
 */

/**
 * @typedef {object} CardSet
 * @property {string} name
 * @property {number} max_copies
 * @property {Card[]} cards
 * @property {Record<string, Record<string, number>>} decks
 */

/** @typedef {{ card: number, bonus_blades: number, tapped: boolean, played: boolean }} Member */

/**
 * The optional zones are there for a viewer who may see them.
 * @typedef {object} Side
 * @property {number} points
 * @property {number} energy
 * @property {number} unspent
 * @property {number} boost
 * @property {Hearts} bonus_hearts
 * @property {number} hand_size
 * @property {number} deck_size
 * @property {number} lives_size
 * @property {(Member | null)[]} stage
 * @property {number[]} trash
 * @property {number[]} [hand]
 * @property {number[]} [lives]
 * @property {number[]} [deck_list]
 * @property {number[]} [deck]
 */

/** @typedef {{ type: string, seat: number } & Record<string, any>} GameEvent */

/**
 * @typedef {object} View
 * @property {number} round
 * @property {number} leader
 * @property {number | null} to_act
 * @property {Side[]} seats
 * @property {GameEvent[]} events
 */

/**
 * The Advisor's answer to "ids". `play` and `set_live` are by position in the hand.
 * @typedef {{ pass: number, play: number[][], activate: number[], set_live: number[] }} Ids
 */

/**
 * The Advisor's answer to "outlook".
 * @typedef {object} Advice
 * @property {{ refusals: (string | null)[], prices?: number[], missing_in_order?: number }[]} hand
 * @property {{ missing_in_order: number }[]} lives
 * @property {(string | null)[]} activations
 */

/**
 * What stays the same throughout a match.
 * @typedef {{ cards: Record<number, Card>, names: string[] }} MatchInfo
 */

export {};

// The shapes that the API gives, and the interface of a game's script.

/** @typedef {number | "public" | "full"} Viewer */

/**
 * An aborted match has no lists.
 * @typedef {object} Result
 * @property {number[] | null} ranks
 * @property {number[] | null} scores
 * @property {number[] | null} sides
 * @property {(string | null)[] | null} forfeits
 * @property {string} reason
 */

/**
 * @typedef {object} Match
 * @property {string} id
 * @property {string} game
 * @property {number} rules_version
 * @property {string[]} players
 * @property {"live" | "finished" | "aborted"} status
 * @property {Result | null} result
 * @property {Record<string, unknown>} config
 * @property {boolean} rated
 * @property {string} seed_hash
 * @property {boolean} seed_chosen
 * @property {string | null} seed
 * @property {Viewer[]} viewers
 * @property {string} created_at
 * @property {string | null} ended_at
 */

/**
 * @typedef {object} GameFacts
 * @property {string} name
 * @property {string} title
 * @property {{ default: number }} seats
 * @property {string[]} house_bots
 */

/**
 * `step` lines up different viewers' frames. The socket never gives it.
 * @typedef {{ frame: number, view: unknown, step?: number | null }} Frame
 */

/**
 * One moment of a match, from one viewpoint.
 * @template [View=unknown]
 * @typedef {object} Scene
 * @property {Viewer} viewer
 * @property {View} view
 * @property {number} frame
 * @property {(frame: number) => View | undefined} earlier This viewer's views before `frame`.
 */

/**
 * What a game's script is given when it is mounted.
 * @typedef {object} Table
 * @property {HTMLElement} root The element to fill.
 * @property {Match} match
 * @property {AbortSignal} signal Aborts when the page is left.
 */

/**
 * The default export of `games/NAME.js`.
 * @template [View=unknown]
 * @typedef {object} GameScript
 * @property {string} title
 * @property {number} framesPerSecond The pace of playback at 1×.
 * @property {(view: View) => string} [caption] Names a moment, beside the seek bar.
 * @property {(table: Table) => (scene: Scene<View>) => void} mount Returns the function that draws.
 */

export {};

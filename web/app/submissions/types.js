// What the routes about uploads and runners answer with, as far as the pages use it.

/** @import { HandIn, Rating, Summary } from "../contests/types.js" */
/** @import { GameFacts, Result } from "../types.js" */

/**
 * @typedef {object} Environment
 * @property {Record<string, string>} languages
 * @property {Record<string, string>} libraries
 * @property {Record<string, number>} limits
 */

/**
 * @typedef {object} Uploads
 * @property {"everyone" | "entrants" | "nobody"} who
 * @property {number | null} ladder_pace
 * @property {string} notes
 * @property {boolean} enabled
 * @property {boolean} connected
 * @property {string[] | null} allowed
 * @property {number} upload_mb
 * @property {number} uploads_per_day
 * @property {number} storage_mb
 * @property {number} log_days
 * @property {Environment | null} environment
 */

/**
 * @typedef {object} Submission
 * @property {number} number
 * @property {string} game
 * @property {string} filename
 * @property {string} class_name
 * @property {string} note
 * @property {string | null} tournament
 * @property {"storing" | "queued" | "checking" | "passed" | "failed"} status
 * @property {string} hash
 * @property {number} size
 * @property {boolean} has_file
 * @property {string | null} submitted_by
 * @property {string} submitted_at
 * @property {string | null} check_match
 * @property {string} message
 * @property {boolean} active
 * @property {Rating | null} rating
 */

/** @typedef {{ game: string, active: number | null, ladder: boolean, open: boolean, setup: unknown }} UploadedBot */

/**
 * A bot's place in a tournament with hand-ins. `deadline` includes its extension.
 * @typedef {Pick<Summary, "id" | "name" | "game" | "status" | "deadline"> & { entrant: string,
 *   extended: boolean, withdrawn: boolean, has_setup: boolean, hand_in: HandIn | null }} Entry
 */

/**
 * @typedef {object} SubmissionPage
 * @property {Submission[]} submissions
 * @property {number | null} next
 * @property {UploadedBot[]} games
 * @property {Entry[]} tournaments
 * @property {{ uploads_today: number, stored_bytes: number }} usage
 * @property {string | null} refusal
 */

/** @typedef {"check" | "tournament" | "friendly" | "ladder"} Purpose */

/**
 * @typedef {object} UploadedSeat
 * @property {number} seat
 * @property {string} bot
 * @property {number} submission
 * @property {Purpose} purpose
 * @property {string | null} verdict
 * @property {string | null} detail
 */

/** @typedef {{ complete: boolean, seats: (UploadedSeat & { log: string | null })[] }} MatchLogs */

/** @typedef {UploadedSeat & { match_id: string, game: string, players: string[], result: Result | null, ended_at: string | null }} PlayedMatch */

/**
 * What each part of a bot's submissions page is given.
 * @typedef {object} BotContext
 * @property {string} bot
 * @property {string} path The bot's, in the API.
 * @property {GameFacts[]} games
 * @property {AbortSignal} signal
 * @property {() => Promise<void>} refresh Draws the page again.
 */

export {};

// What the routes under /tournaments and /ladders answer with, as far as the pages use it.

/**
 * @typedef {object} Summary
 * @property {string} id
 * @property {string} name
 * @property {string} game
 * @property {"round_robin" | "swiss" | "knockout" | "tables"} format
 * @property {"scheduled" | "running" | "paused" | "finished" | "cancelled"} status
 * @property {number} revision
 * @property {string} start
 * @property {string | null} deadline
 * @property {string} created_at
 * @property {string | null} ended_at
 * @property {number} entered
 * @property {number} paired
 * @property {number} decided
 * @property {number} playing
 */

/**
 * @typedef {object} Details
 * @property {Record<string, any>} terms
 * @property {string} rules
 * @property {Record<string, string>} ranking
 * @property {string | null} check_in_opens
 * @property {number} round
 * @property {number | null} rounds
 * @property {number[]} held
 * @property {Entrant[]} entrants
 * @property {Record<string, string>} group_ranking
 * @property {number} stage
 * @property {string | null} entries_closed
 * @property {Correction[]} corrections
 */

/**
 * @typedef {object} Correction
 * @property {"void" | "replay" | "disqualify"} action
 * @property {string} reason
 * @property {string} at
 * @property {string[]} entrants
 * @property {number | null} pairing
 * @property {string | null} match
 */

/** @typedef {Summary & Details} Tournament */

/**
 * @typedef {object} Entrant
 * @property {string} name
 * @property {string} player
 * @property {"bot" | "uploaded" | "local" | "person" | "house"} kind
 * @property {boolean} checked_in
 * @property {{ match: string, status: string, message: string } | null} check
 * @property {boolean} withdrawn
 * @property {number | null} seed
 * @property {string | null} problem
 * @property {boolean} baseline
 * @property {boolean} joining
 * @property {boolean} disqualified
 * @property {boolean} takes_part
 * @property {HandIn | null} hand_in
 * @property {string | null} extension Only its authors and the organizer are told.
 */

/**
 * @typedef {object} HandIn
 * @property {number | null} number
 * @property {string | null} hash
 * @property {string | null} submitted_at
 * @property {string | null} problem
 * @property {boolean} pending
 * @property {boolean} frozen
 */

/**
 * @typedef {object} Admission
 * @property {string} name
 * @property {string} kind
 * @property {string | null} token
 * @property {string | null} password
 * @property {import("../handouts.js").Member[]} [members]
 */

/**
 * @typedef {object} Pairing
 * @property {number} number
 * @property {number} round
 * @property {string[]} seats
 * @property {string} status
 * @property {string | null} match
 * @property {number[] | null} points
 * @property {number[] | null} sides
 * @property {(string | null)[]} causes
 * @property {number} stage
 * @property {string | null} reason
 * @property {boolean} superseded
 */

/**
 * The query of the route for pairings.
 * @typedef {object} Selection
 * @property {string[]} [entrant]
 * @property {string[]} [opponent]
 * @property {number} [stage]
 * @property {string} [order]
 * @property {number} [since]
 * @property {number} [offset]
 * @property {number} [limit]
 */

/** @typedef {{ wins: number, draws: number, losses: number, beats: boolean }} AgainstBaseline */

/** @typedef {{ elo: number, low: number, high: number, best_rank: number, worst_rank: number }} Strength */

/**
 * @typedef {object} Row
 * @property {number} rank
 * @property {string} name
 * @property {number} seed
 * @property {boolean} withdrawn
 * @property {string[]} versions
 * @property {number} points
 * @property {Record<string, number>} terms
 * @property {string | null} decided_by
 * @property {number} wins
 * @property {number} draws
 * @property {number} losses
 * @property {number} byes
 * @property {Record<string, number>} causes
 * @property {Strength | null} strength
 * @property {string | null} left_out Why it took no part.
 * @property {boolean} disqualified
 * @property {string | null} reached
 * @property {Record<string, AgainstBaseline>} baselines
 */

/**
 * @typedef {object} Matchup
 * @property {(string | null)[]} entrants
 * @property {number[]} points
 * @property {number[]} pairings
 * @property {string} round_name
 * @property {(number | null)[]} seeds
 * @property {number} best_of
 * @property {number[]} extra
 * @property {string | null} explanation
 * @property {string | null} winner
 * @property {string | null} decided_by
 */

/**
 * @typedef {object} Standings
 * @property {number} revision
 * @property {string[]} ranking
 * @property {Row[]} standings
 * @property {Matchup[][] | null} bracket
 * @property {Row[][]} groups
 * @property {string[]} group_ranking
 * @property {string[]} baselines
 */

/** @typedef {Pick<TabContext, "tournament" | "table" | "query">} Shown */

/**
 * What each tab of a tournament's page draws from.
 * @typedef {object} TabContext
 * @property {Tournament} tournament
 * @property {import("../types.js").GameFacts} game
 * @property {Standings} table
 * @property {Pairing[]} pairings Those that the tab asked for.
 * @property {number} total Of those, on all pages.
 * @property {URLSearchParams} query
 * @property {string[]} ownBots Those that the reader is an author of.
 * @property {() => Promise<void>} refresh
 * @property {(...route: string[]) => Promise<void>} command Posts it, and draws the page again.
 */

/**
 * @typedef {object} Rating
 * @property {string} player
 * @property {string} version
 * @property {number} rating
 * @property {number} mu
 * @property {number} sigma
 * @property {boolean} provisional
 * @property {number} matches
 * @property {number} wins
 * @property {number} draws
 * @property {number} losses
 * @property {number[]} recent
 * @property {string} last_played
 */

/**
 * @typedef {object} Change
 * @property {string} match
 * @property {string} at
 * @property {string} version
 * @property {string} verdict
 * @property {number} rating
 * @property {number} change
 * @property {number} mu
 * @property {number} sigma
 */

export {};

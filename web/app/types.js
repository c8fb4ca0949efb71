// The interface of a game's script, and the shapes that the API gives.

/** @import { Places } from "./notes/types.js" */

/**
 * The default export of `games/NAME.js`.
 * @template [View=unknown]
 * @typedef {object} GameScript
 * @property {string[]} rules A few short points, shown beside the board.
 * @property {(table: Table) => (scene: Scene<View>) => void} mount Returns the function that draws.
 * @property {(view: View) => number} holdMs How long a view stays, at 1×, before the next is shown.
 * @property {(view: View) => string} [caption] Names a moment, beside the seek bar.
 * @property {(view: View, before: View | undefined, match: Match) => number[] | null} [scores] One
 *   for each seat, for the graph.
 * @property {string} [scoreName] The graph's heading, such as "Cards left".
 * @property {(view: View) => number[]} [toAct] The seats that are to act, where the view tells.
 * @property {(root: HTMLElement, view: View, seat: number, match: Match) => Places | null} [places]
 *   Where the marks of that seat's bot go, in the scene that has just been drawn.
 * @property {string} [afterTimeout] Ends the sentence "Your time ran out, so …".
 * @property {boolean} [deduces] It draws what the game's `Deductions` work out for a seat.
 * @property {boolean} [rapid] People click through its turns on purpose, so a new turn takes even
 *   the second half of a double click, or a key that is held down.
 * @property {(desk: SetupDesk) => () => unknown} [setup] Mounts an editor for what a seat brings.
 *   Returns the function that reads it, which may be async, and may throw an Error to show.
 * @property {string[]} [setupNeeds] The options that the editor depends on; by default all. It is
 *   mounted afresh when one of them changes.
 * @property {string} [setupName] Such as "deck". With it, the editor gets a page of its own.
 */

/**
 * What a game's script is given when it is mounted.
 * @typedef {object} Table
 * @property {HTMLElement} root The board's place: the wide column.
 * @property {HTMLElement} side For `section.card`s in the narrow column, which follows on a phone.
 * @property {Match} match As it was when the page opened.
 * @property {string[]} names What to call each seat. No two are equal.
 * @property {AbortSignal} signal Aborts when the page is left.
 * @property {(action: unknown) => Promise<boolean>} act Answers the scene's turn; null plays the
 *   default. False if it was refused, or there was no turn. The page shows the reason.
 * @property {(question: unknown) => Promise<any>} ask Asks the game's Advisor during a turn. Rejects
 *   with a Refusal if it has no answer. Never settles if the turn passes first.
 * @property {(question: "turn" | { read: string }) => Promise<any>} askText As `ask`, of the game's
 *   Text. "turn" gives `{view, labels, help}`, and `{read}` the `{action}` that was typed.
 * @property {(text: string) => void} prompt What to do now, shown under "Your turn" for this turn.
 * @property {(text: string) => void} refuse Shows why a choice cannot be made, as a refusal is shown.
 */

/**
 * One moment of a match, from one viewpoint. The same frame is drawn again when its `turn` opens or
 * closes, so drawing must not depend on what was drawn before.
 * @template [View=unknown]
 * @typedef {object} Scene
 * @property {Viewer} viewer
 * @property {View} view
 * @property {number} frame
 * @property {(frame: number) => View | undefined} earlier This viewer's views before `frame`.
 * @property {any} deduced For a script that `deduces`: what this seat has worked out by this frame.
 *   Undefined until it has come, when the frame is drawn again. Null if there is none.
 * @property {Turn | null} turn Set only while the person may act on this very view.
 * @property {unknown} sent The action with which this page has answered this view, if any.
 * @property {string | null} fullOpens When this visitor may see everything, such as "when the match
 *   ends". Null if they may now.
 * @property {boolean} playing The viewer is the person's own seat, in a match that goes on. The
 *   keyboard is then the script's alone.
 * @property {boolean} advanced This frame has just replaced the one before it: animate its events.
 * @property {number} speed Divide the length of an animation by this, to fit it within `holdMs`.
 * @property {Result | null} result Set on the last frame of a match that is over.
 */

/**
 * A turn that is refused opens again with the same `number`.
 * @typedef {{ number: number, legal: number[] | null }} Turn
 */

/**
 * @typedef {object} SetupDesk
 * @property {HTMLElement} root The element to fill. It lies in a form: give buttons `type="button"`.
 * @property {Record<string, any>} config The lobby's public options, also before it is made.
 * @property {AbortSignal} signal
 * @property {Record<string, any>} memory Outlasts the editor, for the one mounted in its place. JSON data.
 * @property {unknown} brought What the seat has brought already, to start with. Else null.
 * @property {boolean} alone The editor is on its own page, where no seat is being taken.
 * @property {SavedSetups} saved The person's own, in this game.
 * @property {(setup: unknown, config?: object) => Promise<Review>} review Has the server read a setup.
 */

/** @typedef {{ name: string, setup: unknown }} SavedSetup */

/**
 * `save` and `remove` give false if the person, on being asked, would rather not.
 * @typedef {object} SavedSetups
 * @property {() => Promise<SavedSetup[]>} list The latest first.
 * @property {(name: string, setup: unknown, replaces?: string) => Promise<SavedSetup | false>} save
 *   Asks before it overwrites any but the one that it `replaces`.
 * @property {(name: string) => Promise<boolean>} remove
 */

/** @typedef {{ setup: any, faults: string[], unread: string[] }} Review */

/** @typedef {number | "public" | "full"} Viewer */

/**
 * An aborted match has no lists.
 * @typedef {object} Result
 * @property {number[] | null} ranks
 * @property {number[] | null} scores
 * @property {number[] | null} sides
 * @property {(string | null)[] | null} forfeits
 * @property {string} reason
 * @property {number[][]} [games] In a series: for each match, the players' scores.
 */

/** @typedef {{ move_ms: number, bank_ms: number, first_move_ms: number }} Clock */

/**
 * @typedef {object} Match
 * @property {string} id
 * @property {string} game
 * @property {number} rules_version
 * @property {string[]} players
 * @property {(number | null)[] | null} submissions By seat, if any has an uploaded bot.
 * @property {"live" | "finished" | "aborted"} status
 * @property {Result | null} result
 * @property {number} [games] Set for a series.
 * @property {Record<string, any>} config
 * @property {boolean} rated
 * @property {string | null} not_counted
 * @property {string} seed_hash
 * @property {boolean} seed_chosen
 * @property {string | null} seed
 * @property {Viewer[]} viewers
 * @property {"tournament" | "setups" | null} sealed
 * @property {string | null} abort_reason
 * @property {string} created_at
 * @property {string | null} ended_at
 * @property {MatchPlace | null} tournament
 */

/**
 * @typedef {object} MatchPlace
 * @property {string} id
 * @property {string} name
 * @property {string} round_name
 * @property {(string | null)[]} entrants
 * @property {boolean} voided
 * @property {string | null} reason
 */

/**
 * @typedef {object} Lobby
 * @property {string} id
 * @property {string} game
 * @property {"open" | "started" | "closed"} status
 * @property {(string | null)[]} seats
 * @property {number[]} reserved
 * @property {number[]} uploaded The seats of uploaded bots, which are reserved until the start.
 * @property {boolean} awaits_runner
 * @property {number} [games] Set for a series, which only bots can play.
 * @property {Record<string, any>} config
 * @property {Clock} clock
 * @property {Clock} people_clock
 * @property {boolean} rated
 * @property {boolean} seed_chosen
 * @property {boolean} hidden_config_set
 * @property {boolean} open_view
 * @property {string | null} creator
 * @property {string | null} match
 * @property {string | null} rematch_of
 * @property {string} created_at
 */

/** @typedef {{ min: number, max: number, default: number }} SeatRange */

/**
 * @typedef {object} GameFacts
 * @property {string} name
 * @property {string} title
 * @property {string} summary
 * @property {SeatRange} seats
 * @property {boolean} cooperative
 * @property {string[]} house_bots
 * @property {string} default_house_bot
 * @property {Record<string, any>} config_schema
 * @property {boolean} warming_up
 * @property {boolean} has_script
 * @property {boolean} has_styles
 * @property {boolean} has_picture
 * @property {boolean} has_text
 * @property {boolean} has_manual
 * @property {boolean} takes_setup
 * @property {string[]} downloads
 */

/**
 * @typedef {object} Session
 * @property {{ name: string, kind: "guest" | "account" | "bot" } | null} player
 * @property {"open" | "invite" | "closed"} registration
 */

/**
 * `step` lines up different viewers' frames. The socket never gives it.
 * @typedef {{ frame: number, view: unknown, step?: number | null, text?: string | null,
 *   deduced?: unknown }} Frame
 */

/** @typedef {{ step: number, seat: number, ms: number, by: string, label: string | null }} Move */

export {};

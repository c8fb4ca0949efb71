// A bot's notes, and what a game's script says of its board so that they can be drawn on it.

/** @typedef {[number, number]} Cell A tile or a hex. */

/**
 * @typedef {object} Mark It has exactly one of the first four.
 * @property {Cell} [tile]
 * @property {Cell} [hex]
 * @property {string} [unit]
 * @property {string} [card]
 * @property {string} [colour]
 * @property {string} [label]
 * @property {Cell} [to]
 */

/** @typedef {{ name: string, values: (number | null)[][], origin: Cell }} Heat */

/**
 * @typedef {object} TurnNotes
 * @property {number} turn
 * @property {number} frame Among its seat's own.
 * @property {number | null} step Null while the match is sealed.
 * @property {string} [text]
 * @property {string} [printed]
 * @property {Record<string, number>} [plots]
 * @property {Mark[]} [marks]
 * @property {Heat[]} [heat]
 * @property {boolean} [cut]
 */

/** @typedef {{ seat: number, turns: TurnNotes[] }} SeatNotes */

/**
 * A board of cells, in the coordinates of its two layers.
 * @typedef {object} Grid
 * @property {SVGElement} under An empty layer, between the ground and the units.
 * @property {SVGElement} over An empty layer above everything.
 * @property {number} size A cell's width.
 * @property {(cell: Cell) => boolean} has
 * @property {(cell: Cell) => number[]} centre
 * @property {(cell: Cell) => string} outline A closed path.
 * @property {(x: number, y: number) => Cell} cellAt
 */

/**
 * Where one seat's marks go, in the scene that has just been drawn.
 * @typedef {object} Places
 * @property {Grid} [grid]
 * @property {(id: string) => Cell | null | undefined} [unit] Where it stands, if that is shown.
 * @property {(id: string) => Element[]} [cards]
 */

export {};

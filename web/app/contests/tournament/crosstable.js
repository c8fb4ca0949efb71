import { el } from "../../dom.js";
import { tournamentLink } from "../../routes.js";
import { playerName } from "../../wording.js";
import { entrantAnchor, pager, pointsText, resultMark, scrollCard } from "../parts.js";

/** @import { Pairing, Row, Selection, Shown, TabContext, Tournament } from "../types.js" */

/** A larger table is shown a part at a time, of so many rows and, in a round robin, columns. */
const PART_SIZE = 40;

/**
 * @typedef {object} Part
 * @property {Row[]} all Of its group.
 * @property {number} group Counted from 0.
 * @property {number} row The first.
 * @property {number} column The first.
 */

/**
 * Every group whole, or else the part that the address asks for.
 * @param {Shown} shown
 * @returns {{ parts: Part[], groups: number, isPaged: boolean }}
 */
function layout({ table, query }) {
  const groups = table.groups.length > 0 ? table.groups : [table.standings];
  const whole = groups.map((all, group) => ({ all, group, row: 0, column: 0 }));
  if (groups.every(({ length }) => length <= PART_SIZE)) {
    return { parts: whole, groups: groups.length, isPaged: false };
  }
  const [group, row, column] = ["group", "row", "column"].map((name) =>
    Math.max(0, Math.trunc(Number(query.get(name))) || 0),
  );
  const part = whole[group] ?? whole[0];
  const [firstRow, firstColumn] = [row, column].map((at) => (at < part.all.length ? at : 0));
  const parts = [{ ...part, row: firstRow, column: firstColumn }];
  return { parts, groups: groups.length, isPaged: true };
}

/**
 * @param {Shown} shown
 * @returns {Selection}
 */
export function crosstablePairings(shown) {
  const { parts, isPaged } = layout(shown);
  if (!isPaged) return { stage: 1 };
  const [{ all, row, column }] = parts;
  const [entrant, opponent] = [row, column].map((first) =>
    all.slice(first, first + PART_SIZE).map(({ name }) => name),
  );
  const among = shown.tournament.format === "round_robin" ? opponent.sort() : [];
  return { stage: 1, entrant: entrant.sort(), opponent: among };
}

/** @param {TabContext} context */
export function crosstableTab(context) {
  const { tournament, pairings } = context;
  const { parts, groups, isPaged } = layout(context);
  const tables = parts.flatMap((part) => {
    const title = groups > 1 && `Group ${part.group + 1}`;
    const table = scrollCard(title || "Crosstable", grid(tournament, part, pairings));
    return [title && el("h2", {}, title), table];
  });
  const key =
    "Each result is that of the row's entrant, and leads to its replay. " +
    "● is under way, + and − are walkovers, and × is void.";
  return [...tables, isPaged && partLinks(tournament, parts[0], groups), el("small", {}, key)];
}

/**
 * A round robin has a column for each opponent. Elsewhere most would be empty, or a match would
 * be in several, so there is one for each round.
 * @param {Tournament} tournament
 * @param {Part} part
 * @param {Pairing[]} pairings
 */
function grid(tournament, { all, row, column }, pairings) {
  const byOpponent = tournament.format === "round_robin";
  const places = new Map(all.map(({ name }, at) => [name, at + 1]));
  const shown = all.slice(row, row + PART_SIZE);
  const rounds = tournament.stage === 1 ? (tournament.rounds ?? 0) : (pairings.at(-1)?.round ?? 0);
  const first = byOpponent ? column + 1 : 1;
  const width = byOpponent ? Math.min(PART_SIZE, all.length - column) : rounds;
  const columns = Array.from({ length: width }, (_, at) => first + at);

  /** @type {Map<string, Pairing[][]>} */
  const cells = new Map(shown.map(({ name }) => [name, columns.map(() => [])]));
  for (const pairing of pairings) {
    for (const name of pairing.seats) {
      const at = byOpponent ? places.get(opponent(pairing, name)) : pairing.round;
      cells.get(name)?.[Number(at) - first]?.push(pairing);
    }
  }

  /**
   * @param {Pairing[]} matches
   * @param {string} name
   */
  function cell(matches, name) {
    if (matches[0]?.status === "bye") return el("small", {}, "bye");
    const against =
      tournament.format === "swiss" && matches.length > 0 && opponent(matches[0], name);
    const marks = matches.map((match) => resultMark(match, name));
    return [...marks, against && el("small", { class: "against" }, `v ${places.get(against)}`)];
  }

  const head = columns.map((number) => {
    const title = byOpponent ? playerName(all[number - 1].name) : undefined;
    return el("th", { scope: "col", title }, byOpponent ? number : `Round ${number}`);
  });
  const rows = shown.map(({ name, points }) =>
    el(
      "tr",
      {},
      el("th", { scope: "row" }, el("span", {}, places.get(name)), entrantAnchor(tournament, name)),
      el("td", { class: "total" }, pointsText(points)),
      cells.get(name)?.map((matches, at) => {
        const own = byOpponent && columns[at] === places.get(name);
        return el("td", { class: own ? "own" : undefined }, cell(matches, name));
      }),
    ),
  );
  const lead = ["Entrant", "Points"].map((text) => el("th", { scope: "col" }, text));
  return el(
    "table",
    { class: "crosstable" },
    el("thead", {}, el("tr", {}, lead, head)),
    el("tbody", {}, rows),
  );
}

/**
 * @param {Tournament} tournament
 * @param {Part} part
 * @param {number} groups
 */
function partLinks({ id, format }, { all, group, row, column }, groups) {
  const byOpponent = format === "round_robin";
  /** @type {[boolean, Record<string, number>, string][]} */
  const moves = [
    [row > 0, { row: Math.max(0, row - PART_SIZE) }, "Higher entrants"],
    [row + PART_SIZE < all.length, { row: row + PART_SIZE }, "Lower entrants"],
    [byOpponent && column > 0, { column: Math.max(0, column - PART_SIZE) }, "Higher opponents"],
    [
      byOpponent && column + PART_SIZE < all.length,
      { column: column + PART_SIZE },
      "Lower opponents",
    ],
    [groups > 1, { group: (group + 1) % groups, row: 0, column: 0 }, "Next group"],
  ];
  const here = { tab: "crosstable", group, row, column };
  return pager(
    moves.flatMap(([can, to, text]) => (can ? [[tournamentLink(id, { ...here, ...to }), text]] : [])),
  );
}

/**
 * @param {Pairing} pairing
 * @param {string} name
 */
const opponent = ({ seats }, name) => seats.find((other) => other !== name) ?? name;

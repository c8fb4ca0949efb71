import { el } from "../../dom.js";
import { playerName } from "../../wording.js";
import { entrantAnchor, pointsText, resultMark, scrollCard } from "../parts.js";

/** @import { Pairing, TabContext } from "../types.js" */

/**
 * A round robin has a column for each opponent. Elsewhere most would be empty, or a match would
 * be in several, so there is one for each round.
 * @param {TabContext} context
 */
export function crosstableTab({ tournament, table: { standings }, pairings }) {
  const byOpponent = tournament.format === "round_robin";
  const places = new Map(standings.map(({ name }, at) => [name, at + 1]));
  const width = byOpponent ? standings.length : (tournament.rounds ?? 0);
  const columns = Array.from({ length: width }, (_, at) => at + 1);

  /** @type {Map<string, Pairing[][]>} */
  const cells = new Map(standings.map(({ name }) => [name, columns.map(() => [])]));
  for (const pairing of pairings) {
    for (const name of pairing.seats) {
      const column = byOpponent ? places.get(opponent(pairing, name)) : pairing.round;
      cells.get(name)?.[Number(column) - 1]?.push(pairing);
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

  const head = columns.map((column) => {
    const title = byOpponent ? playerName(standings[column - 1].name) : undefined;
    return el("th", { scope: "col", title }, byOpponent ? column : `Round ${column}`);
  });
  const rows = standings.map(({ name, points }, at) =>
    el(
      "tr",
      {},
      el("th", { scope: "row" }, el("span", {}, at + 1), entrantAnchor(tournament, name)),
      el("td", { class: "total" }, pointsText(points)),
      cells.get(name)?.map((matches, column) => {
        const own = byOpponent && column === at;
        return el("td", { class: own ? "own" : undefined }, cell(matches, name));
      }),
    ),
  );
  const lead = ["Entrant", "Points"].map((text) => el("th", { scope: "col" }, text));
  const grid = el(
    "table",
    { class: "crosstable" },
    el("thead", {}, el("tr", {}, lead, head)),
    el("tbody", {}, rows),
  );
  const key =
    "Each result is that of the row's entrant, and leads to its replay. " +
    "● is under way, + and − are walkovers, and × was not played.";
  return [scrollCard("Crosstable", grid), el("small", {}, key)];
}

/**
 * @param {Pairing} pairing
 * @param {string} name
 */
const opponent = ({ seats }, name) => seats.find((other) => other !== name) ?? name;

import { el, svg } from "../dom.js";
import { counted, signed } from "../wording.js";
import { CAUSES, dataTable, entrantAnchor, pointsText, record, sheet, termName } from "./parts.js";

/** @import { Row, Scene, Strength } from "./types.js" */

/** @param {Scene} scene */
export function standingsTab({ contest, table: { standings } }) {
  const terms = Object.keys(contest.ranking);
  const ends = standings.flatMap(({ strength }) => (strength ? [strength.low, strength.high] : []));
  const reach = Math.max(1, ...ends.map(Math.abs));
  const anyNotes = standings.some(notes);
  const rows = standings.map((row) => [
    row.rank,
    [
      entrantAnchor(contest, row.name),
      row.versions.length > 0 && el("small", {}, ` v${row.versions.join(", v")}`),
    ],
    ...terms.map((term, at) => termCell(row, term, at > 0)),
    record(row),
    row.strength && [signed(row.strength.elo), el("small", {}, margin(row.strength))],
    row.strength && intervalBar(row.strength, reach),
    row.strength && rankRange(row.strength),
    ...(anyNotes ? [el("small", {}, notes(row))] : []),
  ]);
  /** @type {[string, string?][]} */
  const columns = [
    ["#", "rank"],
    ["Entrant", "name"],
  ];
  for (const term of terms)
    columns.push([termName(term), term === terms[0] ? "figure main" : "figure"]);
  columns.push(["W–D–L", "figure"], ["Elo", "figure"], ["95% interval"], ["Likely rank", "figure"]);
  if (anyNotes) columns.push(["Notes"]);
  const key =
    "A marked tie-break is the one that puts an entrant below the row above. Elo is measured " +
    "from the field's mean, using all played matches at once, and does not affect the order. " +
    "The likely rank holds the true one 95 times in 100.";
  return [sheet("Standings", dataTable(columns, rows)), el("small", {}, key)];
}

/**
 * @param {Row} row
 * @param {string} term
 * @param {boolean} isTieBreak
 */
function termCell(row, term, isTieBreak) {
  const text = pointsText(row.terms[term]);
  if (!isTieBreak || row.decided_by !== term) return text;
  return el("mark", { title: "This puts it below the row above" }, text);
}

/** @param {Row} row */
function notes({ causes, byes, withdrawn }) {
  const forfeits = Object.entries(causes).filter(([cause]) => cause !== "played_out");
  const lost = forfeits.map(([cause, count]) => `${count} ${CAUSES[cause]}`).join(", ");
  const all = [withdrawn && "Withdrawn", lost && `Lost: ${lost}`, byes && counted(byes, "bye")];
  return all.filter(Boolean).join(" · ");
}

/** @param {Strength} strength */
const margin = ({ low, high }) => ` ±${Math.round((high - low) / 2)}`;

/** @param {Strength} strength */
const rankRange = ({ best_rank: best, worst_rank: worst }) =>
  best < worst ? `${best}–${worst}` : best;

/**
 * @param {Strength} strength
 * @param {number} reach How far the scale runs to either side of the mean.
 */
function intervalBar({ elo, low, high }, reach) {
  /** @param {number} value */
  const x = (value) => `${(50 + (47 * value) / reach).toFixed(1)}%`;
  return svg(
    "svg",
    { class: "interval", role: "img", "aria-label": `${signed(low)} to ${signed(high)}` },
    svg("line", { class: "axis", x1: "50%", x2: "50%", y2: "100%" }),
    svg("line", { class: "span", x1: x(low), x2: x(high), y1: "50%", y2: "50%" }),
    svg("circle", { cx: x(elo), cy: "50%", r: 4 }),
  );
}

import { el, svg } from "../../dom.js";
import { counted, signed, versionText } from "../../wording.js";
import {
  CAUSES,
  dataTable,
  entrantAnchor,
  pointsText,
  record,
  scrollCard,
  criterionName,
} from "../parts.js";

/** @import { Row, TabContext, Strength } from "../types.js" */

/** @param {TabContext} context */
export function standingsTab({ tournament, table: { standings } }) {
  const criteria = Object.keys(tournament.ranking);
  const ends = standings.flatMap(({ strength }) => (strength ? [strength.low, strength.high] : []));
  const extent = Math.max(1, ...ends.map(Math.abs));
  const anyNotes = standings.some(notes);
  const rows = standings.map((row) => [
    row.rank,
    [
      entrantAnchor(tournament, row.name),
      row.versions.length > 0 && el("small", {}, ` ${row.versions.map(versionText).join(", ")}`),
    ],
    ...criteria.map((criterion, at) => criterionCell(row, criterion, at > 0)),
    record(row),
    row.strength && [signed(row.strength.elo), el("small", {}, margin(row.strength))],
    row.strength && intervalBar(row.strength, extent),
    row.strength && rankRange(row.strength),
    ...(anyNotes ? [el("small", {}, notes(row))] : []),
  ]);
  /** @type {[string, string?][]} */
  const columns = [
    ["#", "rank"],
    ["Entrant", "name"],
  ];
  for (const criterion of criteria)
    columns.push([criterionName(criterion), criterion === criteria[0] ? "figure main" : "figure"]);
  columns.push(["W–D–L", "figure"], ["Elo", "figure"], ["95% interval"], ["Likely rank", "figure"]);
  if (anyNotes)
    columns.push(["Notes", standings.some((row) => row.left_out) ? "prose" : undefined]);
  const key =
    "A marked tie-break is the one that puts an entrant below the row above. Elo is measured " +
    "from the field's mean, using all played matches at once, and does not affect the order. " +
    "The likely rank holds the true one 95 times in 100.";
  return [scrollCard("Standings", dataTable(columns, rows)), el("small", {}, key)];
}

/**
 * @param {Row} row
 * @param {string} criterion
 * @param {boolean} isTieBreak
 */
function criterionCell(row, criterion, isTieBreak) {
  const text = pointsText(row.terms[criterion]);
  if (!isTieBreak || row.decided_by !== criterion) return text;
  return el("mark", { title: "This puts it below the row above" }, text);
}

/** @param {Row} row */
function notes({ causes, byes, withdrawn, left_out }) {
  if (left_out) return `Took no part: ${left_out}`;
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
 * @param {number} extent How far the scale runs to either side of the mean.
 */
function intervalBar({ elo, low, high }, extent) {
  /** @param {number} value */
  const x = (value) => `${(50 + (47 * value) / extent).toFixed(1)}%`;
  return svg(
    "svg",
    { class: "interval", role: "img", "aria-label": `${signed(low)} to ${signed(high)}` },
    svg("line", { class: "axis", x1: "50%", x2: "50%", y2: "100%" }),
    svg("line", { class: "span", x1: x(low), x2: x(high), y1: "50%", y2: "50%" }),
    svg("circle", { cx: x(elo), cy: "50%", r: 4 }),
  );
}

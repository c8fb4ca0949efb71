import { el, svg } from "../../dom.js";
import { counted, playerName, signed, versionText } from "../../wording.js";
import {
  CAUSES,
  dataTable,
  entrantAnchor,
  pointsText,
  record,
  scrollCard,
  criterionName,
} from "../parts.js";

/** @import { AgainstBaseline, Row, TabContext, Tournament, Strength } from "../types.js" */

/** @param {TabContext} context */
export function standingsTab({ tournament, table }) {
  const { standings, groups, baselines } = table;
  /** @type {[string, Row[]][]} */
  const tables = groups.map((rows, at) => [groups.length > 1 ? `Group ${at + 1}` : "First stage", rows]);
  const hasOverall = groups.length === 0 || tournament.stage === 2 || tournament.ended_at;
  if (hasOverall) tables.unshift(["Standings", standings]);
  const key =
    "A marked tie-break is the one that puts an entrant below the row above. Elo is measured " +
    "from the field's mean, using all played matches at once, and does not affect the order. " +
    "The likely rank holds the true one 95 times in 100." +
    (groups.length > 0 ? " Wins, draws and losses are those of the first stage." : "") +
    (baselines.length > 0 ? " Matches against a baseline give no points." : "");
  const cards = tables.flatMap(([title, rows]) => [
    groups.length > 0 && el("h2", {}, title),
    scrollCard(title, standingsTable(tournament, rows, rows === standings ? table.ranking : table.group_ranking, baselines)),
  ]);
  return [...cards, el("small", {}, key)];
}

/**
 * @param {Tournament} tournament
 * @param {Row[]} standings
 * @param {string[]} criteria
 * @param {string[]} baselines
 */
function standingsTable(tournament, standings, criteria, baselines) {
  const ends = standings.flatMap(({ strength }) => (strength ? [strength.low, strength.high] : []));
  const extent = Math.max(1, ...ends.map(Math.abs));
  const anyNotes = standings.some(notes);
  const rows = standings.map((row) => [
    row.disqualified ? "–" : row.rank,
    [
      entrantAnchor(tournament, row.name),
      row.versions.length > 0 && el("small", {}, ` ${row.versions.map(versionText).join(", ")}`),
    ],
    ...criteria.map((criterion, at) => criterionCell(row, criterion, at > 0)),
    record(row),
    ...baselines.map((name) => againstBaseline(row.baselines[name])),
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
  columns.push(["W–D–L", "figure"]);
  for (const name of baselines) columns.push([`vs ${playerName(name)}`, "figure"]);
  columns.push(["Elo", "figure"], ["95% interval"], ["Likely rank", "figure"]);
  if (anyNotes)
    columns.push(["Notes", standings.some((row) => row.left_out) ? "prose" : undefined]);
  return dataTable(columns, rows);
}

/**
 * @param {Row} row
 * @param {string} criterion
 * @param {boolean} isTieBreak
 */
function criterionCell(row, criterion, isTieBreak) {
  if (criterion === "stage") return row.reached ?? "–";
  const value = row.terms[criterion];
  const text = criterion === "share" ? value.toFixed(2) : pointsText(value);
  if (!isTieBreak || row.decided_by !== criterion) return text;
  return el("mark", { title: "This puts it below the row above" }, text);
}

/** @param {Row} row */
function notes({ causes, byes, withdrawn, left_out, disqualified }) {
  if (disqualified) return "Disqualified";
  if (left_out) return `Took no part: ${left_out}`;
  const forfeits = Object.entries(causes).filter(([cause]) => cause !== "played_out");
  const lost = forfeits.map(([cause, count]) => `${count} ${CAUSES[cause]}`).join(", ");
  const all = [withdrawn && "Withdrawn", lost && `Lost: ${lost}`, byes && counted(byes, "bye")];
  return all.filter(Boolean).join(" · ");
}

/** @param {AgainstBaseline} against */
const againstBaseline = (against) => [record(against), against.beats && el("small", { class: "win" }, " beats it")];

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

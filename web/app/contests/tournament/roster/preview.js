// What was read from a roster and from which columns, with the means to read it otherwise.

import { field, menu } from "../../../controls.js";
import { el } from "../../../dom.js";
import { detailsText } from "../../../handouts.js";
import { sentence } from "../../../wording.js";
import { dataTable, scrollCard } from "../../parts.js";

/** @import { Details } from "../../../handouts.js" */

/**
 * @typedef {{ columns: Record<string, string>, header_row?: number }} Choices
 * @typedef {(choices: Choices) => unknown} Choose
 * @typedef {{ text: string, answers: { meaning: string, columns: Choices["columns"] }[] }} Question
 * @typedef {{ place: string, name: string, kind: string, bot: string, members: Details[],
 *   details: Details, registered: boolean }} Previewed
 * @typedef {object} Preview
 * @property {number} header_row
 * @property {{ letter: string, header: string, role: string }[]} columns
 * @property {Question | null} question
 * @property {Previewed[]} entrants
 * @property {string[]} notes
 * @property {string[]} problems
 */

/** @type {[string, string][]} */
const ROLES = [
  ["name", "Public name"],
  ["real_name", "Real name"],
  ["first_name", "First name"],
  ["last_name", "Last name"],
  ["members", "Several members"],
  ["email", "E-mail address"],
  ["student_id", "Student id"],
  ["kind", "Kind"],
  ["bot", "House bot"],
  ["setup", "Setup"],
  ["ignore", "Ignored"],
];

/**
 * @param {Preview} preview
 * @param {Choices} choices
 * @param {Choose} choose
 */
export function previewParts(preview, choices, choose) {
  const { question, entrants, notes, problems } = preview;
  /** @type {(kind: string, lines: string[]) => Node | false} */
  const list = (kind, lines) =>
    lines.length > 0 &&
    el(
      "div",
      { class: kind, role: kind === "problem" ? "alert" : "status" },
      el(
        "ul",
        {},
        lines.map((line) => el("li", {}, sentence(line))),
      ),
    );
  return [
    question && questionBox(question, choices, choose),
    columnMenus(preview, choices, choose),
    list("problem", problems),
    list("notice", notes),
    entrants.length > 0 && entrantsTable(entrants),
  ];
}

/**
 * @param {Question} question
 * @param {Choices} choices
 * @param {Choose} choose
 */
function questionBox({ text, answers }, choices, choose) {
  const buttons = answers.map(({ meaning, columns }) => {
    const onclick = () => choose({ ...choices, columns: { ...choices.columns, ...columns } });
    return el("button", { class: "button", onclick }, sentence(meaning));
  });
  return el(
    "div",
    { class: "stack notice answers" },
    el("p", { role: "alert" }, `${sentence(text)}. Which is meant?`),
    el("div", { class: "row" }, buttons),
  );
}

/**
 * @param {Preview} preview
 * @param {Choices} choices
 * @param {Choose} choose
 */
function columnMenus({ columns, header_row }, choices, choose) {
  const menus = columns.map(({ letter, header, role }) => {
    const select = menu(ROLES, role, { "data-key": `column ${letter}` });
    select.onchange = () => {
      // Choices count in their order, and an earlier one may be of this column by its header.
      const { [letter]: _, ...others } = choices.columns;
      choose({ ...choices, columns: { ...others, [letter]: select.value } });
    };
    return field(header ? `${letter}: ${header}` : `Column ${letter}`, select);
  });
  const row = el("input", {
    type: "number",
    min: 0,
    max: 100,
    value: header_row,
    "data-key": "row",
  });
  row.onchange = () => choose({ columns: {}, header_row: row.valueAsNumber || 0 });
  return el("div", { class: "roster-columns" }, menus, field("Header's row, or 0", row));
}

/** @param {Previewed[]} entrants */
function entrantsTable(entrants) {
  const rows = entrants.map(({ place, name, kind, bot, members, details, registered }) => [
    sentence(place),
    [
      name ? el("b", {}, name) : "Made up",
      registered && el("span", { class: "badge" }, "Registered"),
    ],
    bot || sentence(kind),
    [...members, details].map(detailsText).filter(Boolean).join("\n"),
  ]);
  /** @type {[string, string?][]} */
  const columns = [["From"], ["Public name", "name"], ["Kind"], ["Only you see", "prose"]];
  return scrollCard("What was read", dataTable(columns, rows));
}

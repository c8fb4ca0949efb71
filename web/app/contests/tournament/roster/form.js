// Entering players: a file or pasted rows, which are shown as they were read before anyone is in.

import { Unreachable } from "../../../api.js";
import { attempt, field, taskButton, taskForm } from "../../../controls.js";
import { card, el, fill } from "../../../dom.js";
import { siteAddress } from "../../../routes.js";
import { counted } from "../../../wording.js";
import { post } from "../organizer.js";
import { previewParts } from "./preview.js";

/** @import { Choices, Preview } from "./preview.js" */
/** @import { Handout } from "./tokens.js" */

const LOST =
  "The server's answer was lost. If the entrants appear below, press “Issue tokens again”.";

/**
 * @param {string} path The tournament's.
 * @param {(handout: Handout) => Promise<void>} onEntered
 */
export function rosterForm(path, onEntered) {
  const file = el("input", { type: "file", accept: ".csv,.tsv,.txt,.xlsx" });
  const placeholder = "name\nAda\nhouse:random";
  const typed = el("textarea", { rows: 3, spellcheck: "false", placeholder });
  const shown = el("div", { class: "stack roster-preview" });
  let latest = 0;

  function forget() {
    latest++;
    fill(shown);
  }

  async function read() {
    forget();
    const chosen = file.files?.[0];
    if (!chosen && !typed.value.trim()) throw new Error("Choose a file, or paste some rows.");
    // A copy, so that what is entered is what was shown, even if the file is saved again.
    const roster = new Blob([chosen ? await chosen.arrayBuffer() : typed.value]);
    await show(roster, { columns: {} });
  }

  /**
   * @param {Blob} roster
   * @param {Choices} choices
   */
  async function show(roster, choices) {
    const asked = ++latest;
    shown.querySelector(".primary")?.remove(); // it would enter the earlier reading
    /** @type {Preview} */
    const preview = await post(`${path}/roster/preview?${query(choices)}`, roster);
    if (asked !== latest) return;
    const ready = !preview.question && preview.problems.length === 0;
    const label = `Enter ${counted(preview.entrants.length, "entrant")}`;
    const go = taskButton({ class: "button primary" }, () => enter(roster, choices), label);
    fill(
      shown,
      previewParts(preview, choices, (next) => attempt(shown, () => show(roster, next))),
      ready && el("div", { class: "row end" }, go),
    );
  }

  /**
   * @param {Blob} roster
   * @param {Choices} choices
   */
  async function enter(roster, choices) {
    const handout = await post(`${path}/roster?${query(choices)}`, roster).catch((error) => {
      throw error instanceof Unreachable ? new Error(LOST) : error;
    });
    form.reset();
    forget();
    await onEntered(handout);
  }

  const hint = "CSV or .xlsx, or a class list from Canvas, Moodle or GitHub Classroom.";
  const form = taskForm(
    read,
    el(
      "div",
      { class: "columns" },
      field("Roster", file, hint),
      field("Or rows, typed or pasted", typed),
    ),
    el("div", { class: "row end" }, el("button", { class: "button" }, "Preview")),
  );
  // Or choosing the same file again, once it is mended, would be no change.
  file.onclick = () => (file.value = "");
  file.onchange = () => {
    typed.value = "";
    if (file.value) form.requestSubmit();
  };
  typed.oninput = () => {
    file.value = "";
    forget();
  };
  return card("Add entrants", el("div", { class: "stack" }, form, shown));
}

/** @param {Choices} choices */
function query({ columns, header_row }) {
  const all = new URLSearchParams({ site: siteAddress() });
  for (const [column, role] of Object.entries(columns)) all.append("column", `${column}=${role}`);
  if (header_row !== undefined) all.set("header_row", String(header_row));
  return all;
}

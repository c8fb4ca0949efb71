import { copyButton, field, taskForm } from "../../controls.js";
import { card, el, fill, icon } from "../../dom.js";
import { counted } from "../../wording.js";
import { post } from "./organizer.js";
import { dataTable, scrollCard } from "../parts.js";

/** @import { Admission } from "../types.js" */

/**
 * The form that enters players, and the card that then shows their tokens.
 * @param {string} path The tournament's.
 * @param {() => Promise<void>} refresh
 */
export function rosterForm(path, refresh) {
  const file = el("input", { type: "file", accept: ".csv,.tsv,.txt" });
  const typed = el("textarea", { rows: 3, spellcheck: "false", placeholder: "Ada\nhouse:random" });
  const tokens = el("div", { hidden: true });
  /** @type {Admission[]} */
  const admitted = [];

  async function enter() {
    const names = typed.value.split("\n").filter((line) => line.trim());
    const roster = file.files?.[0];
    if (Boolean(roster) === names.length > 0) throw new Error("Give either a file or names.");
    const { admissions } = await (roster
      ? post(`${path}/roster`, roster)
      : post(`${path}/entrants`, { entrants: names.map((name) => name.trim()) }));
    admitted.push(...admissions.filter((/** @type {Admission} */ { kind }) => kind !== "house"));
    form.reset();
    tokens.hidden = admitted.length === 0;
    fill(tokens, tokenCard(admitted));
    await refresh();
  }

  const form = taskForm(
    enter,
    el(
      "div",
      { class: "columns" },
      field("Roster", file, "CSV with a column called name, and optionally kind: bot or person."),
      field("Or names, one a line", typed),
    ),
    el("div", { class: "row end" }, el("button", { class: "button primary" }, "Enter them")),
  );
  return { form: card("Add entrants", form), tokens };
}

/** @param {Admission[]} admitted */
function tokenCard(admitted) {
  const rows = admitted.map(({ name, token, password }) => [
    name,
    token || password ? el("code", {}, token ?? password) : "Already registered, and keeps its own",
  ]);
  // A name starts with a letter or a digit and has no comma or quote, so no cell needs escaping.
  const lines = admitted.map(({ name, kind, token, password }) => [name, kind, token, password]);
  const csv = ["name,kind,token,password", ...lines, ""].join("\r\n");
  const href = URL.createObjectURL(new Blob(["\ufeff", csv], { type: "text/csv" }));
  const download = el(
    "a",
    { class: "button primary", href, download: "tokens.csv" },
    icon("download"),
    "Download",
  );
  const warning = `${counted(admitted.length, "player")} entered. Save these now: they are shown only once.`;
  return card(
    "Tokens and passwords",
    el(
      "div",
      { class: "stack tokens" },
      el("p", { class: "notice", role: "status" }, warning),
      scrollCard("Tokens", dataTable([["Entrant", "name"], ["Token or password"]], rows)),
      el(
        "div",
        { class: "row end" },
        copyButton("Copy", () => csv),
        download,
      ),
    ),
  );
}

// Entrants' tokens and links. The server keeps only hashes, so this tab keeps them until told.

import { queryString } from "../../../api.js";
import { confirmed, copyButton, taskButton, toast } from "../../../controls.js";
import { card, el, fill, icon } from "../../../dom.js";
import { entryCommand } from "../../../handouts.js";
import { auditLink, playersLink, siteAddress } from "../../../routes.js";
import { dataTable, scrollCard } from "../../parts.js";
import { isOrganizer, organizerKey, post } from "../organizer.js";

/** @import { Child } from "../../../dom.js" */
/** @import { Admission } from "../../types.js" */

/** @typedef {{ admissions: Admission[], tokens_csv: string }} Handout */

/**
 * The cards that show them, and the row with the button that replaces lost ones.
 * @param {string} id The tournament's.
 */
export function tokenCards(id) {
  const key = organizerKey(`tokens.${id}`);
  const cards = el("div", { class: "stack token-cards" });
  /** @type {Handout[]} */
  let kept = isOrganizer() ? JSON.parse(sessionStorage.getItem(key) ?? "[]") : [];

  /** @param {Handout[]} handouts */
  function keep(handouts) {
    kept = handouts;
    draw();
    sessionStorage.setItem(key, JSON.stringify(kept));
  }

  function draw() {
    const without = (/** @type {Handout} */ done) => keep(kept.filter((each) => each !== done));
    fill(
      cards,
      kept.map((handout) => tokenCard(id, handout, () => without(handout))),
    );
  }

  /** @param {Handout} handout */
  function add({ admissions, tokens_csv }) {
    const handed = admissions.filter(({ kind }) => kind !== "house");
    if (handed.length > 0) keep([...kept, { admissions: handed, tokens_csv }]);
  }

  async function reissue() {
    const loss =
      "Each token and password link that nobody has used yet is replaced, even if you have sent it.";
    if (!(await confirmed("Issue tokens again?", loss, "Issue"))) return;
    const path = `tournaments/${encodeURIComponent(id)}/tokens`;
    /** @type {Handout} */
    const handout = await post(path + queryString({ site: siteAddress() }));
    const isNew = (/** @type {Admission} */ each) =>
      each.token || each.members?.some((m) => m.link);
    if (!handout.admissions.some(isNew)) return toast("All are in use, so none was replaced.");
    kept = [];
    add(handout);
  }

  draw();
  const remedies = el(
    "div",
    { class: "row end" },
    el("a", { class: "button", href: playersLink() }, "Players"),
    el("a", { class: "button", href: auditLink({ tournament: id }) }, "Audit trail"),
    taskButton({}, reissue, "Issue tokens again"),
  );
  return { cards, remedies, add };
}

/**
 * @param {string} id
 * @param {Handout} handout
 * @param {() => void} dismiss
 */
function tokenCard(id, { admissions, tokens_csv }, dismiss) {
  /** @type {(secret: string | null) => Child} */
  const code = (secret) => (secret ? el("code", {}, secret) : "Keeps its own");
  const rows = admissions.flatMap(({ name, token, password, members = [] }) => [
    [el("b", {}, name), code(token ?? password)],
    ...members.map(({ name, real_name, email, student_id, link }) => [
      real_name || email || student_id || name,
      link ? code(link) : "Has a password or an earlier link",
    ]),
  ]);
  const href = URL.createObjectURL(new Blob([tokens_csv], { type: "text/csv" }));
  const download = el(
    "a",
    { class: "button primary", href, download: "tokens.csv" },
    icon("download"),
    "Download",
  );
  async function done() {
    const loss = "They cannot be shown again, though you can issue new ones.";
    if (await confirmed("Have you saved them?", loss, "Hide them")) dismiss();
  }
  const handsIn = admissions.some(({ kind }) => kind === "uploaded");
  const command = entryCommand("TOKEN", id, handsIn ? "submit" : "bot");
  const how = handsIn ? "hands in on its submissions page, or" : "connects";
  const warning = "Save these. Only this browser tab has them, until you close it.";
  return card(
    "Tokens and passwords",
    el(
      "div",
      { class: "stack tokens" },
      el("p", { class: "notice", role: "status" }, warning),
      scrollCard("Tokens", dataTable([["For", "name"], ["Token, password or link"]], rows)),
      el("p", {}, `An entrant ${how} with this, with its own token and file:`),
      el("pre", {}, command),
      el(
        "div",
        { class: "row end" },
        taskButton({}, done, "Hide"),
        copyButton("Copy command", () => command),
        copyButton("Copy table", () => tokens_csv.replace(/^\ufeff/, "")),
        download,
      ),
    ),
  );
}

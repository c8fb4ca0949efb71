// Who may upload, how fast the ladders play, and what authors are told.

import { request } from "../contests/tournament/organizer.js";
import { field, menu, taskForm, toast } from "../controls.js";
import { card, el } from "../dom.js";

/** @import { Uploads } from "../submissions/types.js" */

/** @type {[Uploads["who"], string][]} */
const UPLOADERS = [
  ["everyone", "Every bot"],
  ["entrants", "Entrants of tournaments with hand-ins"],
  ["nobody", "Nobody"],
];

/** @param {Uploads} uploads */
export function policyCard(uploads) {
  const who = menu(UPLOADERS, uploads.who);
  const value = uploads.ladder_pace ?? undefined;
  const pace = el("input", { type: "number", min: 0, max: 1e6, placeholder: "No cap", value });
  const allowed = el("textarea", { rows: 4, spellcheck: "false" }, uploads.allowed?.join("\n"));
  const notes = el("textarea", { rows: 4 }, uploads.notes);
  const read = () => ({
    who: who.value,
    ladder_pace: pace.value ? pace.valueAsNumber : null,
    allowed: allowed.value.split("\n").flatMap((line) => line.trim() || []),
    notes: notes.value,
  });
  /** @type {Record<string, unknown>} */
  let saved = read();

  // What was not touched is not sent, so that it goes on following the server's settings.
  async function save() {
    const wanted = read();
    const changes = Object.entries(wanted).filter(
      ([name, to]) => JSON.stringify(to) !== JSON.stringify(saved[name]),
    );
    if (changes.length > 0) await request("PATCH", "uploads", Object.fromEntries(changes));
    saved = wanted;
    toast("Saved.");
  }

  const { upload_mb, uploads_per_day, storage_mb } = uploads;
  const limits =
    `The server's settings allow ${upload_mb} MB a submission, and each bot ` +
    `${uploads_per_day} uploads in 24 hours and ${storage_mb} MB in all.`;
  return card(
    "Uploads",
    taskForm(
      save,
      el(
        "div",
        { class: "fields" },
        field("Who may upload", who),
        field("Ladder matches an hour", pace, "For all uploaded bots together. 0 stops them."),
        field("Bots that may upload in any case", allowed, "One name a line."),
        field("Notes for authors", notes, "Shown beside the runners' languages and libraries."),
      ),
      el("small", {}, limits),
      el("div", { class: "row end" }, el("button", { class: "button primary" }, "Save")),
    ),
  );
}

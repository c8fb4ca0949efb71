// The organizer's page for backups, and for how long matches are kept.

import { queryString } from "../api.js";
import { download, request } from "../contests/tournament/organizer.js";
import { confirmed, field, taskForm, toast } from "../controls.js";
import { card, el, icon } from "../dom.js";
import { organizerPage } from "../organizer/frame.js";
import { counted } from "../wording.js";
import { deletedText } from "./deletion.js";

/** @import { PageContext } from "../routes.js" */

/** @param {PageContext} context */
export const showStorage = (context) =>
  organizerPage(context, "Storage", async () => [
    backupCard(),
    retentionCard((await request("GET", "retention")).unrated_days),
  ]);

function backupCard() {
  const save = () => download("backup", `fogline-${new Date().toISOString().slice(0, 10)}.db`);
  const about =
    "One file with everything, made while play goes on. It holds private details, submissions " +
    "and the seeds of live matches, so keep it from players.";
  const restore = el("code", {}, "fogline restore FILE");
  return card(
    "Backup",
    taskForm(
      save,
      el("p", { class: "muted" }, about),
      el("p", { class: "muted" }, "To go back to one, stop the server and run ", restore, "."),
      el("div", {}, el("button", { class: "button" }, icon("download"), "Download a backup")),
    ),
  );
}

/** @param {number | null} kept */
function retentionCard(kept) {
  const days = el("input", { type: "number", min: 0, step: "any", value: kept ?? "" });
  async function save() {
    const unrated_days = days.value === "" ? null : Number(days.value);
    if (unrated_days !== null) {
      const { matches } = await request("GET", `retention/preview${queryString({ unrated_days })}`);
      const question = `Delete ${counted(matches, "match", "matches")} now?`;
      const loss = "What is older than that is deleted for good.";
      if (matches > 0 && !(await confirmed(question, loss, "Delete"))) return;
    }
    const deletion = await request("PUT", "retention", { unrated_days });
    toast(deletion.matches > 0 ? `Saved. ${deletedText(deletion)}` : "Saved.");
  }
  const hint = "Empty keeps them for good. Rated matches and those of tournaments are always kept.";
  return card(
    "Unrated matches",
    taskForm(
      save,
      field("Days to keep them", days, hint),
      el("div", {}, el("button", { class: "button" }, "Save")),
    ),
  );
}

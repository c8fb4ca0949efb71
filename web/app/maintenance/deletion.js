// The organizer's buttons for deleting a match, a tournament or a ladder, and for an archive.

import { matchPath, queryString } from "../api.js";
import { download, isOrganizer, request } from "../contests/tournament/organizer.js";
import { confirmed, dialog, field, menu, taskButton, taskForm, toast } from "../controls.js";
import { el, icon } from "../dom.js";
import { TOURNAMENTS, listLink } from "../routes.js";
import { counted } from "../wording.js";

/** @import { Tournament } from "../contests/types.js" */
/** @import { GameFacts, Match } from "../types.js" */

/** @param {{ matches: number, queued: number }} deletion */
export function deletedText({ matches, queued }) {
  const verb = queued > 0 ? "being deleted" : "deleted";
  return `${counted(matches, "match", "matches")} ${verb}.`;
}

/** @param {Match} match */
export function deleteMatchButton({ id, result, rated }) {
  async function remove() {
    const ratings = rated ? " Ratings are computed again without it." : "";
    const loss = `Its moves and logs are deleted for good.${ratings}`;
    if (!(await confirmed("Delete this match?", loss, "Delete"))) return;
    toast(deletedText(await request("DELETE", matchPath(id))));
    location.assign(listLink());
  }
  return isOrganizer() && result && el("div", {}, taskButton({}, remove, "Delete match"));
}

/** @param {Tournament} tournament */
export function afterwardsButtons({ id, name, ended_at }) {
  const path = `tournaments/${encodeURIComponent(id)}`;
  async function remove() {
    const loss =
      "Its standings and results are deleted for good, and ratings are computed again without " +
      "its matches. Players and their submissions stay.";
    const hint = "They stay in the list of matches, and go on counting for ratings.";
    if (await deleteContest(`Delete ${name}?`, loss, hint, path)) location.assign(TOURNAMENTS);
  }
  return (
    ended_at && [
      taskButton({ "data-key": "archive" }, () => saveArchive(id, path), icon("download"), "Archive"),
      taskButton({ "data-key": "delete" }, remove, "Delete"),
    ]
  );
}

/** @param {GameFacts} game */
export function deleteLadderButton({ name, title }) {
  const loss =
    "Every rating starts afresh, and the rated matches outside tournaments are deleted for good.";
  const hint = "They stay, as unrated matches.";
  const remove = () => deleteContest(`Delete the ${title} ladder?`, loss, hint, `ladders/${name}`);
  const button = taskButton({ "data-key": "delete" }, remove, "Delete ladder");
  return isOrganizer() && el("div", {}, button);
}

/**
 * @param {string} question
 * @param {string} loss
 * @param {string} hint What keeping its matches means.
 * @param {string} path
 */
function deleteContest(question, loss, hint, path) {
  const keep = el("input", { type: "checkbox" });
  async function remove() {
    const deletion = await request("DELETE", `${path}?keep_matches=${keep.checked}`);
    toast(keep.checked ? "Deleted." : deletedText(deletion));
  }
  return dialog(question, (done, cancel) =>
    taskForm(
      () => remove().then(done),
      el("p", {}, loss),
      field("Keep its matches", keep, hint),
      el("div", { class: "row end" }, cancel, el("button", { class: "button danger" }, "Delete")),
    ),
  );
}

/**
 * @param {string} id
 * @param {string} path
 */
function saveArchive(id, path) {
  const viewpoints = menu([
    ["all", "From every viewpoint"],
    ["one", "From one viewpoint, which is smaller"],
    ["none", "None: only standings and results"],
  ]);
  const status = el("p", { class: "muted", role: "status" });
  async function save() {
    status.textContent = "Every match is played again for it, which can take minutes.";
    const query = queryString({ viewpoints: viewpoints.value });
    await download(`${path}/archive${query}`, `${id}-archive.zip`);
  }
  const about =
    "A .zip with the standings, results and replays as a site for any web server. " +
    "It holds nothing private.";
  return dialog("Download an archive", (done, cancel) =>
    taskForm(
      () => save().then(done),
      el("p", {}, about),
      field("Replays", viewpoints),
      status,
      el("div", { class: "row end" }, cancel, el("button", { class: "button primary" }, "Download")),
    ),
  );
}

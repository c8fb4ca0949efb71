// What a bot may use on the runners, and how much of the site's allowance it has used.

import { card, definitions, el } from "../dom.js";
import { counted, spelledOut } from "../wording.js";
import { fileSize } from "./parts.js";

/** @import { Environment, SubmissionPage, Uploads } from "./types.js" */

/** @type {Record<string, [term: string, unit: string]>} */
const LIMITS = {
  memory_mb: ["Memory", " MB"],
  processes: ["Processes and threads", ""],
  disk_mb: ["Files that it writes", " MB"],
  output_mb: ["Output", " MB"],
  size_mb: ["Its own files, unpacked", " MB"],
  build_s: ["CPU time to build and load", " s"],
};

/**
 * @param {Uploads} uploads
 * @param {SubmissionPage["usage"]} usage
 */
export const usageCard = (uploads, { uploads_today, stored_bytes }) =>
  card(
    "Limits",
    definitions([
      ["One submission", `${uploads.upload_mb} MB`],
      ["Uploads in 24 hours", `${uploads_today} of ${uploads.uploads_per_day}`],
      ["Stored", `${fileSize(stored_bytes)} of ${uploads.storage_mb} MB`],
      ["Logs are kept for", counted(uploads.log_days, "day")],
    ]),
  );

/** @param {Uploads} uploads */
export function environmentCard({ notes, environment }) {
  const parts = environment
    ? environmentParts(environment)
    : el("p", { class: "muted" }, "No runner has connected yet.");
  const organizers = notes && el("p", { class: "organizers-notes" }, notes);
  return card("What runners have", el("div", { class: "stack" }, organizers, parts));
}

/** @param {Environment} environment */
export function environmentParts({ languages, libraries, limits }) {
  const names = Object.keys(libraries).sort(new Intl.Collator("en").compare);
  /** @type {[string, string][]} */
  const allowed = Object.entries(limits).map(([name, value]) => {
    const [term, unit] = LIMITS[name] ?? [spelledOut(name), ""];
    return [term, value + unit];
  });
  return [
    el("div", {}, el("h3", {}, "Languages"), definitions(Object.entries(languages))),
    el("div", {}, el("h3", {}, "For one bot in one match, with no network"), definitions(allowed)),
    el(
      "details",
      {},
      el("summary", {}, counted(names.length, "Python library", "Python libraries")),
      definitions(names.map((name) => [name, libraries[name]])),
    ),
  ];
}

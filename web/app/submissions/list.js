// A bot's submissions, each with its state, its logs and what its authors may do with it.

import { apiUrl, ignoreAbort, matchPath } from "../api.js";
import { record } from "../contests/parts.js";
import { download, isOrganizer, read, request } from "../contests/tournament/organizer.js";
import { confirmed, taskButton } from "../controls.js";
import { el, fill, icon, refill } from "../dom.js";
import { ladderLink, matchLink } from "../routes.js";
import { counted, dateAndTime, tenths } from "../wording.js";
import { fileSize, gameTitle, logBox, shortHash } from "./parts.js";

/** @import { BotContext, MatchLogs, Submission, SubmissionPage } from "./types.js" */

/** @type {Record<Submission["status"], [text: string, className: string]>} */
const STATES = {
  storing: ["Being stored", ""],
  queued: ["Queued", ""],
  checking: ["Being checked", "inviting"],
  passed: ["Passed", "fine"],
  failed: ["Failed", "failed"],
};

/** @param {Submission} submission */
export const isPending = ({ status }) => status !== "passed" && status !== "failed";

/** @param {BotContext} context */
export function submissionList(context) {
  const element = el("ul", { class: "records submission-list", "aria-label": "Submissions" });
  /** @type {Map<number, ReturnType<typeof row>>} Kept, so that an open log stays as it is. */
  let rows = new Map();

  /**
   * @param {SubmissionPage} page
   * @param {string} waiting What a queued submission waits for.
   * @param {boolean} isNewest Whether this is the first page.
   */
  function update({ submissions, tournaments }, waiting, isNewest) {
    const before = rows;
    rows = new Map(submissions.map(({ number }) => [number, before.get(number) ?? row(context)]));
    for (const submission of submissions) {
      const plays = tournaments.filter(({ hand_in }) => hand_in?.number === submission.number);
      const names = plays.map(({ name }) => name);
      const isLast = isNewest && submission === submissions[0];
      rows.get(submission.number)?.update(submission, names, waiting, isLast);
    }
    if (String([...rows.keys()]) === String([...before.keys()])) return;
    fill(
      element,
      [...rows.values()].map((it) => it.element),
    );
  }

  return { element, update };
}

/** @param {BotContext} context */
function row(context) {
  const [about, logs] = [el("div", { class: "stack" }), el("div", { class: "stack" })];
  const fold = el("details", {}, el("summary", {}, "Logs"), logs);
  /** @type {Submission | undefined} */
  let shown;

  /**
   * @param {Submission} submission
   * @param {string[]} tournaments Those that it is the hand-in for.
   * @param {string} waiting
   * @param {boolean} isLast
   */
  function update(submission, tournaments, waiting, isLast) {
    if (isLast && submission.status === "failed" && shown?.status !== "failed") fold.open = true;
    shown = submission;
    fold.hidden = isPending(submission);
    refill(about, describe(context, submission, tournaments, waiting));
  }

  fold.ontoggle = async () => {
    if (!fold.open || !shown) return;
    await logParts(context, shown).then((parts) => fill(logs, parts), ignoreAbort);
  };
  return { element: el("li", {}, about, fold), update };
}

/**
 * @param {BotContext} context
 * @param {Submission} submission
 * @param {string[]} tournaments
 * @param {string} waiting
 */
function describe(context, submission, tournaments, waiting) {
  const { number, status, active, note, message, check_match, rating, game } = submission;
  const { filename, class_name, size, has_file, hash, submitted_at, submitted_by } = submission;
  const [state, className] = STATES[status];
  const title = el(
    "b",
    {},
    `#${number}`,
    el("span", { class: `badge ${className}` }, state),
    active && el("span", { class: "badge inviting" }, "Active"),
    tournaments.map((name) => el("span", { class: "badge hand-in" }, `Hand-in for ${name}`)),
  );
  const facts = [
    gameTitle(context.games, game),
    `${filename}${class_name && `:${class_name}`}, ${has_file ? fileSize(size) : "deleted"}`,
    shortHash(hash),
    el("time", { datetime: submitted_at }, dateAndTime(submitted_at)),
    `by ${submitted_by ?? "the organizer"}`,
  ];
  const replay = status === "checking" ? "Watch the check" : "Replay of the check";
  const verdict = status === "queued" ? waiting : message;
  return [
    el(
      "div",
      { class: "row" },
      title,
      el("div", { class: "row" }, actions(context, submission, tournaments)),
    ),
    note && el("p", { class: "note" }, note),
    el(
      "p",
      { class: "facts" },
      facts.map((fact) => el("span", {}, fact)),
    ),
    (verdict || check_match) &&
      el(
        "p",
        { class: `verdict ${status}` },
        verdict,
        check_match && [
          verdict && " · ",
          el("a", { href: matchLink(check_match), "data-key": "check" }, replay),
        ],
      ),
    rating &&
      el(
        "p",
        {},
        el("a", { href: ladderLink(game, context.bot) }, `Rating ${tenths(rating.rating)}`),
        rating.provisional && ", provisional,",
        ` after ${counted(rating.matches, "match", "matches")} (${record(rating)})`,
      ),
  ];
}

/**
 * @param {BotContext} context
 * @param {Submission} submission
 * @param {string[]} tournaments
 */
function actions({ path, refresh }, submission, tournaments) {
  const { number, game, status, active, has_file, filename } = submission;
  if (!has_file || status === "storing") return [];
  const file = `${path}/submissions/${number}/file`;
  /** @param {string} label */
  const named = (label) => ({ "aria-label": `${label}: #${number}`, "data-key": label });
  async function activate() {
    await request("PATCH", `${path}/games/${encodeURIComponent(game)}`, { active: number });
    await refresh();
  }
  async function remove() {
    const loss = "It can never play again, or be downloaded. Its record and its matches stay.";
    if (!(await confirmed(`Delete the file of #${number}?`, loss, "Delete"))) return;
    await request("DELETE", file);
    await refresh();
  }
  const label = [icon("download"), "Download"];
  const link = { class: "button", href: apiUrl(file).href, download: filename };
  const isFree = !isPending(submission) || (status === "queued" && isOrganizer());
  return [
    status === "passed" && !active && taskButton(named("Make active"), activate, "Make active"),
    isOrganizer()
      ? taskButton(named("Download"), () => download(file, filename), ...label)
      : el("a", { ...link, ...named("Download") }, label),
    isFree && !active && tournaments.length === 0 && taskButton(named("Delete"), remove, "Delete"),
  ];
}

/**
 * @param {BotContext} context
 * @param {Submission} submission
 */
async function logParts({ path, signal }, { number, check_match }) {
  /** @type {[{ build_log: string }, MatchLogs | null]} */
  const [{ build_log }, check] = await Promise.all([
    read(`${path}/submissions/${number}`, signal),
    check_match ? read(`${matchPath(check_match)}/logs`, signal) : null,
  ]);
  const printed = check?.seats[0]?.log;
  /** @type {[string, string | null | undefined][]} */
  const logs = [
    ["Build log", build_log],
    ["Output in the entry check", printed],
  ];
  const parts = logs.flatMap(([label, text]) =>
    text ? [el("small", {}, label), logBox(`${label} of #${number}`, text)] : [],
  );
  if (printed === null) parts.push(el("small", {}, "Its output in the entry check has expired."));
  return parts.length > 0 ? parts : [el("small", {}, "It printed nothing.")];
}

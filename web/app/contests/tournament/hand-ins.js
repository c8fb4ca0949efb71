// A tournament's deadline, and the submission that each uploaded entrant has handed in.

import { confirmed, dialog, field, taskButton, taskForm } from "../../controls.js";
import { el, icon, placard } from "../../dom.js";
import { submissionsLink } from "../../routes.js";
import { shortHash, zonedTime } from "../../submissions/parts.js";
import { dateAndTime, playerAnchor, sentence } from "../../wording.js";
import { dataTable, scrollCard } from "../parts.js";
import { download, isOrganizer, request } from "./organizer.js";

/** @import { Entrant, TabContext, Tournament } from "../types.js" */

const RULE =
  "Each entrant's last submission that came by then, and passed the entry check, plays throughout.";

/** @param {Entrant} entrant */
const isUploaded = ({ kind }) => kind === "uploaded";

/** @param {Tournament} tournament */
export const hasHandIns = ({ deadline, entrants }) =>
  Boolean(deadline) || entrants.some(isUploaded);

/**
 * For the entrant's authors and the organizer.
 * @param {TabContext} context
 * @param {Entrant} entrant
 */
export function submissionsButton({ tournament, ownBots }, entrant) {
  const { name, player } = entrant;
  if (!isUploaded(entrant) || !(isOrganizer() || ownBots.includes(player))) return null;
  const href = submissionsLink(player, { tournament: tournament.id });
  const names = { "aria-label": `Submissions: ${name}`, "data-key": href };
  return el("a", { class: "button", href, ...names }, "Submissions");
}

/** @param {TabContext} context */
export function handInsTab(context) {
  const entrants = context.tournament.entrants.filter(isUploaded);
  if (entrants.length === 0) return [deadlineCard(context), placard("Nobody is entered yet")];
  const anyExtension = entrants.some(({ extension }) => extension);
  const rows = entrants.map((entrant) => {
    const { name, player, hand_in, extension } = entrant;
    return [
      playerAnchor(player, name),
      stateBadge(entrant),
      hand_in?.hash && [`#${hand_in.number} `, shortHash(hand_in.hash)],
      hand_in?.submitted_at && dateAndTime(hand_in.submitted_at),
      ...(anyExtension ? [extension && zonedTime(extension)] : []),
      [submissionsButton(context, entrant), extensionButton(context, entrant)],
    ];
  });
  /** @type {[Node | string, string?][]} */
  const columns = [["Entrant", "name"], ["State"], ["Submission"], ["Handed in"]];
  if (anyExtension) columns.push(["Extended to"]);
  columns.push([el("span", { class: "visually-hidden" }, "Actions"), "actions"]);
  return [deadlineCard(context), scrollCard("Hand-ins", dataTable(columns, rows))];
}

/** @param {Entrant} entrant */
function stateBadge({ withdrawn, hand_in }) {
  /** @type {(text: string, className: string) => HTMLElement} */
  const badge = (text, className) => el("span", { class: `badge ${className}` }, sentence(text));
  if (withdrawn) return badge("withdrawn", "aborted");
  if (!hand_in?.hash) return badge(hand_in?.problem ?? "nothing is handed in", "aborted");
  if (hand_in.pending) return badge("a newer one is being checked", "inviting");
  return badge(hand_in.frozen ? "frozen" : "handed in", "fine");
}

/** @param {TabContext} context */
function deadlineCard(context) {
  const { id, deadline, status } = context.tournament;
  const verb = deadline ? "Move the deadline" : "Set a deadline";
  const move = () =>
    askTime(verb, "Deadline", deadline, (time) => put(context, "deadline", { deadline: time }));
  const save = () => download(`tournaments/${id}/hand-ins`, `${id}-hand-ins.zip`);
  const headline = deadline ? `Deadline: ${zonedTime(deadline)}` : "The start is the deadline";
  return el(
    "section",
    { class: "card page-head" },
    el("div", {}, el("b", {}, headline), el("p", { class: "muted" }, RULE)),
    isOrganizer() &&
      el(
        "div",
        { class: "row" },
        status === "scheduled" && taskButton({ "data-key": "deadline" }, move, verb),
        taskButton({ "data-key": "hand-ins" }, save, icon("download"), "All hand-ins"),
      ),
  );
}

/**
 * @param {TabContext} context
 * @param {Entrant} entrant
 */
function extensionButton(context, { name, extension }) {
  const { status, deadline } = context.tournament;
  if (!isOrganizer() || status !== "scheduled" || !deadline) return null;
  /** @param {string | null} until */
  const grant = (until) =>
    put(context, `entrants/${encodeURIComponent(name)}/extension`, { until });
  async function grantIfLater(/** @type {string} */ until) {
    // The server would give the deadline in UTC.
    if (new Date(until) > new Date(String(deadline))) return grant(until);
    throw new Error(`An extension ends after the deadline, ${zonedTime(String(deadline))}.`);
  }
  const takeBack = extension ? () => grant(null) : undefined;
  const ask = () =>
    askTime(`Extension for ${name}`, "Until", extension ?? deadline, grantIfLater, takeBack);
  const names = { "aria-label": `Extend: ${name}`, "data-key": `extend ${name}` };
  return taskButton(names, ask, "Extend");
}

/**
 * @param {TabContext} context
 * @param {string} route
 * @param {object} body
 */
async function put({ tournament, refresh }, route, body) {
  await request("PUT", `tournaments/${tournament.id}/${route}`, body);
  await refresh();
}

/**
 * @param {string} heading
 * @param {string} label
 * @param {string | null} initial
 * @param {(time: string) => Promise<void>} save
 * @param {() => Promise<void>} [takeBack]
 */
function askTime(heading, label, initial, save, takeBack) {
  const value = initial ? localValue(new Date(initial)) : undefined;
  const input = el("input", { type: "datetime-local", required: true, value });
  /** @param {() => void} done */
  async function submit(done) {
    const time = new Date(input.value);
    const consequence =
      "Hand-ins are frozen as they were then, and the tournament may start at once.";
    if (time < new Date() && !(await confirmed("That time has passed", consequence, "Use it")))
      return;
    await save(time.toISOString());
    done();
  }
  return dialog(heading, (done, cancel) =>
    taskForm(
      () => submit(done),
      field(label, input, "In your time zone."),
      el(
        "div",
        { class: "row end" },
        takeBack && taskButton({}, () => takeBack().then(done), "Take it back"),
        cancel,
        el("button", { class: "button primary" }, "Save"),
      ),
    ),
  );
}

/**
 * As a `datetime-local` input holds it.
 * @param {Date} time
 */
const localValue = (time) =>
  new Date(time.getTime() - 60_000 * time.getTimezoneOffset()).toISOString().slice(0, 16);

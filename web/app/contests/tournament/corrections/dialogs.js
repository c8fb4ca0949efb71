// Dialogs that say what a step of the organizer's will lead to, before it is taken.

import { dialog, field, taskForm } from "../../../controls.js";
import { el } from "../../../dom.js";
import { post } from "../organizer.js";

/** @import { Child } from "../../../dom.js" */

/** @typedef {{ consequences: string[], warnings: string[], needs_reason: boolean }} Outlook */

const MAX_REASON_LENGTH = 500;

/**
 * Runs `step` if the organizer agrees, and shows any refusal in the dialog.
 * @param {string} question
 * @param {string} verb
 * @param {Child[]} content
 * @param {() => unknown} step
 */
export const askThen = (question, verb, content, step) =>
  dialog(question, (done, cancel) =>
    taskForm(
      async () => (await step(), done()),
      ...content,
      el("div", { class: "row end" }, cancel, el("button", { class: "button primary" }, verb)),
    ),
  );

/** @param {Outlook} outlook */
export const outlookParts = ({ warnings, consequences }) => [
  ...warnings.map((warning) => el("p", { class: "notice" }, warning)),
  consequences.length > 0 &&
    el(
      "ul",
      { class: "consequences" },
      consequences.map((text) => el("li", {}, text)),
    ),
];

/**
 * Posts to `path`, but asks first if its preview has a warning.
 * @param {string} path
 * @param {unknown} body
 * @param {string} verb
 * @returns {Promise<any>} The answer, if it was posted.
 */
export async function postUnlessWarnedOff(path, body, verb) {
  /** @type {Outlook} */
  const outlook = await post(`${path}/preview`, body);
  if (outlook.warnings.length === 0) return post(path, body);
  let answer;
  await askThen(`${verb} all the same?`, verb, outlookParts(outlook), async () => {
    answer = await post(path, body);
  });
  return answer;
}

/**
 * A void, a replay or a disqualification.
 * @param {string} path
 * @param {string} question
 * @param {string} verb
 */
export async function rule(path, question, verb) {
  /** @type {Outlook} */
  const outlook = await post(`${path}/preview`);
  const reason = el("input", { required: outlook.needs_reason, maxlength: MAX_REASON_LENGTH });
  const label = outlook.needs_reason ? "Reason" : "Reason, if you like";
  const content = [...outlookParts(outlook), field(label, reason, "Everyone is shown it.")];
  await askThen(question, verb, content, () => post(path, { reason: reason.value }));
}

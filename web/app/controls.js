// Buttons, forms and dialogs that wait for the server, and say what went wrong.

import { el, fill, icon, setText } from "./dom.js";
import { sentence } from "./wording.js";

/** @import { Attributes, Child } from "./dom.js" */

const TOAST_MS = 6000;
const COPIED_MS = 1500;

/** @param {string} text */
export function toast(text) {
  const note = el("p", { class: "toast" }, text);
  document.querySelector(".toasts")?.replaceChildren(note);
  setTimeout(() => note.remove(), TOAST_MS);
}

/**
 * Runs one task at a time for a control.
 * @param {HTMLElement} control
 * @param {() => unknown} task
 * @param {(problem: string) => void} report
 */
export async function attempt(control, task, report = toast) {
  if (control.ariaBusy === "true") return;
  control.ariaBusy = "true";
  try {
    await task();
  } catch (error) {
    if (!(error instanceof Error)) throw error;
    if (error.name !== "AbortError") report(sentence(error.message));
  } finally {
    control.ariaBusy = null;
  }
}

/**
 * @param {Attributes} attributes
 * @param {() => unknown} task
 * @param {Child[]} label
 */
export function taskButton(attributes, task, ...label) {
  const button = el("button", { type: "button", class: "button", ...attributes }, label);
  button.onclick = () => attempt(button, task);
  return button;
}

/**
 * A form that keeps what was typed when its task fails, and shows why above its last child.
 * @param {() => unknown} task
 * @param {Child[]} children
 */
export function taskForm(task, ...children) {
  const problem = el("p", { class: "problem", role: "alert" });
  const form = el("form", { class: "stack" }, children.toSpliced(-1, 0, problem));
  form.onsubmit = (event) => {
    event.preventDefault();
    setText(problem, "");
    attempt(form, task, (text) => setText(problem, text));
  };
  return form;
}

let lastHint = 0;

/**
 * @param {string} label
 * @param {HTMLElement} control
 * @param {string} [hint]
 */
export function field(label, control, hint) {
  const id = `hint-${++lastHint}`;
  if (hint) control.setAttribute("aria-describedby", id);
  const parts = [el("span", {}, label), control];
  const check = control.matches("[type=checkbox]");
  return el(
    "div",
    { class: check ? "field check" : "field" },
    el("label", {}, check ? parts.reverse() : parts),
    hint ? el("small", { id }, hint) : null,
  );
}

/**
 * @param {[value: string, text: string][]} choices
 * @param {string | null} [chosen]
 * @param {Attributes} [attributes]
 */
export const menu = (choices, chosen, attributes = {}) =>
  el(
    "select",
    attributes,
    choices.map(([value, text]) => el("option", { value, selected: value === chosen }, text)),
  );

/**
 * Gives a menu other choices. What was chosen stays so, if it is among them.
 * @param {HTMLSelectElement} select
 * @param {[value: string, text: string][]} choices
 * @param {string} usual
 */
export function offer(select, choices, usual) {
  const chosen = choices.some(([value]) => value === select.value) ? select.value : usual;
  fill(select, [...menu(choices).options]);
  select.value = chosen;
}

/**
 * Shows a dialog until it is dismissed, which gives false, or its content calls `done`.
 * @param {string} heading
 * @param {(done: () => void, cancel: HTMLElement) => Child | Child[]} content
 * @returns {Promise<boolean>}
 */
export function dialog(heading, content) {
  const box = el("dialog", { class: "card", "aria-label": heading, closedby: "any" });
  const dismiss = () => box.close();
  const cancel = el("button", { type: "button", class: "button", onclick: dismiss }, "Cancel");
  const done = () => box.close("done");
  fill(box, el("h2", {}, heading), content(done, cancel));
  document.body.append(box);
  box.showModal();
  addEventListener("hashchange", dismiss, { once: true });
  return new Promise((resolve) => {
    box.onclose = () => {
      box.remove();
      resolve(box.returnValue === "done");
    };
  });
}

/**
 * @param {string} question
 * @param {string} consequence
 * @param {string} verb
 */
export const confirmed = (question, consequence, verb) =>
  dialog(question, (done, cancel) => [
    el("p", {}, consequence),
    el(
      "div",
      { class: "row end" },
      cancel,
      el("button", { class: "button danger", onclick: done }, verb),
    ),
  ]);

/**
 * @param {string} label
 * @param {() => string} text
 */
export function copyButton(label, text) {
  const caption = el("span", { "aria-live": "polite" }, label);
  async function copy() {
    // A page served by plain HTTP, as on a classroom's network, has no `navigator.clipboard`.
    if (navigator.clipboard) await navigator.clipboard.writeText(text());
    else copyBySelection(button, text());
    setText(caption, "Copied");
    setTimeout(() => setText(caption, label), COPIED_MS);
  }
  const button = taskButton({}, copy, icon("copy"), caption);
  return button;
}

/**
 * @param {HTMLElement} button
 * @param {string} text
 */
function copyBySelection(button, text) {
  const area = el("textarea", { class: "visually-hidden" }, text);
  button.after(area);
  area.select();
  document.execCommand("copy");
  area.remove();
  button.focus();
}

/** @type {Promise<unknown>} */
let click = Promise.resolve();
addEventListener("pointerdown", ({ target }) => {
  if (!(target instanceof Element && target.closest("button, a, summary"))) return;
  const over = new AbortController();
  click = new Promise((resolve) => over.signal.addEventListener("abort", () => setTimeout(resolve)));
  for (const end of ["pointerup", "pointercancel", "contextmenu"]) {
    addEventListener(end, () => over.abort(), { signal: over.signal });
  }
});

/** Waits for a click that is under way. It would miss if the page moved between press and release. */
export const afterClick = () => click;

/**
 * Gives the same file again too, as when it has been corrected. A browser would report no change.
 * @param {Attributes} attributes
 * @param {(files: File[]) => void} onChosen
 */
export function filePicker(attributes, onChosen) {
  const picker = el("input", { type: "file", ...attributes });
  picker.onchange = () => {
    const files = [...(picker.files ?? [])];
    picker.value = "";
    if (files.length > 0) onChosen(files);
  };
  return picker;
}

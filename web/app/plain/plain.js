// The table of a game that has no script: its view as data, and its legal actions as buttons.

import { card, definitions, el, fill } from "../dom.js";
import { spelledOut } from "../wording.js";

/** @import { GameScript, Table } from "../types.js" */

const MAX_BUTTONS = 200;

/** @type {GameScript<Record<string, unknown>>} */
export default {
  rules: [],
  holdMs: () => 600,

  mount(table) {
    const data = el("div", { class: "data", tabindex: 0, role: "group", "aria-label": "View" });
    const buttons = el("div", { class: "row" });
    const form = actionForm(table);
    const actions = card("Your action", buttons, form);
    table.root.append(el("div", { class: "plain" }, actions, card("View", data)));

    return ({ view, turn, playing }) => {
      /** @type {[string, Node][]} */
      const fields = Object.entries(view).map(([name, value]) => [
        spelledOut(name),
        el("code", {}, JSON.stringify(value)),
      ]);
      fill(data, definitions(fields));
      actions.hidden = !playing;
      actions.ariaDisabled = String(!turn);
      // Between turns the buttons stay, so that the focus does.
      if (!turn) return;
      const legal = turn.legal ?? [];
      form.hidden = turn.legal !== null && legal.length <= MAX_BUTTONS;
      /** @param {number | null} id */
      const button = (id) =>
        el(
          "button",
          { class: "button", "data-key": `action ${id}`, onclick: () => table.act(id) },
          id ?? "Default action",
        );
      fill(buttons, legal.slice(0, MAX_BUTTONS).map(button), button(null));
    };
  },
};

/**
 * For an action that has no id, or whose id has no button.
 * @param {Table} table
 */
function actionForm(table) {
  const text = el("input", { "aria-label": "Action, as JSON", placeholder: "Action, as JSON" });
  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    try {
      table.act(JSON.parse(text.value));
    } catch (error) {
      table.refuse(String(error));
    }
  }
  const send = el("button", { class: "button primary" }, "Send");
  return el("form", { class: "row", onsubmit, hidden: true }, text, send);
}

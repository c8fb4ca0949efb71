// A button for each legal action, and a box that narrows them down or takes one as typed.

import { ignoreAbort, Refusal } from "../api.js";
import { card, el, fill, setText } from "../dom.js";
import { number } from "../wording.js";

/** @import { Scene, Table, Turn } from "../types.js" */

const MAX_BUTTONS = 200;
/** With more actions than this there is a box. */
const MAX_WITHOUT_BOX = 12;

/**
 * @param {Table} table
 * @param {boolean} hasText
 */
export function actionsCard(table, hasText) {
  /** @type {Turn | null} */
  let open = null;
  /**
   * The turn that the controls are for. They stay between turns, so that the focus does.
   * @type {{ turn: Turn, labels: string[], inWords: boolean } | undefined}
   */
  let offered;
  let asked = -1;

  const box = el("input", {
    autocapitalize: "off",
    autocomplete: "off",
    spellcheck: "false",
    enterkeyhint: "send",
    oninput: drawButtons,
  });
  const send = el("button", { class: "button primary" }, "Send");
  const form = el("form", { class: "row", onsubmit, hidden: true }, box, send);
  const buttons = el("div", { class: "row choices" });
  const rest = el("p", { class: "muted", "aria-live": "polite" });
  const help = el("pre", { tabindex: 0 });
  const helpFold = el("details", { hidden: true }, el("summary", {}, "What you can type"), help);
  const controls = el("div", { class: "stack", role: "group" }, form, buttons, rest, helpFold);
  const element = card("Your action", controls);

  const isCurrent = () => open !== null && open.number === offered?.turn.number;

  /** @param {Scene} scene */
  function show({ turn, playing }) {
    open = turn;
    element.hidden = !playing;
    if (turn && turn.number !== asked) {
      asked = turn.number;
      offer(turn).catch(ignoreAbort);
    }
    controls.ariaDisabled = String(!isCurrent());
  }

  /** @param {Turn} turn */
  async function offer(turn) {
    const words = hasText ? await table.askText("turn").catch(orNothing) : null;
    if (asked !== turn.number) return;
    const count = turn.legal?.length ?? Infinity;
    offered = { turn, labels: words?.labels ?? (turn.legal ?? []).map(String), inWords: !!words };
    const typed = turn.legal ? "Search or type an action" : "Type an action";
    box.placeholder = box.ariaLabel = words ? typed : "Action, as JSON";
    box.value = "";
    form.hidden = count <= MAX_WITHOUT_BOX;
    setText(help, words?.help ?? "");
    helpFold.hidden = !words || count <= MAX_BUTTONS;
    helpFold.open ||= !turn.legal;
    drawButtons();
    buttons.scrollTop = 0;
    controls.ariaDisabled = String(!isCurrent());
  }

  function drawButtons() {
    if (!offered) return;
    const { turn, labels } = offered;
    const words = box.value.toLowerCase().split(/\s+/);
    const actions = oddOnesFirst((turn.legal ?? []).map((id, at) => ({ id, label: labels[at] })));
    const found = actions.filter(({ label }) => words.every((word) => label.toLowerCase().includes(word)));
    const shown = found.slice(0, MAX_BUTTONS).map(({ id, label }) => button(id, label));
    fill(buttons, turn.legal ? shown : button(null, "Default action"));
    const more = found.length - shown.length;
    const none = turn.legal && found.length === 0 ? "No action has those words." : "";
    setText(rest, more > 0 ? `And ${number(more)} more: type to find one.` : none);
  }

  /**
   * @param {number | null} id
   * @param {string} label
   */
  function button(id, label) {
    const onclick = () => isCurrent() && table.act(id);
    const kind = id === null ? "button quiet" : "button";
    return el("button", { class: kind, "data-key": `action ${id}`, onclick }, label);
  }

  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (!offered || !isCurrent()) return;
    const { turn, inWords } = offered;
    try {
      const action = inWords ? (await table.askText({ read: box.value })).action : JSON.parse(box.value);
      if (open?.number === turn.number) await table.act(action);
    } catch (error) {
      if (error instanceof Refusal || error instanceof SyntaxError) table.refuse(error.message);
      else ignoreAbort(error);
    }
  }

  return { element, show };
}

/**
 * Where most actions begin with one word, as bids do, the few others must not be lost behind them.
 * @param {{ id: number, label: string }[]} actions
 */
function oddOnesFirst(actions) {
  const verbOf = (/** @type {{ label: string }} */ { label }) => label.split(" ")[0];
  const usual = actions.length > MAX_WITHOUT_BOX && verbOf(actions[actions.length >> 1]);
  const odd = actions.filter((action) => verbOf(action) !== usual);
  if (2 * odd.length >= actions.length) return actions;
  return [...odd, ...actions.filter((action) => verbOf(action) === usual)];
}

/**
 * If a game's text fails, its ids can still be played.
 * @param {unknown} error
 */
function orNothing(error) {
  if (error instanceof Refusal) return null;
  throw error;
}

// The deck builder: a set's cards on one side, and the deck's list and faults on the other.

import { attempt, copyButton, field, filePicker } from "../../../app/controls.js";
import { el, icon, refill, setText } from "../../../app/dom.js";
import { sentence } from "../../../app/wording.js";
import { catalogue } from "./catalogue.js";
import { Draft, cardsOf } from "./draft.js";

/** @import { SetupDesk } from "../../../app/types.js" */
/** @import { CardSet } from "../types.js" */

const MAX_LIST_BYTES = 65_536;
const PARTS = [
  { type: "member", label: "Members", size: 48 },
  { type: "live", label: "Lives", size: 12 },
];

/**
 * @param {SetupDesk} desk
 * @param {(name: string, list: string) => Promise<void>} save
 */
export function builder(desk, save) {
  /** @type {CardSet} */
  const set = desk.config.cards;
  const draft = new Draft(desk, update);
  const cards = catalogue(set, draft);
  const meters = PARTS.map(meter);
  const list = el("textarea", { rows: 10, spellcheck: "false", autocapitalize: "off", wrap: "off" });
  list.oninput = () => (draft.list = list.value);
  const name = el("input", { maxlength: 60, autocomplete: "off" });
  name.oninput = () => (desk.memory.name = name.value);
  const verdict = el("div", { class: "verdict", role: "status" });
  const problem = el("p", { class: "problem", role: "alert" });
  const saveButton = button(() => save(name.value, draft.list), "Save deck");

  /**
   * @param {() => unknown} task
   * @param {(Node | string)[]} label
   */
  function button(task, ...label) {
    const made = el("button", { type: "button", class: "button" }, label);
    made.onclick = () => run(made, task);
    return made;
  }

  /** @type {(control: HTMLElement, task: () => unknown) => void} */
  function run(control, task) {
    setText(problem, "");
    attempt(control, task, (text) => setText(problem, text));
  }

  /** @param {File} file */
  async function load(file) {
    if (file.size > MAX_LIST_BYTES) throw new Error(`The file ${file.name} is over 64 KiB.`);
    const bytes = await file.arrayBuffer();
    try {
      draft.list = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    } catch {
      throw new Error(`The file ${file.name} is not UTF-8 text; save it as UTF-8.`);
    }
    update();
  }

  function download() {
    const href = URL.createObjectURL(new Blob([`${draft.list}\n`], { type: "text/plain" }));
    el("a", { href, download: `${name.value.trim() || "deck"}.txt` }).click();
    desk.signal.addEventListener("abort", () => URL.revokeObjectURL(href));
  }

  function update() {
    if (list.value !== draft.list) list.value = draft.list;
    name.value = desk.memory.name ?? "";
    cards.update();
    const held = cardsOf(set, draft.copies);
    for (const { type, show } of meters) {
      show(held.reduce((sum, [card, copies]) => sum + (card.type === type ? copies : 0), 0));
    }
    const faults = draft.faults?.map((fault) => el("li", {}, sentence(fault)));
    const fine = faults && el("p", { class: "fine" }, "This deck is ready to play.");
    refill(verdict, faults?.length ? el("ul", { "aria-label": "Faults" }, faults) : fine);
  }

  const { code, name: example } = set.cards[0];
  const hint = `Type or paste: “4x ${example}”, “${code} x4”, or CSV with the header card,count.`;
  const picker = filePicker({ accept: ".txt,.csv,.tsv", class: "unnamed" }, ([file]) =>
    run(picker, () => load(file)),
  );
  const sheet = el(
    "div",
    { class: "stack sheet" },
    el("div", { class: "row inline" }, field("Save as", name), saveButton),
    problem,
    field("Deck list", list, hint),
    verdict,
    el(
      "div",
      { class: "row" },
      copyButton("Copy", () => draft.list),
      button(download, icon("download"), "Download"),
    ),
    field("Or load a file", picker),
  );
  const limit = el("small", {}, `At most ${set.max_copies} of a card`);
  const counts = el("div", { class: "counts" }, meters.map((it) => it.element), limit);
  const element = el("div", { class: "builder" }, counts, cards.element, sheet);
  // Enter would send the form around the builder, and so take a seat.
  element.onkeydown = (event) => {
    if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
    if (event.target === picker || event.isComposing) return;
    event.preventDefault();
    if (event.target === name) saveButton.click();
  };
  return { element, draft, update };
}

/** @param {{ type: string, label: string, size: number }} part */
function meter({ type, label, size }) {
  const [text, bar] = [el("b", { role: "status" }), el("progress", { max: size, "aria-label": label })];
  const element = el("div", {}, text, bar);
  /** @param {number} count */
  function show(count) {
    setText(text, `${label} ${count} of ${size}`);
    bar.value = count;
    element.className = count === size ? "full" : count > size ? "over" : "";
  }
  return { type, element, show };
}

// Choosing a deck: one of the set's, one that the person saved, or the one in the builder.

import { ignoreAbort } from "../../../app/api.js";
import { afterClick, confirmed, field, taskButton, toast } from "../../../app/controls.js";
import { el, fill, setText } from "../../../app/dom.js";
import { sentence } from "../../../app/wording.js";
import { showCard, strip } from "../cards.js";
import { builder } from "./builder.js";
import { cardsOf } from "./draft.js";

/** @import { Review, SavedSetup, SetupDesk } from "../../../app/types.js" */
/** @import { CardSet } from "../types.js" */

/**
 * What stays when the card set or the pool mode changes.
 * @typedef {object} Memory
 * @property {string} [choice] The menu's value.
 * @property {SavedSetup[]} [saved]
 * @property {string} [list] In the builder.
 * @property {string} [name] In the builder.
 * @property {SavedSetup} [original] The saved deck that the builder started from, or last saved.
 */

const [OWN, BROUGHT, BUILT_IN, SAVED] = ["own", "brought", "set:", "saved:"];

/** @param {SetupDesk} desk */
export function deckEditor(desk) {
  if (!desk.config.pool) return chooser(desk);
  fill(desk.root, el("p", { class: "muted" }, "Nothing: this lobby deals each seat a random deck."));
  return () => null;
}

/** @param {SetupDesk} desk */
function chooser(desk) {
  /** @type {[CardSet, Memory]} */
  const [set, memory] = [desk.config.cards, desk.memory];
  const choice = el("select");
  choice.onchange = () => choose(choice.value);
  const preview = el("ul", { class: "preview", "aria-label": "The deck's cards" });
  const problem = el("p", { class: "problem", role: "alert" });
  const [edit, remove] = [taskButton({}, startFromChosen), taskButton({}, removeChosen, "Delete")];
  const workshop = el("div");
  /** @type {ReturnType<typeof builder> | undefined} Made when it is first shown. */
  let built;

  const savedChoice = () => memory.saved?.find(({ name }) => SAVED + name === choice.value);

  function read() {
    if (choice.value === OWN) return memory.list ?? "";
    if (choice.value === BROUGHT) return desk.brought;
    return savedChoice()?.setup ?? (choice.value.slice(BUILT_IN.length) || null);
  }

  /** @returns {Promise<Omit<Review, "unread">>} */
  async function reviewChosen() {
    const setup = read();
    const known = !savedChoice() && set.decks[String(setup)];
    return known ? { setup: known, faults: [] } : desk.review(setup, { cards: set });
  }

  /** @param {string} [value] */
  function choose(value) {
    memory.choice = value;
    draw();
  }

  function draw() {
    /** @type {(value: string, text: string) => HTMLElement} */
    const option = (value, text) => el("option", { value }, text);
    const named = Object.keys(set.decks).map((name) => option(BUILT_IN + name, name));
    const own = (memory.saved ?? []).map(({ name }) => option(SAVED + name, name));
    fill(
      choice,
      desk.brought !== null && option(BROUGHT, "The deck that is entered now"),
      el("optgroup", { label: set.name }, named.length ? named : option(BUILT_IN, "An even spread")),
      own.length > 0 && el("optgroup", { label: "Your saved decks" }, own),
      option(OWN, "Build or paste a deck…"),
    );
    choice.value = memory.choice ?? (desk.alone ? OWN : "");
    choice.selectedIndex = Math.max(choice.selectedIndex, 0);
    const isOwn = choice.value === OWN;
    workshop.hidden = !isOwn;
    preview.hidden = edit.hidden = isOwn;
    remove.hidden = !savedChoice();
    setText(edit, savedChoice() ? "Edit" : "Start from this deck");
    setText(problem, "");
    if (isOwn) openBuilder();
    else showChosen().catch((error) => setText(problem, sentence(error.message)));
  }

  function openBuilder() {
    if (!built) {
      built = builder(desk, save);
      built.draft.list = memory.list ?? "";
      fill(workshop, built.element);
    }
    built.update();
    return built;
  }

  async function showChosen() {
    const asked = choice.value;
    const { setup, faults } = await reviewChosen();
    await afterClick();
    if (asked !== choice.value) return;
    setText(problem, faults.map((fault) => `${sentence(fault)}.`).join(" "));
    const items = cardsOf(set, setup ?? {}).map(([card, copies]) => {
      const attributes = { type: "button", onclick: () => showCard(card) };
      return el("li", {}, el("button", attributes, strip(card, el("small", {}, `× ${copies}`))));
    });
    fill(preview, items);
  }

  async function startFromChosen() {
    const isUnsaved = memory.list?.trim() && memory.list !== memory.original?.setup;
    const loss = "The deck that is in the builder now has not been saved.";
    if (isUnsaved && !(await confirmed("Start from this deck?", loss, "Replace it"))) return;
    const original = savedChoice();
    const list = original?.setup;
    const copies = typeof list === "string" ? null : (await reviewChosen()).setup;
    const { draft } = openBuilder();
    if (typeof list === "string") draft.list = list;
    else draft.take(copies ?? {});
    Object.assign(memory, { original, name: original?.name });
    choose(OWN);
    choice.focus();
  }

  /** @type {(name: string, list: string) => Promise<void>} */
  async function save(name, list) {
    const saved = await desk.saved.save(name, list, memory.original?.name);
    if (!saved) return;
    memory.original = saved;
    await loadSaved();
    toast(`${saved.name} is saved${built?.draft.faults?.length ? ", with its faults" : ""}.`);
  }

  async function removeChosen() {
    const name = savedChoice()?.name;
    if (name === undefined || !(await desk.saved.remove(name))) return;
    if (memory.original?.name === name) memory.original = undefined;
    await loadSaved();
    choice.focus();
  }

  async function loadSaved() {
    const saved = await desk.saved.list();
    const isNews = JSON.stringify(saved) !== JSON.stringify(memory.saved ?? []);
    memory.saved = saved;
    if (isNews) draw();
  }

  if (desk.brought !== null) memory.choice = BROUGHT;
  draw();
  loadSaved().catch(ignoreAbort);
  const hint = desk.alone ? "" : "Your opponent does not see its list while you play.";
  const head = el("div", { class: "deck-choice" }, field("Deck", choice, hint), el("div", { class: "row" }, edit, remove));
  fill(desk.root, el("div", { class: "stage stack decks" }, head, problem, preview, workshop));
  return read;
}

// Choosing a deck when taking a seat. The server reads the list, and says what is wrong with it.

import { field, menu } from "../../app/controls.js";
import { el, fill, setText } from "../../app/dom.js";
import { showCard, strip, tallied } from "./cards.js";

/** @import { SetupDesk } from "../../app/types.js" */
/** @import { CardSet } from "./types.js" */

const OWN = "own";
const MAX_LIST_BYTES = 65_536;

/** @param {SetupDesk} desk */
export function deckEditor({ root, config }) {
  if (config.pool) {
    fill(root, el("p", { class: "muted" }, "Nothing: this lobby deals each seat a random deck."));
    return () => null;
  }
  return chooser(root, config.cards);
}

/**
 * @param {HTMLElement} root
 * @param {CardSet} set
 */
function chooser(root, set) {
  const names = Object.keys(set.decks);
  /** @type {[string, string][]} */
  const choices = (names.length > 0 ? names : ["An even spread"]).map((name, n) => [`${n}`, name]);
  const choice = menu([...choices, [OWN, "Your own list…"]], "0", { onchange: changed });
  const preview = el("ul", { class: "preview", "aria-label": "The deck's cards" });
  const list = el("textarea", { rows: 9, spellcheck: "false" });
  const problem = el("p", { class: "problem", role: "alert" });
  const file = el("input", { type: "file", accept: ".txt,.csv,.tsv", onchange: load });
  const hint =
    `48 members and 12 lives, at most ${set.max_copies} copies of each. A line reads ` +
    `“${set.cards[0].code} x4” or “4x ${set.cards[0].name}”; CSV has the header card,count.`;
  const own = el(
    "div",
    { class: "stack" },
    field("Deck list", list, hint),
    field("Or load a file", file),
    problem,
  );
  const caption = el("small");
  const byCode = new Map(set.cards.map((card) => [card.code, card]));

  function changed() {
    const deck = set.decks[names[Number(choice.value)]] ?? {};
    const held = Object.entries(deck).flatMap(([code, n]) => Array(n).fill(byCode.get(code)));
    own.hidden = choice.value !== OWN;
    const entries = tallied(own.hidden ? held : set.cards);
    setText(caption, own.hidden ? "" : `The cards of ${set.name}:`);
    const items = entries.map(([card, copies]) => {
      const note = el("small", {}, own.hidden ? `× ${copies}` : card.code);
      const onclick = () => showCard(card);
      return el("li", {}, el("button", { type: "button", onclick }, strip(card, note)));
    });
    fill(preview, items);
  }

  /** @returns {Promise<void>} */
  async function load() {
    const [chosen] = file.files ?? [];
    if (!chosen) return;
    setText(problem, "");
    if (chosen.size > MAX_LIST_BYTES) return setText(problem, `${chosen.name} is over 64 KiB.`);
    const bytes = await chosen.arrayBuffer();
    try {
      list.value = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    } catch {
      setText(problem, `${chosen.name} is not UTF-8 text; save it as UTF-8.`);
    }
  }

  changed();
  const deck = field("Deck", choice, "Your opponent sees the list only after the match.");
  fill(root, el("div", { class: "stage stack" }, deck, own, caption, preview));
  return () => (choice.value === OWN ? list.value : (names[Number(choice.value)] ?? null));
}

import { card, el, fill, fold, keyList } from "../app/dom.js";
import { deckEditor } from "./stage/decks/chooser.js";
import { VERDICT_MS, hasShow, schedule } from "./stage/show.js";
import { endsRound, logLines } from "./stage/log.js";
import { places } from "./stage/places.js";
import { COLOURS, heart, sign } from "./stage/symbols.js";
import { Board } from "./stage/table.js";

/** @import { GameScript } from "../app/types.js" */
/** @import { CardSet, View } from "./stage/types.js" */

const ACTION_MS = 900;

/** @type {GameScript<View>} */
export default {
  rules: [
    "You start with 6 cards and 3 energy. After each round you draw a card, gain 1 energy (up to 12), and all that you spent comes back.",
    "Play members to your three slots, paying energy: one play a slot each round. Replacing a member costs only the difference.",
    "Activating a member, once a round, taps it: its hearts still count, its blades do not.",
    "Set up to three lives (songs) face down, then pass.",
    "Then both perform. Each blade on an untapped member reveals a card, which may cheer a heart.",
    "Lives are tried in order. One passes if your hearts cover its needs, on top of those that have passed. One that fails stays set for the next round.",
    "The higher total of passed lives takes a point. Equal totals above 0 take one each.",
    "Bonus hearts, bonus blades and boost expire with the round. Members stay, and untap.",
    "Three points win, and both at once is a draw.",
  ],
  holdMs: (view) => (hasShow(view) ? schedule(view).end + VERDICT_MS : ACTION_MS),
  caption: (view) => (endsRound(view) ? `End of round ${view.round - 1}` : `Round ${view.round}`),
  scores: ({ seats }) => seats.map(({ points }) => points),
  scoreName: "Points",
  toAct: ({ to_act }) => (to_act === null ? [] : [to_act]),
  places,
  afterTimeout: "you passed",
  setup: deckEditor,
  setupNeeds: ["cards", "pool"],
  setupName: "deck",

  mount(table) {
    /** @type {CardSet} */
    const set = table.match.config.cards;
    const cards = Object.fromEntries(set.cards.map((each) => [each.id, each]));
    const info = { cards, names: table.names };
    const board = new Board(table, info);
    const log = el("ol", { class: "stage log", tabindex: 0, "aria-label": "Moves, newest first" });
    table.root.append(board.element);
    table.side.append(card("Moves", log), fold("Signs and keys", legend()));
    return (scene) => {
      board.draw(scene);
      fill(log, logLines(info, scene));
    };
  },
};

function legend() {
  const signs = [
    ...COLOURS.map((colour) => [heart(colour), colour === "any" ? "wild, or any" : colour]),
    [sign("blade"), "blades"],
    [sign("energy"), "energy"],
    [sign("star"), "score"],
  ];
  return el(
    "div",
    { class: "stage stack" },
    el(
      "ul",
      { class: "legend" },
      signs.map((parts) => el("li", {}, parts)),
    ),
    el("p", {}, el("b", {}, "Charge"), " turns your deck's top card into energy, for good."),
    el("p", {}, el("b", {}, "Boost"), " adds to this round's total, if a live passes."),
    keyList([
      ["Pick a card", "←", "→"],
      ["Play it, or with none, activate", "1", "2", "3"],
      ["Set the live", "S"],
      ["Read the card", "R"],
      ["Put it down", "Esc"],
      ["Pass", "P"],
    ]),
  );
}

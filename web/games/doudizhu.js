import { counted } from "../app/wording.js";
import { board } from "./doudizhu/board.js";
import { controls } from "./doudizhu/controls.js";
import { Hand } from "./doudizhu/hand.js";
import { panels } from "./doudizhu/panels.js";
import { places } from "./doudizhu/places.js";
import { isBomb, newestMove } from "./doudizhu/view.js";

/** @import { GameScript } from "../app/types.js" */
/** @import { View } from "./doudizhu/view.js" */

/** @type {GameScript<View>} */
export default {
  rules: [
    "The landlord plays against three farmers. The first to shed every card wins for their side.",
    "The landlord takes the 8 bottom cards and leads. With bidding, the highest bidder is the " +
      "landlord, and the bid is the stake.",
    "Cards rise from 3 to ace, then 2, the small joker ☆ and the big joker ★. There are no suits.",
    "Lead a single, a pair, a triple, or a triple with a pair. Or lead a run within 3 to ace: " +
      "5 or more singles, 3 or more pairs, or 2 or more triples, which may each carry a pair.",
    "Beat a move with a higher one of the same kind and length, or pass. After three passes, " +
      "whoever played it leads again.",
    "Four or more of a rank are a bomb, which beats any other kind and any shorter bomb. " +
      "All four jokers are the rocket, which beats everything.",
    "If the landlord wins, each farmer pays them the stake. If a farmer does, the landlord pays " +
      "it to each of the three. Each big bomb, of 6 or more cards or the rocket, doubles it.",
  ],
  places,
  holdMs(view) {
    const move = newestMove(view);
    if (move?.type === "pass") return 450;
    return move && isBomb(move) ? 1300 : 850;
  },
  caption(view) {
    if (view.phase === "bidding") return view.deal > 1 ? "Bidding on the second deal" : "Bidding";
    const move = newestMove(view);
    if (view.winner) return `Over after ${counted(view.history.length, "turn")}`;
    return move ? `Turn ${move.turn + 1}: ${move.name}` : "The landlord leads";
  },
  scores: ({ sizes }) => sizes,
  scoreName: "Cards left",
  toAct: ({ to_act }) => (to_act === null ? [] : [to_act]),
  afterTimeout: "you passed or, on a lead, played your lowest card",

  mount(table) {
    const hand = new Hand();
    const bar = controls(table, hand);
    const drawBoard = board(table, bar.element, hand.element);
    const drawPanels = panels(table);
    return (scene) => {
      const { view, playing } = scene;
      hand.show(playing ? (view.hand ?? "") : "", view.phase === "play");
      drawBoard(scene);
      bar.update(scene);
      drawPanels(scene);
    };
  },
};

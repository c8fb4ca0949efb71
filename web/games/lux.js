import { el, fill, fold, placard, setText } from "../app/dom.js";
import { Board } from "./lux/board.js";
import { Controller } from "./lux/controller.js";
import { Memories } from "./lux/memory.js";
import { legend, parameters, scoreLine, scoreboard } from "./lux/panels.js";
import { places } from "./lux/places.js";
import { tally } from "./lux/scores.js";
import { MATCHES, TEAMS, progressOf, worldOf } from "./lux/world.js";

/** @import { GameScript } from "../app/types.js" */
/** @import { View } from "./lux/world.js" */

const STEP_MS = 140;
const ONLY_SCORE = "The public viewpoint holds only what both teams know, which is the score.";

/** @type {GameScript<View>} */
export default {
  rules: [
    "Five matches of 100 steps are played on one map. Win most of them.",
    "More points win a match. If they are equal, more energy does, and then a coin.",
    "Hidden point tiles lie within two tiles of a relic. Each one that you stand on scores every step.",
    "Moving and sapping cost energy, and tiles give or drain it. Asteroids block; nebula hides and may drain.",
    "A sap drains enemies on a tile and around it. Below zero, a unit dies. Where enemies meet, the side with more energy survives.",
    "The map is mirrored along its diagonal, and drifts.",
  ],
  places,
  holdMs: () => STEP_MS,
  scoreName: "Points in the match",
  scores: (view, before, { config }) => tally(view, before, config.rules).points,
  toAct: () => TEAMS,
  afterTimeout: "your units stood still for a step",
  rapid: true,
  deduces: true,

  caption(view) {
    const { match, step, over } = progressOf(view);
    return `Match ${match} of ${MATCHES} · ${over ? "over" : `step ${step}`}`;
  },

  mount(table) {
    const { root, side, match, names, signal } = table;
    const memories = new Memories();
    const board = new Board(names, signal);
    const key = legend(board, names);
    const score = el("section", { class: "card score", "aria-label": "Score" });
    const params = el("div");
    const line = el("p", { class: "score-line" });
    board.strip.prepend(line);
    const whyNoBoard = el("p");
    const noBoard = placard("No board from here", whyNoBoard);
    const panels = el("div", { class: "panels" }, score, key.element);
    const layout = el("div", { class: "lux", hidden: true }, board.element, noBoard, panels);
    root.append(el("div", { class: "lux-frame" }, layout));
    const paramsFold = fold("Parameters", params, true);
    side.append(paramsFold);

    /** @type {Controller | null} */
    let controller = null;
    let viewKind = "";

    return (scene) => {
      const { view, viewer, frame, earlier, playing, fullOpens } = scene;
      const world = worldOf(view, earlier(frame - 1));
      const memory = typeof viewer === "number" ? memories.at(scene, viewer) : null;
      if (playing && !controller && typeof viewer === "number") {
        controller = new Controller(table, viewer, board);
        score.after(controller.element);
        side.prepend(controller.help, el("div", { class: "lux slot" }, key.element));
        key.remember();
        paramsFold.open = false;
      }
      if (!playing && controller) {
        controller.dispose();
        controller = null;
        score.after(key.element);
        paramsFold.open = true;
      }
      if (viewKind !== (viewKind = typeof viewer === "number" ? "seat" : viewer)) {
        fill(params, parameters("params" in view ? view.params : match.config));
        layout.dataset.view = key.element.dataset.view = viewKind;
      }
      layout.hidden = false;
      noBoard.hidden = world !== null;
      const remedy = fullOpens
        ? `Anything more could be passed to a player, so the board is shown ${fullOpens}.`
        : "Choose a player's, or Everything.";
      setText(whyNoBoard, `${ONLY_SCORE} ${remedy}`);
      fill(score, scoreboard(scene, world, names, match.config.rules));
      fill(line, scoreLine(scene, match.config.rules));
      board.show(world, memory, scene.advanced ? STEP_MS / scene.speed : null);
      if (world && memory) controller?.update(scene, world, memory);
    };
  },
};

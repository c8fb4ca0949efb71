import { el, fill, placard } from "../app/dom.js";
import { board } from "./lux/board.js";
import { legend, parameters, scoreboard } from "./lux/panels.js";
import { MATCHES, progressOf, worldOf } from "./lux/world.js";

/** @import { GameScript } from "../app/types.js" */
/** @import { View } from "./lux/world.js" */

/** @type {GameScript<View>} */
export default {
  rules: [],
  holdMs: () => 125,

  caption(view) {
    const { match, step, over } = progressOf(view);
    return `Match ${match} of ${MATCHES} · ${over ? "over" : `step ${step}`}`;
  },

  mount({ root, side, names, signal }) {
    const layers = { energy: true, vision: true };
    const map = board(names, layers, signal);
    const score = el("section", { class: "card score" });
    const params = el("section", { class: "card params full-only" });
    const noBoard = placard(
      "The board is hidden",
      el(
        "p",
        {},
        "The public view holds only what both teams know, which is the score. Anything more " +
          "could be passed to a player. Once a match is over, every viewpoint is open.",
      ),
    );
    side.append(el("div", { class: "lux slot" }, score, legend(layers, map.repaint), params));
    const layout = el("div", { class: "lux", hidden: true }, map.element, noBoard);
    root.append(layout);

    return (scene) => {
      const { view, viewer, frame, earlier } = scene;
      const world = worldOf(view, earlier(frame - 1));
      layout.hidden = false;
      layout.dataset.sight = typeof viewer === "number" ? "seat" : viewer;
      noBoard.hidden = world !== null;
      fill(score, scoreboard(scene, world, names));
      if ("params" in view && !params.hasChildNodes()) {
        fill(params, el("h2", {}, "Parameters"), parameters(view.params));
      }
      map.show(world);
    };
  },
};

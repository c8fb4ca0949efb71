// Where a bot's marks go on the board.

import { svg } from "../../app/dom.js";
import { SIZE, onMap, worldOf } from "./world.js";

/** @import { Places } from "../../app/notes/types.js" */
/** @import { View } from "./world.js" */

// Large enough that no browser's smallest font size changes a label.
const TILE = 40;

/**
 * @param {HTMLElement} root
 * @param {View} view
 * @param {number} seat
 * @returns {Places | null}
 */
export function places(root, view, seat) {
  const [world, board] = [worldOf(view, undefined), root.querySelector(".lux .board")];
  if (!world || !board) return null;
  if (!board.querySelector(".bot-layer")) {
    const viewBox = `0 0 ${SIZE * TILE} ${SIZE * TILE}`;
    for (const canvas of board.querySelectorAll("canvas")) {
      canvas.after(svg("svg", { class: "bot-layer", viewBox, "aria-hidden": true }));
    }
  }
  const [under, over] = board.querySelectorAll("svg");
  return {
    grid: {
      under,
      over,
      size: TILE,
      has: ([x, y]) => onMap({ x, y }),
      centre: (cell) => cell.map((along) => (along + 0.5) * TILE),
      outline: ([x, y]) => `M${x * TILE} ${y * TILE}h${TILE}v${TILE}h${-TILE}z`,
      cellAt: (x, y) => [Math.floor(x / TILE), Math.floor(y / TILE)],
    },
    unit(id) {
      const unit = world.units.find((each) => each.team === seat && String(each.id) === id);
      return unit && [unit.x, unit.y];
    },
  };
}

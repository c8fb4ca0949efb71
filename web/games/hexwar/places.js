// Where a bot's marks go on the map.

import { svg } from "../../app/dom.js";
import { RADIUS, centre, hexAt, outline } from "./hexes.js";
import { unitCalled } from "./world.js";

/** @import { Places } from "../../app/notes/types.js" */
/** @import { Match } from "../../app/types.js" */
/** @import { View } from "./world.js" */

/**
 * @param {HTMLElement} root
 * @param {View} view
 * @param {number} _
 * @param {Match} match
 * @returns {Places | null}
 */
export function places(root, view, _, { config }) {
  const fog = root.querySelector(".hexwar .scroller .fog");
  const drawing = fog?.parentElement;
  if (!fog || !drawing) return null;
  if (!drawing.querySelector(".bot-layer")) {
    fog.after(svg("g", { class: "bot-layer" }));
    drawing.append(svg("g", { class: "bot-layer", style: { "--lettering": 0.65 } }));
  }
  const [under, over] = /** @type {NodeListOf<SVGElement>} */ (drawing.querySelectorAll(".bot-layer"));
  return {
    grid: {
      under,
      over,
      size: Math.sqrt(3) * RADIUS,
      has: ([q, r]) => config.map.grid[q]?.[r] >= 0,
      centre,
      outline: (hex) => outline(hex),
      cellAt: hexAt,
    },
    unit: (id) => unitCalled(view, id)?.pos,
  };
}

// Clicks and dragged boxes on the board. A finger's drag pans it, unless a box was asked for.

import { manhattan } from "./world.js";

/** @import { Board } from "./board.js" */
/** @import { Position } from "./world.js" */

const MIN_DRAG_TILES = 0.5;

/**
 * @param {Board} board
 * @param {AbortSignal} signal
 * @param {object} handlers
 * @param {(tile: Position, how: { adding: boolean, secondary: boolean }) => void} handlers.click
 * @param {(box: [Position, Position] | null) => void} handlers.drag
 * @param {(inside: (tile: Position) => boolean, adding: boolean) => void} handlers.box
 */
export function followPointer(board, signal, { click, drag, box }) {
  const { surface, pane } = board;
  /** @type {Position | null} */
  let start = null;
  let dragging = false;

  /** @param {PointerEvent} event */
  function press(event) {
    if (pane.wasPinch()) return cancel();
    start = pane.placeUnder(event);
    surface.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  function move(event) {
    if (!start || event.buttons !== 1) return;
    const here = pane.placeUnder(event);
    dragging ||= manhattan(start, here) > MIN_DRAG_TILES;
    if (dragging) drag([start, here]);
  }

  /** @param {PointerEvent} event */
  function release(event) {
    const [from, to, tile] = [start, pane.placeUnder(event), board.tileAt(event)];
    if (from && dragging) {
      /** @param {"x" | "y"} axis @param {Position} tile */
      const spans = (axis, tile) =>
        tile[axis] + 1 > Math.min(from[axis], to[axis]) &&
        tile[axis] < Math.max(from[axis], to[axis]);
      box((tile) => spans("x", tile) && spans("y", tile), event.shiftKey);
    } else if (from && tile) click(tile, { adding: event.shiftKey, secondary: event.button === 2 });
    cancel();
  }

  function cancel() {
    if (dragging) drag(null);
    [start, dragging] = [null, false];
  }

  surface.addEventListener("pointerdown", press, { signal });
  surface.addEventListener("pointermove", move, { signal });
  surface.addEventListener("pointerup", release, { signal });
  surface.addEventListener("pointercancel", cancel, { signal });
  surface.addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
}

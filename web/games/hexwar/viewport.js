// The window on the map, and what a pointer does in it.

import { zoomPane } from "../shared/zoom.js";
import { RADIUS, centre, hexAt } from "./hexes.js";

/** @import { Hex } from "./hexes.js" */

const MARGIN = 1.4 * RADIUS;
// In pixels for one unit of the drawing.
const CLOSEST = 2.6;
const EASY_TO_HIT = 1.1;
const DRAG_PIXELS = 6;

/**
 * @param {SVGSVGElement} drawing
 * @param {Hex[]} hexes
 * @param {{ point: (hex: Hex | null) => void, pick: (hex: Hex, byTouch: boolean) => void }} on
 * @param {AbortSignal} signal
 */
export function viewport(drawing, hexes, on, signal) {
  const [[left, width], [top, height]] = [0, 1].map((axis) => {
    const along = hexes.map((hex) => centre(hex)[axis]);
    const least = Math.min(...along);
    return [least - MARGIN, Math.max(...along) - least + 2 * MARGIN];
  });
  drawing.setAttribute("viewBox", `${left} ${top} ${width} ${height}`);
  const facts = { label: "Map", width, height, closest: CLOSEST };
  const pane = zoomPane(drawing, facts, () => on.point(null), signal);
  const { scroller } = pane;
  let dragged = false;
  let byTouch = false;

  /** @param {Hex} hex */
  const placeOf = (hex) => ({ x: centre(hex)[0] - left, y: centre(hex)[1] - top });

  /** @param {MouseEvent} event */
  function hexUnder(event) {
    const { x, y } = pane.placeUnder(event);
    return hexAt(left + x, top + y);
  }

  scroller.onpointerdown = (event) => {
    [dragged, byTouch] = [false, event.pointerType === "touch"];
    const onScrollbar = event.target === scroller;
    if (byTouch || onScrollbar || event.button !== 0) return;
    const [x, y] = [scroller.scrollLeft + event.x, scroller.scrollTop + event.y];
    const held = new AbortController();
    /** @param {PointerEvent} now */
    function drag(now) {
      dragged ||= Math.hypot(now.x - event.x, now.y - event.y) > DRAG_PIXELS;
      if (dragged) scroller.scrollTo(x - now.x, y - now.y);
    }
    addEventListener("pointermove", drag, { signal: held.signal });
    addEventListener("pointerup", () => held.abort(), { signal: held.signal });
  };
  scroller.onpointermove = (event) => event.pointerType !== "touch" && on.point(hexUnder(event));
  scroller.onpointerleave = (event) => event.pointerType !== "touch" && on.point(null);
  // A click is lost if its element is drawn again while the button is down, but this is not.
  drawing.onpointerup = (event) => {
    if (!dragged && !pane.wasPinch() && event.button === 0) on.pick(hexUnder(event), byTouch);
  };

  return {
    element: pane.element,
    buttons: pane.buttons,
    zoomKeys: pane.keys,
    focus: () => scroller.focus({ preventScroll: true }),
    closeIn: (/** @type {Hex} */ hex) => pane.show(placeOf(hex), EASY_TO_HIT),
    reveal: (/** @type {Hex} */ hex) => pane.reveal(placeOf(hex), 4 * RADIUS),
  };
}

// A window on the map that zooms and pans. Touch and the keyboard pan it as they do any scroller.

import { el } from "../../app/dom.js";
import { RADIUS, centre, hexAt } from "./hexes.js";

/** @import { Hex } from "./hexes.js" */

const MARGIN = 1.4 * RADIUS;
// In pixels for one unit of the drawing.
const CLOSEST = 2.6;
const EASY_TO_HIT = 1.1;
const ZOOM_STEP = 1.35;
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
  const scroller = el(
    "div",
    { class: "scroller", tabindex: 0, role: "group", "aria-label": "Map" },
    drawing,
  );
  const button = (/** @type {string} */ label, /** @type {string} */ sign, by = 1) =>
    el("button", { "aria-label": label, title: label, onclick: () => zoom(by) }, sign);
  const [closer, farther] = [button("Zoom in", "+"), button("Zoom out", "−", -1)];
  const element = el("div", { class: "viewport", style: { "--shape": width / height } }, scroller);
  /** 0 shows the whole map, whatever the window's size. */
  let wanted = 0;
  let scale = 1;
  let dragged = false;
  let byTouch = false;

  /** @param {Hex} hex */
  function onScreen(hex) {
    const [box, [x, y]] = [drawing.getBoundingClientRect(), centre(hex)];
    return { x: box.left + (x - left) * scale, y: box.top + (y - top) * scale };
  }

  /** @param {{ x: number, y: number }} point */
  function hexUnder({ x, y }) {
    const box = drawing.getBoundingClientRect();
    return hexAt(left + (x - box.left) / scale, top + (y - box.top) / scale);
  }

  function middle() {
    const box = scroller.getBoundingClientRect();
    return { x: box.left + box.width / 2, y: box.top + box.height / 2 };
  }

  function resize() {
    const room = scroller.getBoundingClientRect();
    const whole = Math.min((room.width - 1) / width, (room.height - 1) / height, CLOSEST);
    scale = Math.max(whole, Math.min(wanted, CLOSEST));
    drawing.style.width = `${width * scale}px`;
    drawing.style.height = `${height * scale}px`;
    closer.ariaDisabled = String(scale === CLOSEST);
    farther.ariaDisabled = String(scale === whole);
  }

  /** @param {number} steps */
  function zoom(steps, about = middle()) {
    const anchor = hexUnder(about);
    const before = onScreen(anchor);
    wanted = scale * ZOOM_STEP ** steps;
    resize();
    const after = onScreen(anchor);
    scroller.scrollBy(after.x - before.x, after.y - before.y);
    on.point(null);
  }

  /** @param {Hex} hex */
  function centreOn(hex) {
    const [at, to] = [onScreen(hex), middle()];
    scroller.scrollBy(at.x - to.x, at.y - to.y);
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
    if (!dragged && event.button === 0) on.pick(hexUnder(event), byTouch);
  };
  scroller.onwheel = (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoom(Math.max(-1, Math.min(-event.deltaY / 50, 1)), event);
  };
  const observer = new ResizeObserver(resize);
  observer.observe(element);
  signal.addEventListener("abort", () => observer.disconnect());

  return {
    element,
    buttons: [farther, closer],
    zoom,

    /** @param {Hex} hex */
    closeIn(hex) {
      wanted = EASY_TO_HIT;
      resize();
      centreOn(hex);
    },

    /** @param {Hex} hex */
    reveal(hex) {
      const [at, to, edge] = [onScreen(hex), middle(), 4 * RADIUS * scale];
      const [dx, dy] = [Math.abs(at.x - to.x) + edge, Math.abs(at.y - to.y) + edge];
      if (dx > scroller.clientWidth / 2 || dy > scroller.clientHeight / 2) centreOn(hex);
    },
  };
}

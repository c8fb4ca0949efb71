// A window on a board that zooms: by its buttons, Ctrl and the wheel, or two fingers.
// Touch and the keyboard pan it as they do any scroller.

import { el } from "../../app/dom.js";

/** @typedef {{ x: number, y: number }} Point */

const ZOOM_STEP = 1.35;

/**
 * Places on the board are in its own units, from its top left corner. A scale is in pixels a unit.
 * @param {HTMLElement | SVGElement} board
 * @param {{ label: string, width: number, height: number, closest: number }} facts
 * @param {() => void} onZoom
 * @param {AbortSignal} signal
 */
export function zoomPane(board, { label, width, height, closest }, onZoom, signal) {
  const scroller = el(
    "div",
    { class: "scroller", tabindex: 0, role: "group", "aria-label": label },
    board,
  );
  /** @type {(name: string, sign: string, steps: number) => HTMLElement} */
  const button = (name, sign, steps) =>
    el(
      "button",
      { class: "zoom-button", "aria-label": name, title: name, onclick: () => zoom(steps) },
      sign,
    );
  const [farther, closer] = [button("Zoom out", "−", -1), button("Zoom in", "+", 1)];
  const element = el("div", { class: "zoom-pane", style: { "--shape": width / height } }, scroller);
  /** 0 shows the whole board, whatever the window's size. */
  let wanted = 0;
  let scale = 1;
  let pinched = false;
  /** @type {{ spread: number, scale: number, place: Point } | null} As the second finger landed. */
  let pinch = null;

  /** @param {Point} place */
  function onScreen({ x, y }) {
    const box = board.getBoundingClientRect();
    return { x: box.left + x * scale, y: box.top + y * scale };
  }

  /** @param {Point} point On the screen. */
  function placeUnder({ x, y }) {
    const box = board.getBoundingClientRect();
    return { x: (x - box.left) / scale, y: (y - box.top) / scale };
  }

  function middle() {
    const box = scroller.getBoundingClientRect();
    return { x: box.left + box.width / 2, y: box.top + box.height / 2 };
  }

  function resize() {
    const room = scroller.getBoundingClientRect();
    const whole = Math.min((room.width - 1) / width, (room.height - 1) / height, closest);
    scale = Math.max(whole, Math.min(wanted, closest));
    board.style.width = `${width * scale}px`;
    board.style.height = `${height * scale}px`;
    closer.ariaDisabled = String(scale === closest);
    farther.ariaDisabled = String(scale === whole);
  }

  /**
   * Shows a place at a point of the screen, as nearly as the board's edges allow.
   * @param {Point} place
   */
  function show(place, newScale = wanted, point = middle()) {
    wanted = newScale;
    resize();
    const at = onScreen(place);
    scroller.scrollBy(at.x - point.x, at.y - point.y);
  }

  /** @param {number} steps */
  function zoom(steps, about = middle()) {
    show(placeUnder(about), scale * ZOOM_STEP ** steps, about);
    onZoom();
  }

  /** @param {TouchEvent} event */
  function followFingers(event) {
    if (event.touches.length !== 2) return void (pinch = null);
    if (event.cancelable) event.preventDefault();
    const [one, other] = event.touches;
    const between = { x: (one.clientX + other.clientX) / 2, y: (one.clientY + other.clientY) / 2 };
    const spread = Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) || 1;
    pinch ??= { spread, scale, place: placeUnder(between) };
    show(pinch.place, (pinch.scale * spread) / pinch.spread, between);
    onZoom();
  }

  scroller.addEventListener("touchstart", followFingers, { passive: false });
  scroller.addEventListener("touchmove", followFingers, { passive: false });
  scroller.addEventListener("pointerdown", (event) => (pinched = !event.isPrimary), true);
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
    scroller,
    buttons: [farther, closer],
    keys: { "+": () => zoom(1), "=": () => zoom(1), "-": () => zoom(-1) },
    onScreen,
    placeUnder,
    show,
    /** Whether a second finger joined the latest press, which is then no tap. */
    wasPinch: () => pinched,

    /**
     * Pans to a place, unless it is in view with a margin around it.
     * @param {Point} place
     * @param {number} margin
     */
    reveal(place, margin) {
      const [at, to] = [onScreen(place), middle()];
      const [dx, dy] = [at.x - to.x, at.y - to.y].map((it) => Math.abs(it) + margin * scale);
      if (dx > scroller.clientWidth / 2 || dy > scroller.clientHeight / 2) show(place);
    },
  };
}

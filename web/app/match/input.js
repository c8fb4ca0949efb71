// Keeps clicks and keys from doing what the person did not mean.

// Not every browser counts taps, as all count clicks.
const DOUBLE_TAP_MS = 500;
const DOUBLE_TAP_PIXELS = 40;

/**
 * A turn that opens during a double click, or while a key is held, does not get the rest of it.
 * @param {HTMLElement[]} areas Where the game's script draws.
 * @param {() => number | undefined} openTurn The number of the turn that may be answered now.
 * @param {AbortSignal} signal
 */
export function dropRepeatsAcrossTurns(areas, openTurn, signal) {
  const options = { capture: true, signal };
  let byMouse = true;
  /** @type {{ event: MouseEvent, turn: number | undefined } | null} */
  let lastClick = null;
  /** @type {number | undefined} */
  let turnAtKeyPress;

  /**
   * @param {Event} event
   * @param {number | undefined} beganIn
   */
  function dropIfNewTurn(event, beganIn) {
    if (openTurn() === undefined || openTurn() === beganIn) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  /** @param {MouseEvent} event */
  function click(event) {
    if (event.detail === 0) return; // by a key
    const first = lastClick;
    lastClick = { event, turn: openTurn() };
    const second = first && (byMouse ? event.detail > 1 : isDoubleTap(first.event, event));
    const path = event.composedPath();
    if (second && areas.some((area) => path.includes(area))) dropIfNewTurn(event, first.turn);
  }

  /** @param {KeyboardEvent} event */
  function keydown(event) {
    if (event.repeat) dropIfNewTurn(event, turnAtKeyPress);
    else turnAtKeyPress = openTurn();
  }

  addEventListener("pointerdown", (event) => (byMouse = event.pointerType === "mouse"), options);
  addEventListener("click", click, options);
  addEventListener("keydown", keydown, options);
}

/** @type {(first: MouseEvent, second: MouseEvent) => boolean} */
const isDoubleTap = (first, second) =>
  second.timeStamp - first.timeStamp < DOUBLE_TAP_MS &&
  Math.hypot(second.x - first.x, second.y - first.y) < DOUBLE_TAP_PIXELS;

/**
 * A control that was used with a pointer gives up the focus, or it would take the next Space.
 * @param {HTMLElement} page
 * @param {AbortSignal} signal
 */
export function blurAfterPointer(page, signal) {
  const options = { capture: true, signal };
  let byPointer = false;
  /** @type {(controls: string) => (event: Event) => void} */
  const blur = (controls) => (event) => {
    const control = event.target instanceof Element && event.target.closest(controls);
    if (byPointer && control instanceof HTMLElement) control.blur();
  };
  addEventListener("pointerdown", () => (byPointer = true), options);
  addEventListener("keydown", () => (byPointer = false), options);
  page.addEventListener("click", blur("button, summary, [type=checkbox]"), options);
  page.addEventListener("change", blur("select"), options);
}

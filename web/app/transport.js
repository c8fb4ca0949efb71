import { el, icon, setText } from "./dom.js";
import { SPEEDS } from "./playback.js";

/** @import { Playback } from "./playback.js" */

const LONG_STEP = 10;

/**
 * The bar of playback controls, and their keys.
 * @param {Playback} playback
 * @param {() => void} nextViewpoint
 * @param {AbortSignal} signal
 */
export function transport(playback, nextViewpoint, signal) {
  /** @type {Record<string, (long?: boolean) => void>} */
  const keys = {
    " ": () => playback.toggle(),
    k: () => playback.toggle(),
    arrowleft: (long) => playback.step(long ? -LONG_STEP : -1),
    arrowright: (long) => playback.step(long ? LONG_STEP : 1),
    home: () => playback.seek(0),
    end: () => playback.seek(playback.last),
    "-": () => playback.shiftSpeed(-1),
    "+": () => playback.shiftSpeed(1),
    "=": () => playback.shiftSpeed(1),
    l: () => playback.pin(),
    v: nextViewpoint,
  };
  addEventListener(
    "keydown",
    (event) => {
      const command = keys[event.key.toLowerCase()];
      if (!command || event.ctrlKey || event.metaKey || event.altKey || isTaken(event)) return;
      event.preventDefault();
      command(event.shiftKey);
    },
    { signal },
  );

  /**
   * @param {string} label
   * @param {string} key
   * @param {Node[]} icons
   */
  const button = (label, key, ...icons) =>
    el("button", { "aria-label": label, title: label, onclick: () => keys[key]() }, icons);
  const toggle = button("Play", " ", icon("play"), icon("pause"));
  toggle.className = "toggle";
  const seek = el("input", {
    type: "range",
    "aria-label": "Position",
    max: 0,
    oninput: () => playback.seek(seek.valueAsNumber),
  });
  const speed = el(
    "select",
    { "aria-label": "Speed", onchange: () => playback.setSpeed(Number(speed.value)) },
    SPEEDS.map((value) => el("option", { value }, `${value}×`)),
  );
  const live = el("button", { class: "button go-live", onclick: () => playback.pin() });
  const caption = el("span", { class: "caption" });
  const counter = el("span", { class: "counter" });
  const element = el(
    "div",
    { class: "card transport", role: "group", "aria-label": "Playback" },
    el(
      "div",
      { class: "buttons" },
      button("First frame", "home", icon("first")),
      button("Step back", "arrowleft", icon("back")),
      toggle,
      button("Step forward", "arrowright", icon("forward")),
      button("Last frame", "end", icon("last")),
    ),
    el("div", { class: "track" }, caption, counter, seek),
    el("div", { class: "pace" }, live, speed),
  );

  /** @param {{ caption: string, live: boolean, loading: boolean }} state */
  function update(state) {
    const { position, last, playing } = playback;
    toggle.ariaLabel = toggle.title = playing ? "Pause" : "Play";
    toggle.classList.toggle("playing", playing);
    seek.max = String(last);
    seek.value = String(position);
    seek.ariaValueText = state.caption;
    seek.style.setProperty("--played", `${last ? (100 * position) / last : 0}%`);
    if (speed.value !== String(playback.speed)) speed.value = String(playback.speed);
    // A frame or two of lag is ordinary playback, and should not make the button flicker.
    const atEdge = playing && last - position <= 2;
    live.hidden = !state.live;
    live.classList.toggle("at-edge", atEdge);
    setText(live, atEdge ? "Live" : "Go live");
    setText(caption, state.caption);
    setText(counter, `${position} / ${last}${state.loading ? "…" : ""}`);
  }

  return { element, update };
}

/**
 * Whether the focused control has its own use for this key.
 * @param {KeyboardEvent} event
 */
function isTaken({ target, key }) {
  if (!(target instanceof Element)) return false;
  if (target.matches("select, textarea, input:not([type=range], [type=checkbox])")) return true;
  return key === " " && target.matches("button, summary, [type=checkbox]");
}

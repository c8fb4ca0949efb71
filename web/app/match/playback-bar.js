import { el, icon, onKeys, setText } from "../dom.js";
import { SPEEDS } from "./playback.js";

/** @import { Playback } from "./playback.js" */

const LONG_STEP = 10;

/**
 * The bar of playback controls, and their keys.
 * @param {Playback} playback
 * @param {() => boolean} keysActive
 * @param {AbortSignal} signal
 */
export function playbackBar(playback, keysActive, signal) {
  /** @type {Record<string, (event?: KeyboardEvent) => void>} */
  const keys = {
    " ": () => playback.toggle(),
    arrowleft: (event) => playback.step(event?.shiftKey ? -LONG_STEP : -1),
    arrowright: (event) => playback.step(event?.shiftKey ? LONG_STEP : 1),
    home: () => playback.step(-Infinity),
    end: () => playback.step(Infinity),
    "-": () => playback.shiftSpeed(-1),
    "+": () => playback.shiftSpeed(1),
    "=": () => playback.shiftSpeed(1),
  };
  onKeys(signal, keysActive, keys);

  /**
   * @param {string} label
   * @param {string} key
   * @param {Node[]} icons
   */
  const button = (label, key, ...icons) =>
    el("button", { "aria-label": label, title: label, onclick: () => keys[key]() }, icons);
  const toggle = button("Play", " ", icon("play"), icon("pause"));
  toggle.className = "toggle";
  const seek = el("input", { type: "range", "aria-label": "Position", max: 0 });
  seek.oninput = () => playback.step(seek.valueAsNumber - playback.position);
  const speed = el(
    "select",
    { "aria-label": "Speed" },
    SPEEDS.map((value) => el("option", { value }, `${value}×`)),
  );
  speed.onchange = () => playback.setSpeed(Number(speed.value));
  const live = el("button", { class: "button", onclick: () => keys.end() }, "Go live");
  const caption = el("span", { class: "caption" });
  const counter = el("span", { class: "counter" });
  const element = el(
    "div",
    { class: "card playback-bar", role: "group", "aria-label": "Playback" },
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
    live.hidden = !state.live || playback.following;
    setText(caption, state.caption);
    setText(counter, `${position} / ${last}${state.loading ? "…" : ""}`);
  }

  return { element, update };
}

// The score and the time used, along the frames of a match. A click on either seeks.

import { el, fill, seatClass, seatMark, setText, svg } from "../dom.js";
import { duration, number, seatNames } from "../wording.js";

/** @import { Frame, GameScript, Match, Move } from "../types.js" */

/** @typedef {(number | null)[] | null} Sample A value for each seat, at one frame. */

const MAX_IN_LEGEND = 12;

/**
 * @param {GameScript} script
 * @param {Match} match
 * @param {(frame: number) => void} seek
 */
export function graphs(script, match, seek) {
  const names = seatNames(match);
  const score = graph(script.scoreName ?? "Score", names, number, lines, seek);
  const time = graph("Time per move", names, duration, bars, seek);
  /** @type {unknown[]} */
  let plotted = [];

  /**
   * @param {Frame[]} frames
   * @param {Move[] | null} moves
   * @param {number} position
   */
  function update(frames, moves, position) {
    const inputs = [frames, frames.length, frames.at(-1)?.step, moves];
    if (inputs.some((input, index) => input !== plotted[index])) {
      plotted = inputs;
      const views = frames.map(({ view }) => view);
      score.plot(views.map((view, at) => script.scores?.(view, views[at - 1], match) ?? null));
      time.plot(moves ? timesByFrame(frames, moves, names.length) : []);
    }
    score.point(position);
    time.point(position);
  }

  return { element: el("div", { class: "graphs" }, score.element, time.element), update };
}

/**
 * A frame is given the time of the moves that led to it.
 * @param {Frame[]} frames
 * @param {Move[]} moves
 * @param {number} seats
 * @returns {Sample[]}
 */
function timesByFrame(frames, moves, seats) {
  let next = 0;
  return frames.map(({ step }) => {
    const times = Array(seats).fill(null);
    for (; next < moves.length && moves[next].step < (step ?? 0); next++) {
      times[moves[next].seat] += moves[next].ms;
    }
    return times;
  });
}

/** @typedef {(points: { x: number, y: number }[], floor: number) => string} Tracer */

/** @type {Tracer} */
export const lines = (points) =>
  points.map(({ x, y }, index) => `${index ? "L" : "M"}${x} ${y}`).join("") +
  (points.length === 1 ? "h0" : "");

/** @type {Tracer} */
const bars = (points, floor) => points.map(({ x, y }) => `M${x} ${floor}V${y}`).join("");

/**
 * @param {string} heading
 * @param {string[]} names
 * @param {(value: number) => string} format
 * @param {Tracer} trace
 * @param {(frame: number) => void} seek
 * @param {boolean} [isFitted] It spans only its own values, and names only the seats that have any.
 */
export function graph(heading, names, format, trace, seek, isFitted = false) {
  /** @type {Sample[]} */
  let samples = [];
  const range = el("small");
  const cursor = el("div", { class: "cursor" });
  const picture = svg("svg", {
    viewBox: "0 0 1000 100",
    preserveAspectRatio: "none",
    class: trace === bars ? "bars" : "lines",
    role: "img",
    "aria-label": `${heading}, over the whole match`,
  });
  const area = el("div", { class: "plot" }, picture, cursor);
  area.onpointerdown = area.onpointermove = ({ buttons, clientX }) => {
    const { left, width } = area.getBoundingClientRect();
    if (buttons === 1) seek(Math.round(((clientX - left) / width) * (samples.length - 1)));
  };
  const values = names.slice(0, MAX_IN_LEGEND).map(() => el("b"));
  const legend = values.map((value, seat) => el("li", {}, seatMark(seat), names[seat], value));
  const element = el(
    "section",
    { class: "card graph", hidden: true },
    el("header", {}, el("h2", {}, heading), range),
    area,
    el("ul", {}, legend),
  );

  /** @param {Sample[]} given */
  function plot(given) {
    samples = given;
    const known = samples.flat().filter((value) => value !== null);
    element.hidden = samples.length < 2 || known.length === 0;
    if (element.hidden) return;
    const low = known.reduce((a, b) => Math.min(a, b), isFitted ? Infinity : 0);
    const high = known.reduce((a, b) => Math.max(a, b), isFitted ? low : low + 1);
    legend.forEach((item, seat) => {
      item.hidden = isFitted && samples.every((sample) => (sample?.[seat] ?? null) === null);
    });
    setText(range, `${format(low)} to ${format(high)}`);
    /** @param {number} value */
    const height = (value) => (high > low ? 97 - 94 * ((value - low) / (high - low)) : 50);
    const stride = 1000 / (samples.length - 1);
    // The bars of seats that moved at once stand side by side.
    const barWidth = trace === bars ? stride / (names.length + 1) : 0;
    const paths = names.map((_, seat) => {
      const points = samples.flatMap((sample, frame) => {
        const value = sample?.[seat] ?? null;
        const x = frame * stride - (names.length - seat - 0.5) * barWidth;
        return value === null ? [] : [{ x, y: height(value) }];
      });
      const style = barWidth
        ? { "stroke-width": Math.min(Math.max(barWidth, 1.5), 30) }
        : undefined;
      return svg("path", { class: seatClass(seat), d: trace(points, height(0) + 1), style });
    });
    const axis = low <= 0 && high >= 0 && svg("path", { class: "axis", d: `M0 ${height(0)}H1000` });
    fill(picture, axis, paths);
  }

  /** @param {number} position */
  function point(position) {
    cursor.style.left = `${(100 * position) / Math.max(samples.length - 1, 1)}%`;
    values.forEach((element, seat) => {
      const value = samples[position]?.[seat] ?? null;
      setText(element, value === null ? "–" : format(value));
    });
  }

  return { element, plot, point };
}

import { el, svg } from "../../dom.js";
import { versionText } from "../../wording.js";
import { rounded } from "../parts.js";

/** @import { Change } from "../types.js" */

const GRID_LINES = 4;

/**
 * Values from left to right, over the whole of whatever holds it.
 * @param {number[]} values
 * @param {number} low
 * @param {number} high
 * @param {string} className
 */
function curve(values, low, high, className) {
  const drawn = values.length === 1 ? [...values, ...values] : values;
  const points = drawn.map((value, at) => `${at},${((high - value) / (high - low)).toFixed(3)}`);
  return svg(
    "svg",
    {
      viewBox: `0 0 ${drawn.length - 1} 1`,
      preserveAspectRatio: "none",
      class: `curve ${className}`,
    },
    svg("polyline", { points: points.join(" ") }),
  );
}

/** @param {number[]} ratings */
function trend(ratings) {
  const [first, last] = [ratings[0], ratings[ratings.length - 1]];
  return `From ${rounded(first, 1)} to ${rounded(last, 1)}`;
}

/** @param {number[]} ratings */
export const sparkline = (ratings) =>
  el(
    "div",
    { class: "sparkline", role: "img", "aria-label": trend(ratings) },
    curve(ratings, Math.min(...ratings) - 0.5, Math.max(...ratings) + 0.5, "rating"),
  );

/** @param {Change[]} history Oldest first. */
export function historyChart(history) {
  const [ratings, strengths] = [history.map(({ rating }) => rating), history.map(({ mu }) => mu)];
  const [least, most] = [Math.min(...ratings), Math.max(...strengths)];
  const step = [1, 2, 5, 10, 20].find((each) => (most - least) / each <= GRID_LINES) ?? 50;
  const [low, high] = [Math.floor(least / step) * step, Math.ceil(most / step) * step];
  const levels = Array.from({ length: (high - low) / step + 1 }, (_, at) => {
    const top = `${(100 * at * step) / (high - low)}%`;
    return el(
      "small",
      { class: "level", style: { top } },
      el("span", {}, rounded(high - at * step, 0)),
    );
  });
  const releases = history.map(({ version }, at) => {
    if (at === 0 || version === history[at - 1].version) return null;
    const left = `${(100 * at) / (history.length - 1)}%`;
    return el("small", { class: "release", style: { left } }, version && versionText(version));
  });
  const plot = el(
    "div",
    { class: "rating-plot", role: "img", "aria-label": trend(ratings) },
    levels,
    releases,
    curve(strengths, low, high, "strength"),
    curve(ratings, low, high, "rating"),
  );
  const legend = el(
    "p",
    { class: "row plot-key" },
    el("small", { class: "rating" }, "Rating"),
    el("small", { class: "strength" }, "Estimated strength"),
    el("small", {}, "after each match"),
  );
  return el("div", {}, plot, legend);
}

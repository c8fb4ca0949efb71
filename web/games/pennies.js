import { el, fill, setText } from "../app/dom.js";
import { seatName } from "../app/wording.js";

/** @import { GameScript } from "../app/types.js" */

/**
 * `picks` and `rewards` have a row for each finished round.
 * @typedef {object} View
 * @property {number} round
 * @property {number} rounds
 * @property {number[]} totals
 * @property {number[][]} picks
 * @property {number[][]} rewards
 */

const ROUNDS_SHOWN = 16;

/** @param {number} value */
const signed = (value) => (value > 0 ? `+${value}` : String(value).replace("-", "−"));

/**
 * @param {View} view
 * @param {number} round
 * @param {number} seat
 */
function roundCell({ picks, rewards }, round, seat) {
  if (round >= picks.length) return el("td", {}, el("span", { class: "coin" }));
  const [pick, reward] = [picks[round][seat], rewards[round][seat]];
  return el(
    "td",
    { class: reward > 0 ? "gain" : reward < 0 && "loss" },
    el("span", { class: `coin side-${pick}` }, pick),
    el("small", {}, signed(reward)),
  );
}

/** @type {GameScript<View>} */
export default {
  title: "Pennies",
  framesPerSecond: 1.5,
  caption: ({ round, rounds }) => (round ? `Round ${round} of ${rounds}` : "Before round 1"),

  mount({ root, match }) {
    const table = el("table");
    const scroller = el("div", { class: "history", tabindex: 0 }, table);
    const about = el("p");
    root.append(el("section", { class: "card pennies" }, scroller, about));

    return ({ view, viewer }) => {
      const first = Math.max(0, view.round - ROUNDS_SHOWN);
      const length = Math.min(ROUNDS_SHOWN, view.rounds);
      const rounds = Array.from({ length }, (_, index) => first + index);
      const best = Math.max(...view.totals);
      const head = el(
        "tr",
        {},
        el("th", { scope: "col" }, el("div", { class: "seat" }, "Player", el("span", {}, "Total"))),
        rounds.map((round) =>
          el("th", { scope: "col", class: round === view.round - 1 && "latest" }, round + 1),
        ),
      );
      const rows = view.totals.map((total, seat) =>
        el(
          "tr",
          { class: seat === viewer && "own" },
          el(
            "th",
            { scope: "row" },
            el(
              "div",
              { class: "seat" },
              el("span", { class: "name" }, seatName(match, seat)),
              el("b", { class: view.round > 0 && total === best && "best" }, signed(total)),
            ),
          ),
          rounds.map((round) => roundCell(view, round, seat)),
        ),
      );
      fill(table, el("thead", {}, head), el("tbody", {}, rows));
      const latest = table.querySelector(".latest");
      if (latest instanceof HTMLElement) {
        scroller.scrollLeft = latest.offsetLeft + latest.offsetWidth - scroller.clientWidth;
      }
      const rule = "A pick earns +1 with the majority of the others, −1 against it, 0 if they split.";
      setText(about, first > 0 ? `${rule} Seek back for earlier rounds.` : rule);
    };
  },
};

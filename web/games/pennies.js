import { classes, el, fill, onKeys, seatMark, setText } from "../app/dom.js";
import { awaited, signed, some } from "../app/wording.js";

/** @import { GameScript, Match, Scene } from "../app/types.js" */

/**
 * `picks` and `rewards` have a row for each finished round.
 * @typedef {object} View
 * @property {number} round
 * @property {number} rounds
 * @property {number[]} totals
 * @property {number[][]} picks
 * @property {number[][]} rewards
 */

const SIDES = ["Heads", "Tails"];
const ROUNDS_SHOWN = 16;

/** @type {GameScript<View>} */
export default {
  rules: [
    "Each round, everyone picks heads or tails at the same time.",
    "You gain a point if you side with the majority of the others, and lose one if you do not.",
    "If the others split evenly, you get nothing.",
    "The highest total after the last round wins.",
  ],
  holdMs: () => 700,
  caption: ({ round, rounds }) => (round ? `After round ${round} of ${rounds}` : "Before round 1"),
  scores: ({ totals }) => totals,
  toAct: ({ round, rounds, totals }) => (round < rounds ? [...totals.keys()] : []),
  afterTimeout: "heads was picked for you",

  mount({ root, match, names, signal, act, prompt }) {
    let playing = false;
    const buttons = SIDES.map((side, pick) =>
      el("button", { onclick: () => act(pick) }, coin(pick), side),
    );
    onKeys(signal, () => playing, { h: () => act(0), t: () => act(1) });
    const heading = el("h2");
    const note = el("p", { "aria-live": "polite" });
    const choice = el(
      "section",
      { class: "card choice", hidden: true },
      heading,
      el("div", {}, buttons),
      note,
    );
    const table = el("table");
    const scroller = el(
      "section",
      { class: "card history", tabindex: 0, "aria-label": "History" },
      table,
    );
    root.append(el("div", { class: "pennies stack" }, choice, scroller));

    return (scene) => {
      const { view, viewer, turn, sent } = scene;
      playing = scene.playing;
      choice.hidden = !playing;
      buttons.forEach((button, pick) => {
        button.ariaDisabled = String(!turn);
        button.classList.toggle("chosen", pick === sent);
      });
      if (turn) prompt("Pick a side (H or T).");
      setText(heading, `Round ${Math.min(view.round + 1, view.rounds)} of ${view.rounds}`);
      if (typeof viewer === "number") {
        setText(note, typeof sent === "number" ? pending(match, viewer, sent) : report(view, viewer));
      }
      fill(table, history(scene, names));
      const latest = table.querySelector("th.latest");
      if (latest instanceof HTMLElement) {
        scroller.scrollLeft = latest.offsetLeft + 2 * latest.offsetWidth - scroller.clientWidth;
      }
    };
  },
};

/** @param {number} pick */
const coin = (pick) =>
  el("span", { class: `coin side-${pick}`, "aria-hidden": true }, SIDES[pick][0]);

/**
 * @param {Match} match
 * @param {number} seat
 * @param {number} pick
 */
function pending(match, seat, pick) {
  const others = [...match.players.keys()].filter((other) => other !== seat);
  const names = awaited(match, others);
  const wait = names.length > 1 ? `until ${some(names, 3)} have picked` : `for ${names[0]}`;
  return `You picked ${SIDES[pick].toLowerCase()}. Waiting ${wait}.`;
}

/**
 * @param {View} view
 * @param {number} seat
 */
function report({ picks, rewards }, seat) {
  const [picked, reward] = [picks.at(-1), rewards.at(-1)?.[seat] ?? 0];
  if (!picked) return "Side with the majority of the others.";
  const alike = picked.filter((pick) => pick === picked[seat]).length - 1;
  const side = SIDES[picked[seat]].toLowerCase();
  const company = `as did ${alike} of the other ${picked.length - 1}`;
  return `In round ${picks.length} you picked ${side}, ${company}: ${signed(reward)}`;
}

/**
 * @param {Scene<View>} scene
 * @param {string[]} names
 */
function history({ view, viewer, advanced }, names) {
  const first = Math.max(0, view.round - ROUNDS_SHOWN);
  const rounds = Array.from({ length: Math.min(ROUNDS_SHOWN, view.rounds) }, (_, n) => first + n);
  const best = Math.max(...view.totals);

  /**
   * @param {number} round
   * @param {number} seat
   */
  function cell(round, seat) {
    if (round >= view.round) return el("td", {}, el("span", { class: "coin" }));
    const [pick, reward] = [view.picks[round][seat], view.rewards[round][seat]];
    const fresh = advanced && round === view.round - 1;
    return el(
      "td",
      { class: classes(reward > 0 && "gain", reward < 0 && "loss", fresh && "fresh") },
      coin(pick),
      el("span", { class: "visually-hidden" }, SIDES[pick]),
      el("small", {}, signed(reward)),
    );
  }

  const head = el(
    "tr",
    {},
    el("th", { scope: "col" }, el("div", { class: "who" }, "Player", el("span", {}, "Total"))),
    rounds.map((round) =>
      el("th", { scope: "col", class: round === view.round - 1 && "latest" }, round + 1),
    ),
  );
  const rows = view.totals.map((total, seat) => {
    const who = el(
      "div",
      { class: "who" },
      el("span", { class: "name" }, seatMark(seat), names[seat]),
      el("b", { class: view.round > 0 && total === best && "best" }, signed(total)),
    );
    const cells = rounds.map((round) => cell(round, seat));
    return el("tr", { class: seat === viewer && "own" }, el("th", { scope: "row" }, who), cells);
  });
  return [el("thead", {}, head), el("tbody", {}, rows)];
}

// The performance, step by step. The steps are CSS animations, so there is no timer to stop.

import { classes, el, seatClass, seatMark } from "../../app/dom.js";
import { counted } from "../../app/wording.js";
import { cheerOf, faceDown, strip } from "./cards.js";
import { verdict } from "./log.js";
import { added, blades, hearts } from "./symbols.js";

/** @import { Child } from "../../app/dom.js" */
/** @import { MatchInfo, GameEvent, View } from "./types.js" */

/** @type {Record<string, number>} How long each kind of event is shown. */
const EVENT_MS = { perform: 500, pool: 500, live_passed: 600, live_failed: 600, total: 600 };
const [CHEER_MS, MAX_CHEER_MS] = [220, 1600];
export const VERDICT_MS = 2200;

/** @param {View} view */
export const hasShow = ({ events }) => events.some(({ type }) => type === "perform");

/**
 * When each event is shown, and when the last one is done.
 * @param {View} view
 */
export function schedule({ events }) {
  /** @type {Map<GameEvent, number>} */
  const starts = new Map();
  let [end, cheerMs] = [0, CHEER_MS];
  for (const event of events) {
    if (event.type === "perform") cheerMs = Math.min(CHEER_MS, MAX_CHEER_MS / event.blades);
    starts.set(event, end);
    end += event.type === "cheer" ? cheerMs : (EVENT_MS[event.type] ?? 0);
  }
  return { starts, end };
}

/**
 * @param {MatchInfo} info
 * @param {View} view
 * @param {number | null} speed Null shows all the steps at once.
 * @param {() => void} close
 */
export function showPanel(info, view, speed, close) {
  const { starts, end } = schedule(view);

  /** @type {Step} */
  function step(event, kind, ...children) {
    const at = `${((event && starts.get(event)) ?? end) / (speed ?? 1)}ms`;
    return el("div", { class: `step ${kind}`, style: { "--at": at } }, ...children);
  }

  const finish = () => element.classList.remove("running");
  /** @type {() => void} */
  const proceed = () => (element.classList.contains("running") ? finish() : close());
  const outcome = step(undefined, "verdict", verdict(info, view));
  outcome.onanimationend = finish;
  const button = el(
    "button",
    { class: "button primary", onclick: proceed },
    el("span", { class: "early" }, "Skip"),
    el("span", { class: "late" }, "Continue"),
  );
  // The lead has already changed sides.
  const order = [1 - view.leader, view.leader];
  const kind = classes("show", speed !== null && "running", view.to_act === null && "final");
  const element = el(
    "section",
    { class: kind, "aria-label": "Performance" },
    el("h2", {}, `Round ${view.round - 1} · Performance`),
    order.map((seat) => act(info, view, seat, step)),
    el("footer", {}, outcome, button),
  );
  return { element, button, proceed };
}

/**
 * Makes a part that appears with its event, or else with the verdict.
 * @typedef {(event: GameEvent | undefined, kind: string, ...parts: Parts) => HTMLElement} Step
 * @typedef {(Child | Child[])[]} Parts
 */

/**
 * @param {MatchInfo} info
 * @param {View} view
 * @param {number} seat
 * @param {Step} step
 */
function act({ cards, names }, view, seat, step) {
  /** @param {string[]} types */
  const all = (...types) =>
    view.events.filter((event) => event.seat === seat && types.includes(event.type));
  const [[opening], [pool], [total]] = [all("perform"), all("pool"), all("total")];
  const name = el("h3", {}, seatMark(seat), names[seat]);
  const kind = classes("act", seatClass(seat), all("point").length > 0 && "winner");
  if (!opening) {
    return el("div", { class: kind }, name, el("p", { class: "absent" }, "No live was set."));
  }

  /**
   * @param {GameEvent} event
   * @param {string} label
   * @param {Parts} parts
   */
  const line = (event, label, ...parts) =>
    step(event, "line", el("small", {}, label), el("div", {}, ...parts));

  const cheers = all("cheer");
  const lessCheers = cheers.map(({ card }) => ({ [cards[card].cheer ?? ""]: -1 }));
  const revealed = cheers.map((event) => {
    const card = cards[event.card];
    return step(event, "revealed", cheerOf(card), el("span", { dir: "auto" }, card.name));
  });
  const tries = all("live_passed", "live_failed");
  const tried = tries.map((event) =>
    event.type === "live_passed"
      ? step(event, "tried passed", strip(cards[event.card]), el("b", {}, "✓ Passed"))
      : step(event, "tried", strip(cards[event.card]), el("b", {}, `✕ ${event.missing} short`)),
  );
  const unseen = Array.from({ length: total.failed - all("live_failed").length }, () =>
    step(total, "tried", faceDown(), el("b", {}, "✕ Failed")),
  );
  const boost = total.boost > 0 && el("small", {}, `with ${total.boost} boost`);
  const count = Object.values(pool.hearts).reduce((sum, amount) => sum + amount, 0);
  return el(
    "div",
    { class: kind },
    el("header", {}, name, step(total, "total", boost, el("small", {}, "Total"), total.total)),
    line(opening, "Stage", hearts(added([pool.hearts, ...lessCheers])), blades(opening.blades)),
    line(cheers[0] ?? pool, "Cheer", revealed.length > 0 ? revealed : "None"),
    line(pool, "Pool", hearts(pool.hearts), el("small", {}, counted(count, "heart"))),
    line(tries[0] ?? total, "Lives", tried, unseen),
  );
}

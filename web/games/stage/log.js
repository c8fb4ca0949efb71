// What happened, in words.

import { classes, el, seatMark } from "../../app/dom.js";
import { counted } from "../../app/wording.js";
import { SLOTS } from "./choice.js";

/** @import { Scene } from "../../app/types.js" */
/** @import { MatchInfo, GameEvent, View } from "./types.js" */

const MAX_LOGGED_FRAMES = 60;
// A looping ability has hundreds of effects.
const MAX_CLAUSES = 6;

/**
 * @param {MatchInfo} info
 * @param {View} view
 */
export function verdict({ names }, { events }) {
  const scorers = events.filter(({ type }) => type === "point").map(({ seat }) => names[seat]);
  const totals = names.map(
    (_, seat) => events.find((event) => event.type === "total" && event.seat === seat)?.total ?? 0,
  );
  const [best, other] = totals.sort((a, b) => b - a);
  if (scorers.length === 0) return "No live passed, so nobody scores.";
  if (scorers.length > 1) return `A point each, with totals of ${best}.`;
  return `${scorers[0]} takes the point, with a total of ${best} against ${other}.`;
}

/**
 * @param {MatchInfo} info
 * @param {GameEvent} event
 */
function clause({ cards }, { type, card, slot, amount, colour }) {
  const [name, place] = [cards[card]?.name, SLOTS[slot]];
  /** @type {Record<string, string>} */
  const clauses = {
    pass: "passes",
    play: `plays ${name} ${place === "centre" ? "in the" : "on the"} ${place}`,
    replace: `trashes ${name}`,
    activate: `activates ${name}`,
    set_live: `sets ${name ?? "a live"}`,
    draw: `draws ${name ?? "a card"}`,
    recall_live: `takes back ${name ?? "a live"}`,
    charge: "charges 1 energy",
    refresh: "shuffles the trash into a new deck",
    blades: `gives the ${place} member ${counted(amount, "blade")}`,
    hearts: `gains ${counted(amount, `${colour === "any" ? "wild" : colour} heart`)}`,
    boost: `gains ${amount} boost`,
    untap: `untaps the ${place} member`,
    tap_opponent: `taps the opposing ${place} member`,
  };
  return clauses[type];
}

/** @param {View} view */
export const endsRound = ({ events }) => events.some(({ type }) => type === "round");

/**
 * The latest action and its effects, without the performance that may follow.
 * @param {MatchInfo} info
 * @param {View} view
 */
function describeAction(info, view) {
  const events = endsRound(view) ? view.events.slice(0, 1) : view.events;
  const clauses = events.slice(0, MAX_CLAUSES).map((event) => clause(info, event));
  if (events.length > MAX_CLAUSES) clauses.push(`${events.length - MAX_CLAUSES} more`);
  return `${info.names[events[0].seat]} ${new Intl.ListFormat("en-GB").format(clauses)}.`;
}

/**
 * @param {MatchInfo} info
 * @param {View} view
 */
export function headline(info, view) {
  if (view.events.length === 0) return `${info.names[view.leader]} leads.`;
  return endsRound(view) ? verdict(info, view) : describeAction(info, view);
}

/**
 * The newest first.
 * @param {MatchInfo} info
 * @param {Scene<View>} scene
 */
export function logLines(info, { view, frame, earlier }) {
  const before = Array.from({ length: MAX_LOGGED_FRAMES }, (_, n) => earlier(frame - 1 - n));
  return [view, ...before].flatMap((shown) => {
    if (!shown) return [];
    if (shown.events.length === 0) return [el("li", { class: "muted" }, headline(info, shown))];
    const line = el("li", {}, seatMark(shown.events[0].seat), describeAction(info, shown));
    if (!endsRound(shown)) return [line];
    const round = el("b", {}, `Round ${shown.round - 1}: `);
    const kind = classes("result", shown === view && "latest");
    return [el("li", { class: kind }, round, verdict(info, shown)), line];
  });
}

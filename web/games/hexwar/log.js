// The latest events in words, the newest first.

import { el, seatMark } from "../../app/dom.js";
import { counted, number } from "../../app/wording.js";
import { freshEvents, sightings, unitCalled } from "./world.js";

/** @import { Scene } from "../../app/types.js" */
/** @import { Event, View } from "./world.js" */

const MAX_LINES = 40;

/**
 * @param {Event} event
 * @param {(id: string | null) => string} name
 */
function told(event, name) {
  const actor = name(event.agent_id);
  switch (event.type) {
    case "move":
      if (event.ambush) return `${actor} ran into an ambush`;
      return `${actor} moved ${counted(event.route.length - 1, "hex", "hexes")}`;
    case "attack":
      if (event.destroyed) return `${actor} destroyed ${name(event.target_id)}`;
      return `${actor} hit ${name(event.target_id)} for ${number(event.damage)}`;
    case "board":
      return `${actor} boarded ${name(event.target_id)}`;
    case "release":
      return `${actor} released ${name(event.target_id)}`;
    case "switch":
      return `${actor} switched to ${event.weapon}`;
    case "supply":
      return `${actor} was supplied`;
    default:
      return null;
  }
}

/**
 * @param {View} view
 * @param {View} before
 * @param {string[]} names
 */
function linesOf(view, before, names) {
  const name = (/** @type {string | null} */ id) =>
    unitCalled(before, id)?.name ?? "An unseen enemy";
  const line = (/** @type {number} */ seat, /** @type {string} */ text, kind = "") =>
    el("li", { class: kind }, seatMark(seat), text);
  const events = freshEvents(view, before).flatMap((event) => {
    const text = told(event, name);
    return text ? [line(event.team_id, text, event.type)] : [];
  });
  const seen = sightings(view, before).map(({ unit, from, to }) => {
    const arrival = from ? "moved" : "was spotted";
    return line(unit.team_id, `${unit.name} ${to ? arrival : "is out of sight"}`);
  });
  const { turn, to_act } = view;
  if (turn === before.turn || to_act === null) return [...events, ...seen];
  return [...events, ...seen, el("li", { class: "turn" }, `Turn ${turn + 1} · ${names[to_act]}`)];
}

/**
 * @param {Scene<View>} scene
 * @param {string[]} names
 */
export function logLines({ view, frame, earlier }, names) {
  const lines = [];
  for (let index = frame - 1; lines.length < MAX_LINES; index -= 1) {
    const before = earlier(index);
    if (!before) break;
    lines.push(...linesOf(view, before, names).reverse());
    view = before;
  }
  return lines.length > 0 ? lines : [el("li", {}, "Nothing has happened yet.")];
}

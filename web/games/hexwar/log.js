// The latest events in words, the newest first.

import { el, seatMark } from "../../app/dom.js";
import { counted, number } from "../../app/wording.js";
import { freshEvents, sightings, unitCalled } from "./world.js";

/** @import { Child } from "../../app/dom.js" */
/** @import { Scene } from "../../app/types.js" */
/** @import { Event, View } from "./world.js" */

const MAX_LINES = 40;

/**
 * What follows the actor's name.
 * @param {Event} event
 * @param {(id: string) => Child} name
 * @returns {Child[] | null}
 */
function deed(event, name) {
  switch (event.type) {
    case "move":
      if (event.ambush) return [" ran into an ambush"];
      return [` moved ${counted(event.route.length - 1, "hex", "hexes")}`];
    case "attack":
      if (event.destroyed) return [" destroyed ", name(event.target_id)];
      return [" hit ", name(event.target_id), ` for ${number(event.damage)}`];
    case "board":
      return [" boarded ", name(event.target_id)];
    case "release":
      return [" released ", name(event.target_id)];
    case "switch":
      return [` switched to ${event.weapon}`];
    case "supply":
      return [" was supplied"];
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
  /** @type {(seat: number, text: string) => HTMLElement} Both sides may have a unit of one name. */
  function marked(seat, text) {
    const mark = Object.assign(seatMark(seat), { role: "img", ariaLabel: `${names[seat]}'s` });
    return el("span", { title: names[seat] }, mark, text);
  }
  /** @type {(id: string | null, seat?: number) => Child} */
  function name(id, seat) {
    const unit = unitCalled(before, id);
    if (unit) return marked(unit.team_id, unit.name);
    return seat === undefined ? "an unseen enemy" : marked(seat, "An unseen enemy");
  }
  const events = freshEvents(view, before).flatMap((event) => {
    const done = deed(event, name);
    return done ? [el("li", { class: event.type }, name(event.agent_id, event.team_id), done)] : [];
  });
  const seen = sightings(view, before).map(({ unit, from, to }) => {
    const arrival = from ? "moved" : "was spotted";
    return el("li", {}, marked(unit.team_id, unit.name), ` ${to ? arrival : "is out of sight"}`);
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

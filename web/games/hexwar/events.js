// What has just happened: marks that stay while its view is shown, and how they come in.

import { svg } from "../../app/dom.js";
import { number } from "../../app/wording.js";
import { counter, tag } from "./counters.js";
import { centre, outline, placed, through } from "./hexes.js";
import { freshEvents, sightings, unitCalled } from "./world.js";

/** @import { Hex } from "./hexes.js" */
/** @import { Event, View } from "./world.js" */

const STEP_MS = 90;
const SHOT_MS = 220;
const QUIET_MS = 380;

/** @param {Event} event */
function lengthOf(event) {
  if (event.type === "move") return STEP_MS * event.route.length + (event.ambush ? 700 : 180);
  return event.type === "attack" ? 850 : QUIET_MS;
}

/** @param {View} view */
export const holdMs = (view) => Math.max(QUIET_MS, ...(view.events ?? []).map(lengthOf));

/** @param {Hex} hex */
const at = (hex) => ({ transform: `translate(${centre(hex).map((part) => `${part}px`)})` });

/**
 * @param {string} kind
 * @param {Hex} hex
 * @param {string} text
 */
export const label = (kind, hex, text) =>
  svg("g", { transform: `${placed(hex)} scale(1.15)` }, tag(kind, 0, -17, text));

/**
 * @param {View} view
 * @param {View | undefined} before
 * @param {Map<string | null, SVGElement>} pieces The counters on the map, by id.
 * @param {number | null} speed Null draws the outcome alone.
 */
export function eventMarks(view, before, pieces, speed) {
  /** @type {SVGElement[]} */
  const [under, over] = [[], []].map(() => svg("g"));

  /**
   * @template {SVGElement | undefined} Moved
   * @param {Moved} element
   * @param {Keyframe[]} frames
   * @param {number} ms
   */
  function play(element, frames, ms, delay = 0) {
    if (speed) {
      element?.animate(frames, { duration: ms / speed, delay: delay / speed, fill: "backwards" });
    }
    return element;
  }

  const fadeIn = [{ opacity: 0 }, { opacity: 1 }];

  /**
   * @param {string | null} id
   * @param {Hex[]} route
   */
  function travel(id, route, ms = STEP_MS * route.length) {
    under.append(
      svg("path", { class: "origin", d: outline(route[0], 0.3) }),
      svg("path", { class: "trail", d: through(route) }),
    );
    play(pieces.get(id), route.map(at), ms);
  }

  /** @param {Extract<Event, { type: "attack" }>} hit */
  function shoot({ pos, des, target_id, damage, destroyed }) {
    const target = unitCalled(before, target_id);
    under.append(svg("path", { class: "struck", d: outline(des) }));
    if (pos) {
      under.append(svg("path", { class: "shot", d: through([pos, des]) }));
      const shell = svg("circle", { class: "shell", r: 3.5 });
      over.append(play(shell, [pos, des].map((hex) => ({ ...at(hex), opacity: 1 })), SHOT_MS));
    }
    if (destroyed && target) {
      const wreck = svg("g", { class: "wreck", transform: placed(des) });
      wreck.append(counter({ ...target, endurance: 0, passengers: [] }));
      under.append(play(wreck, [{ opacity: 1, offset: 0 }], 400, SHOT_MS));
    }
    const blast = svg("circle", { class: "blast", r: 22 });
    const burst = [{ scale: 0.2 }, { opacity: 0.9, offset: 0.15 }, { scale: 1.2 }];
    const text = destroyed ? "Destroyed" : damage ? `−${number(damage)}` : "No damage";
    over.append(
      svg("g", { transform: placed(des) }, play(blast, burst, 400, SHOT_MS)),
      play(label("harm", des, text), fadeIn, 120, SHOT_MS),
    );
  }

  for (const event of freshEvents(view, before)) {
    if (event.type === "move") {
      travel(event.agent_id, event.route);
      if (event.ambush) over.append(label("harm", event.ambush, "Ambush!"));
    } else if (event.type === "attack") shoot(event);
    else if (!event.pos) continue;
    else if (event.type === "release") travel(event.target_id, [event.pos, event.des]);
    else if (event.type === "board") over.append(label("help", event.des, "Aboard"));
    else if (event.type === "switch") over.append(label("help", event.pos, "Rearmed"));
    else over.append(label("help", event.pos, "Supplied"));
  }
  for (const { unit, from, to } of sightings(view, before)) {
    if (from && to) travel(unit.agent_id, [from, to], 280);
    else if (to) play(pieces.get(unit.agent_id), fadeIn, 280);
    else if (from) {
      under.append(svg("g", { class: "lost", transform: placed(from) }, counter(unit)));
    }
  }
  return { under, over };
}

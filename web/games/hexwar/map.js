// The map, in layers: the ground, the fog, what can be done, the units and what they just did.

import { classes, fill, svg } from "../../app/dom.js";
import { number } from "../../app/wording.js";
import { counter } from "./counters.js";
import { eventMarks, label } from "./events.js";
import { area, border, centre, distance, outline, placed, through } from "./hexes.js";
import { landscape, tilesOf } from "./terrain.js";
import { viewport } from "./viewport.js";
import { fogged, freshEvents, onMap, sightings } from "./world.js";

/** @import { Scene } from "../../app/types.js" */
/** @import { Hex } from "./hexes.js" */
/** @import { Orders } from "./orders.js" */
/** @import { Choice, Config, Unit, View } from "./world.js" */

export const SIGHTS = "M0-17a17 17 0 1 0 .01 0zM0-21v7M0 21v-3M-21 0h7M21 0h-7";

/**
 * @param {Config} config
 * @param {Parameters<typeof viewport>[2]} on
 * @param {AbortSignal} signal
 */
export function battleMap(config, on, signal) {
  const tiles = tilesOf(config);
  const hexes = [...tiles.values()].map((tile) => tile.hex);
  const fog = svg("path", { class: "fog" });
  const layers = Array.from({ length: 8 }, () => svg("g"));
  const [reach, past, rings, route, units, sights, news, forecast] = layers;
  const drawing = svg("svg", { "aria-hidden": true }, landscape(tiles, config), fog, layers);
  const pane = viewport(drawing, hexes, on, signal);
  let opened = false;

  /** @param {Scene<View>} scene */
  function showView({ view, earlier, frame, advanced, speed, playing }) {
    const before = earlier(frame - 1);
    const pieces = new Map();
    for (const unit of onMap(view)) {
      const where = { transform: placed(unit.pos), "data-unit": unit.agent_id };
      pieces.set(unit.agent_id, svg("g", where, counter(unit)));
    }
    const moving = advanced && !matchMedia("(prefers-reduced-motion)").matches;
    const { under, over } = eventMarks(view, before, pieces, moving ? speed : null);
    fog.setAttribute("d", area(fogged(hexes, view, config)));
    fill(units, [...pieces.values()]);
    fill(past, under);
    fill(news, over);

    const own = onMap(view).find((unit) => unit.team_id === view.team_id);
    if (!opened && playing && own) pane.closeIn(own.pos);
    opened = true;
    const hit = freshEvents(view, before).find((event) => event.type === "attack");
    const seen = hit?.des ?? sightings(view, before).find(({ to }) => to)?.to;
    if (playing && advanced && seen && view.to_act !== view.team_id) pane.reveal(seen);
  }

  /** @param {Orders} orders */
  function showOrders({ selected, onHexes, ready, canFire }) {
    const targets = onHexes.filter((choice) => choice.action_type === "ATTACK");
    const ends = onHexes.filter((choice) => choice.action_type !== "ATTACK").map(({ des }) => des);
    const here = selected?.pos;
    fill(
      reach,
      ends.map((hex) => svg("path", { class: "end", d: outline(hex), "data-hex": String(hex) })),
      here && ends.length > 0 && svg("path", { class: "reach", d: border([here, ...ends]) }),
      svg("path", { class: "dots", d: ends.map((hex) => through([hex, hex])).join("") }),
    );
    fill(
      rings,
      (ends.length > 0 ? [] : ready).map((unit) =>
        svg("path", {
          class: classes("ready", canFire(unit) && "armed"),
          d: outline(unit.pos, 0.96),
        }),
      ),
      here && svg("path", { class: "selected", d: outline(here) }),
    );
    fill(
      sights,
      targets.map(({ des }) =>
        svg("path", { class: "target", d: SIGHTS, transform: placed(des), "data-hex": `${des}` }),
      ),
    );
  }

  /**
   * @param {Hex | null} hex
   * @param {Hex | undefined} from
   * @param {Choice | undefined} choice
   * @param {Unit | undefined} gunner The unit whose range to outline.
   */
  function showAim(hex, from, choice, gunner) {
    drawing.classList.toggle("aiming", choice !== undefined);
    const inRange = gunner?.attack_range
      ? hexes.filter((other) => distance(other, gunner.pos) <= gunner.attack_range)
      : [];
    fill(
      route,
      svg("path", { class: "range", d: border(inRange) }),
      hex && svg("path", { class: "pointed", d: outline(hex) }),
    );
    fill(forecast);
    if (!from || !choice?.des) return;
    const d = through(choice.action_type === "MOVE" ? choice.route : [from, choice.des]);
    if (choice.action_type === "ATTACK") {
      route.append(svg("path", { class: "shot", d }));
      const text = choice.destroys ? "Destroys" : `−${number(choice.damage)}`;
      forecast.append(label("harm", choice.des, text));
    } else {
      const [cx, cy] = centre(choice.des);
      const stop = svg("circle", { class: "stop", cx, cy, r: 5 });
      route.append(svg("path", { class: "route", d }), stop);
    }
  }

  return { ...pane, tiles, hexes, showView, showOrders, showAim };
}

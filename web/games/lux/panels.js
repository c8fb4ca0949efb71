// What stands beside the board: the score, the legend and the parameters.

import { definitions, el, seatClass, seatMark } from "../../app/dom.js";
import { counted, number, spelledOut } from "../../app/wording.js";
import { outcomes, tally, tieBreak } from "./scores.js";
import * as sprites from "./sprites.js";
import { MATCHES, STEPS_PER_MATCH, TEAMS, progressOf } from "./world.js";

/** @import { Scene } from "../../app/types.js" */
/** @import { Board } from "./board.js" */
/** @import { Layers } from "./paint.js" */
/** @import { Tally } from "./scores.js" */
/** @import { Context } from "./sprites.js" */
/** @import { View, World } from "./world.js" */

/** @typedef {"seat-only" | "full-only"} Scope */

const SWATCH_PIXELS = 66;
const INEXACT = "+ lacks the last step's points, which only the viewpoint Everything shows.";

/** @type {(tally: Tally, team: number) => string} */
const written = ({ points, exact }, team) => `${points[team]}${exact ? "" : "+"}`;

/**
 * The score in a line, for where the scoreboard is out of view.
 * @param {Scene<View>} scene
 * @param {string} rules
 */
export function scoreLine({ view, frame, earlier }, rules) {
  const { match, step, over } = progressOf(view);
  const now = tally(view, earlier(frame - 1), rules);
  return [
    ...TEAMS.map((team) => el("b", {}, seatMark(team), written(now, team))),
    el("span", {}, `Match ${match} · ${over ? "over" : `step ${step}`}`),
  ];
}

/**
 * @param {Scene<View>} scene
 * @param {World | null} world
 * @param {string[]} names
 * @param {string} rules
 */
export function scoreboard(scene, world, names, rules) {
  const { view, viewer, frame, earlier } = scene;
  const { match, step, over } = progressOf(view);
  const now = tally(view, earlier(frame - 1), rules);
  const finished = outcomes(scene, rules);

  const teams = TEAMS.map((team) => {
    const units = world?.units.filter((unit) => unit.team === team) ?? [];
    const energy = units.reduce((sum, unit) => sum + unit.energy, 0);
    const partial = typeof viewer === "number" && viewer !== team;
    const count = counted(units.length, "unit");
    return el(
      "div",
      { class: `team ${seatClass(team)}` },
      el("b", { class: "name", title: names[team] }, seatMark(team), names[team]),
      el("p", {}, el("strong", { class: "points" }, written(now, team)), " points"),
      el("small", { class: "wins" }, `${counted(view.team_wins[team], "match", "matches")} won`),
      world && el("small", {}, partial ? `${count} in sight` : count),
      world && !partial && el("small", {}, `${energy} energy`),
    );
  });

  const matches = Array.from({ length: MATCHES }, (_, index) => {
    const outcome = finished.at(index);
    if (outcome) {
      const { winner } = outcome;
      const title = `Match ${index + 1}: ${names[winner]} won`;
      const points = TEAMS.map((team) => el(team === winner ? "b" : "span", {}, written(outcome, team)));
      const heading = el("span", {}, seatMark(winner), index + 1);
      return el("li", { class: `won ${seatClass(winner)}`, title }, heading, points);
    }
    const current = index + 1 === match && !over;
    const item = el("li", { class: current && "current" }, index + 1);
    if (current) item.style.setProperty("--done", `${(100 * step) / STEPS_PER_MATCH}%`);
    return item;
  });

  const verdicts = finished.flatMap((outcome, index) => {
    const how = tieBreak(outcome) ?? (over && index + 1 === match && "on points");
    return how ? [el("p", {}, `${names[outcome.winner]} won match ${index + 1} ${how}.`)] : [];
  });
  const inexact = finished.some(({ exact }) => !exact);
  return [
    el("div", { class: "teams" }, teams),
    el("ol", { class: "rounds", "aria-label": "Matches" }, matches),
    el("div", { class: "verdicts" }, verdicts, inexact && el("p", { class: "muted" }, INEXACT)),
  ];
}

/**
 * @param {string} label
 * @param {(ctx: Context) => void} draw
 * @param {Scope} [scope]
 */
function legendEntry(label, draw, scope) {
  const swatch = el("canvas", { width: SWATCH_PIXELS, height: SWATCH_PIXELS });
  const ctx = /** @type {Context} */ (swatch.getContext("2d"));
  ctx.scale(SWATCH_PIXELS, SWATCH_PIXELS);
  ctx.fillStyle = sprites.COLOURS.space;
  ctx.fillRect(0, 0, 1, 1);
  draw(ctx);
  return el("li", { class: scope }, swatch, label);
}

/**
 * What the pictures mean, and which layers are shown.
 * @param {Board} board
 * @param {string[]} names
 */
export function legend(board, names) {
  const { layers } = board;
  /**
   * @param {keyof Layers} layer
   * @param {string} label
   * @param {Scope} [scope]
   */
  function toggle(layer, label, scope) {
    const box = el("input", { type: "checkbox", checked: layers[layer] });
    box.onchange = () => {
      layers[layer] = box.checked;
      board.repaint();
    };
    return el("label", { class: scope }, box, label);
  }
  const memory = toggle("memory", "Memory of what was seen", "seat-only");
  const element = el(
    "section",
    { class: "card legend", "aria-label": "Legend" },
    el(
      "ul",
      {},
      TEAMS.map((team) =>
        legendEntry(`${names[team]}'s unit`, (ctx) => sprites.fleet(ctx, team, [260])),
      ),
      legendEntry("Three on a tile", (ctx) => sprites.fleet(ctx, 0, [150, 150, 150])),
      legendEntry("Asteroid", sprites.asteroid),
      legendEntry("Nebula", sprites.nebula),
      legendEntry("Gives energy", (ctx) => sprites.energy(ctx, 10)),
      legendEntry("Drains energy", (ctx) => sprites.energy(ctx, -10)),
      legendEntry("Relic", sprites.relic),
      legendEntry("Fog", sprites.fog, "seat-only"),
      legendEntry("Point tile", sprites.pointTile),
      legendEntry("May score", sprites.mayScore, "seat-only"),
      legendEntry("Energy node", sprites.energyNode, "full-only"),
      legendEntry("Sap", (ctx) => sprites.sapTarget(ctx, 0), "full-only"),
    ),
    el(
      "div",
      { class: "layers" },
      toggle("energy", "Energy field"),
      toggle("vision", "Edge of vision", "full-only"),
      memory,
    ),
  );
  return { element, remember: () => memory.querySelector("input")?.click() };
}

/** @param {Record<string, number>} params The hidden ones too, or only those that players are told. */
export function parameters(params) {
  return definitions(
    Object.entries(params)
      .filter(([name]) => /^(unit|nebula|energy)_/.test(name))
      .map(([name, value]) => [spelledOut(name.replace(/^unit_|tile_/, "")), number(value)]),
  );
}

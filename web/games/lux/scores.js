// Each match's score. Points return to 0 in a match's last step, so no view has the closing one.

import { STEPS_PER_MATCH, TEAMS, cellOf, progressOf, unitsOf } from "./world.js";

/** @import { Scene } from "../../app/types.js" */
/** @import { FullView, View } from "./world.js" */

/**
 * `exact` is false where a last step's points are missing, which only the full view tells.
 * @typedef {{ points: number[], exact: boolean }} Tally
 */

/**
 * A finished match. `energy` is each team's at its end, if the viewer may know.
 * @typedef {Tally & { winner: number, energy: number[] | null }} Outcome
 */

/**
 * What each team scored in the step that led to a view.
 * @param {FullView} view
 * @param {string} rules
 */
export function pointsGained(view, rules) {
  const scoring = unitsOf(view).filter(
    ({ x, y, energy }) => view.point_tiles[x][y] && (energy >= 0 || rules === "launch"),
  );
  return TEAMS.map((team) => new Set(scoring.filter((it) => it.team === team).map(cellOf)).size);
}

/**
 * The points in the match that a view shows, also if it has just ended.
 * @param {View} view
 * @param {View | undefined} before
 * @param {string} rules
 * @returns {Tally}
 */
export function tally(view, before, rules) {
  if (!before || !progressOf(view).over) return { points: view.team_points, exact: true };
  if (!("point_tiles" in view)) return { points: before.team_points, exact: false };
  const points = pointsGained(view, rules).map((gain, team) => before.team_points[team] + gain);
  return { points, exact: true };
}

/**
 * The matches that are over. Every viewer has a frame for each step.
 * @param {Pick<Scene<View>, "view" | "frame" | "earlier">} scene
 * @param {string} rules
 * @returns {Outcome[]}
 */
export function outcomes({ view, frame, earlier }, rules) {
  return Array.from({ length: Math.floor(frame / STEPS_PER_MATCH) }, (_, index) => {
    const end = (index + 1) * STEPS_PER_MATCH;
    const [before, last] = [earlier(end - 1) ?? view, earlier(end) ?? view];
    const winner = last.team_wins.findIndex((wins, team) => wins > before.team_wins[team]);
    const energy = "point_tiles" in last ? TEAMS.map((team) => energyOf(last, team)) : null;
    return { ...tally(last, before, rules), winner, energy };
  });
}

/** @type {(view: FullView, team: number) => number} */
const energyOf = (view, team) =>
  unitsOf(view).reduce((sum, unit) => sum + (unit.team === team ? unit.energy : 0), 0);

/**
 * How a match was won, unless plainly on points.
 * @param {Outcome} outcome
 */
export function tieBreak({ points, winner, energy }) {
  const loser = 1 - winner;
  if (points[winner] > points[loser]) return null;
  if (!energy) return "in the last step, or on the tie-break: energy, then a coin";
  if (energy[winner] === energy[loser]) return "by a coin, with points and energy equal";
  return `on energy, ${energy[winner]} to ${energy[loser]}, with points equal`;
}

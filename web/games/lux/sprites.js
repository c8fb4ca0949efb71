// Each sprite fills the unit square, so that the board and the legend draw the same thing.

import { MAX_ENERGY } from "./world.js";

/** @typedef {CanvasRenderingContext2D} Context */

export const COLOURS = {
  space: "#101d42",
  grid: "#ffffff0d",
  fog: "#2b303c",
  fogHatch: "#ffffff10",
  chosen: "#ffffff",
  nebula: "#4b2d86",
  rock: "#77809a",
  rockShade: "#59617a",
  gain: "#4fdc9a",
  drain: "#ff6b81",
  gold: "#ffe066",
  ink: "#090e1c",
  teams: ["#ff9a3d", "#4cc9ff"],
};

const MAX_TILE_ENERGY = 10;
const ROCK = new Path2D("M.34 .13 .7 .16 .88 .44 .79 .79 .44 .89 .15 .7 .13 .35z");
const ROCK_SHADE = new Path2D("M.88 .44 .79 .79 .44 .89 .15 .7 .55 .62z");
const STAR = new Path2D("M.5 .02 .63 .37 .98 .5 .63 .63 .5 .98 .37 .63 .02 .5 .37 .37z");
const BOLT = new Path2D("M.6 .1 .24 .56H.46L.4 .9 .76 .44H.54z");
const HATCH = new Path2D("M0 .5 .5 0M0 1 1 0M.5 1 1 .5");
const CROSSHAIR = new Path2D("M.5 0V.3M.5 .7V1M0 .5H.3M.7 .5H1");
const CORNER = new Path2D("M.06 .06H.36L.06 .36z");
const BRACKETS = new Path2D("M0 .3V0H.3M.7 0H1V.3M1 .7V1H.7M.3 1H0V.7");
const FLAG = new Path2D("M.24 .92V.08L.86 .32 .34 .56V.92z");
const HULLS = [
  new Path2D("M.17 .43a.33 .33 0 1 0 .66 0a.33 .33 0 1 0 -.66 0z"),
  new Path2D("M.5 .03 .9 .43 .5 .83 .1 .43z"),
];

/**
 * @param {Context} ctx
 * @param {Path2D} path
 * @param {string} colour
 */
function outlined(ctx, path, colour) {
  ctx.strokeStyle = COLOURS.ink;
  ctx.lineWidth = 0.1;
  ctx.lineJoin = "round";
  ctx.stroke(path);
  ctx.fillStyle = colour;
  ctx.fill(path);
}

/**
 * @param {Context} ctx
 * @param {number} [density] Below 1, what was drawn before shows through.
 */
export function fog(ctx, density = 1) {
  ctx.globalAlpha = density;
  ctx.fillStyle = COLOURS.fog;
  ctx.fillRect(0, 0, 1, 1);
  ctx.globalAlpha = 1;
  ctx.strokeStyle = COLOURS.fogHatch;
  ctx.lineWidth = 0.04;
  ctx.stroke(HATCH);
}

/** @param {Context} ctx */
export function nebula(ctx) {
  ctx.fillStyle = COLOURS.nebula;
  ctx.fillRect(0, 0, 1, 1);
}

/** @param {Context} ctx */
export function asteroid(ctx) {
  ctx.fillStyle = COLOURS.rock;
  ctx.fill(ROCK);
  ctx.fillStyle = COLOURS.rockShade;
  ctx.fill(ROCK_SHADE);
}

/**
 * A plus where a tile gives energy and a minus where it drains, larger where it is stronger.
 * @param {Context} ctx
 * @param {number} amount
 */
export function energy(ctx, amount) {
  if (amount === 0) return;
  const strength = Math.min(Math.abs(amount) / MAX_TILE_ENERGY, 1);
  const arm = 0.06 + 0.12 * strength;
  ctx.fillStyle = ctx.strokeStyle = amount > 0 ? COLOURS.gain : COLOURS.drain;
  ctx.globalAlpha = 0.17 * strength;
  ctx.fillRect(0, 0, 1, 1);
  ctx.globalAlpha = 0.2 + 0.4 * strength;
  ctx.lineWidth = 0.055;
  ctx.beginPath();
  ctx.moveTo(0.5 - arm, 0.5);
  ctx.lineTo(0.5 + arm, 0.5);
  if (amount > 0) {
    ctx.moveTo(0.5, 0.5 - arm);
    ctx.lineTo(0.5, 0.5 + arm);
  }
  ctx.stroke();
  ctx.globalAlpha = 1;
}

/** @param {Context} ctx */
export function pointTile(ctx) {
  ctx.fillStyle = `${COLOURS.gold}40`;
  ctx.fillRect(0, 0, 1, 1);
  ctx.strokeStyle = COLOURS.gold;
  ctx.lineWidth = 0.06;
  ctx.strokeRect(0.05, 0.05, 0.9, 0.9);
}

/** @param {Context} ctx */
export function mayScore(ctx) {
  ctx.fillStyle = `${COLOURS.gold}c0`;
  ctx.fill(CORNER);
}

/** @param {Context} ctx */
export function chosen(ctx) {
  ctx.strokeStyle = COLOURS.chosen;
  ctx.lineWidth = 0.09;
  ctx.stroke(BRACKETS);
}

/**
 * @param {Context} ctx
 * @param {number} team
 */
export const rally = (ctx, team) => outlined(ctx, FLAG, COLOURS.teams[team]);

/** @param {Context} ctx */
export const relic = (ctx) => outlined(ctx, STAR, COLOURS.gold);

/** @param {Context} ctx */
export const energyNode = (ctx) => outlined(ctx, BOLT, COLOURS.gain);

/**
 * @param {Context} ctx
 * @param {number} team
 */
export function sapTarget(ctx, team) {
  ctx.strokeStyle = COLOURS.teams[team];
  ctx.lineWidth = 0.08;
  ctx.stroke(CROSSHAIR);
  ctx.beginPath();
  ctx.arc(0.5, 0.5, 0.36, 0, 2 * Math.PI);
  ctx.stroke();
}

/**
 * A team's units on one tile: their number, and a bar for their mean energy.
 * @param {Context} ctx
 * @param {number} team
 * @param {number[]} energies
 */
export function fleet(ctx, team, energies) {
  const mean = energies.reduce((sum, value) => sum + value) / energies.length;
  ctx.globalAlpha = mean < 0 ? 0.45 : 1;
  outlined(ctx, HULLS[team], COLOURS.teams[team]);
  ctx.globalAlpha = 1;
  ctx.fillStyle = COLOURS.ink;
  ctx.fillRect(0.08, 0.82, 0.84, 0.17);
  ctx.fillStyle = "#ffffff38";
  ctx.fillRect(0.11, 0.85, 0.78, 0.11);
  ctx.fillStyle = "#ffffff";
  ctx.fillRect(0.11, 0.85, (0.78 * Math.max(mean, 0)) / MAX_ENERGY, 0.11);
  if (energies.length === 1) return;
  // Browsers round tiny font sizes up, so text is set large and scaled down.
  ctx.save();
  ctx.scale(0.01, 0.01);
  ctx.font = `700 ${energies.length > 9 ? 38 : 48}px system-ui, sans-serif`;
  ctx.textAlign = "center";
  ctx.textBaseline = "middle";
  ctx.fillStyle = COLOURS.ink;
  ctx.fillText(String(energies.length), 50, 46);
  ctx.restore();
}

// Each sprite fills the unit square, so that the board and the legend draw the same thing.

import { MAX_ENERGY } from "./world.js";

/** @typedef {CanvasRenderingContext2D} Pen */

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

const STRONGEST_TILE = 10;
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
 * @param {Pen} pen
 * @param {Path2D} path
 * @param {string} colour
 */
function outlined(pen, path, colour) {
  pen.strokeStyle = COLOURS.ink;
  pen.lineWidth = 0.1;
  pen.lineJoin = "round";
  pen.stroke(path);
  pen.fillStyle = colour;
  pen.fill(path);
}

/**
 * @param {Pen} pen
 * @param {number} [density] Below 1, what was drawn before shows through.
 */
export function fog(pen, density = 1) {
  pen.globalAlpha = density;
  pen.fillStyle = COLOURS.fog;
  pen.fillRect(0, 0, 1, 1);
  pen.globalAlpha = 1;
  pen.strokeStyle = COLOURS.fogHatch;
  pen.lineWidth = 0.04;
  pen.stroke(HATCH);
}

/** @param {Pen} pen */
export function nebula(pen) {
  pen.fillStyle = COLOURS.nebula;
  pen.fillRect(0, 0, 1, 1);
}

/** @param {Pen} pen */
export function asteroid(pen) {
  pen.fillStyle = COLOURS.rock;
  pen.fill(ROCK);
  pen.fillStyle = COLOURS.rockShade;
  pen.fill(ROCK_SHADE);
}

/**
 * A plus where a tile gives energy and a minus where it drains, larger where it is stronger.
 * @param {Pen} pen
 * @param {number} amount
 */
export function energy(pen, amount) {
  if (amount === 0) return;
  const strength = Math.min(Math.abs(amount) / STRONGEST_TILE, 1);
  const arm = 0.06 + 0.12 * strength;
  pen.fillStyle = pen.strokeStyle = amount > 0 ? COLOURS.gain : COLOURS.drain;
  pen.globalAlpha = 0.17 * strength;
  pen.fillRect(0, 0, 1, 1);
  pen.globalAlpha = 0.2 + 0.4 * strength;
  pen.lineWidth = 0.055;
  pen.beginPath();
  pen.moveTo(0.5 - arm, 0.5);
  pen.lineTo(0.5 + arm, 0.5);
  if (amount > 0) {
    pen.moveTo(0.5, 0.5 - arm);
    pen.lineTo(0.5, 0.5 + arm);
  }
  pen.stroke();
  pen.globalAlpha = 1;
}

/** @param {Pen} pen */
export function pointTile(pen) {
  pen.fillStyle = `${COLOURS.gold}40`;
  pen.fillRect(0, 0, 1, 1);
  pen.strokeStyle = COLOURS.gold;
  pen.lineWidth = 0.06;
  pen.strokeRect(0.05, 0.05, 0.9, 0.9);
}

/** @param {Pen} pen */
export function mayScore(pen) {
  pen.fillStyle = `${COLOURS.gold}c0`;
  pen.fill(CORNER);
}

/** @param {Pen} pen */
export function chosen(pen) {
  pen.strokeStyle = COLOURS.chosen;
  pen.lineWidth = 0.09;
  pen.stroke(BRACKETS);
}

/**
 * @param {Pen} pen
 * @param {number} team
 */
export const rally = (pen, team) => outlined(pen, FLAG, COLOURS.teams[team]);

/** @param {Pen} pen */
export const relic = (pen) => outlined(pen, STAR, COLOURS.gold);

/** @param {Pen} pen */
export const energyNode = (pen) => outlined(pen, BOLT, COLOURS.gain);

/**
 * @param {Pen} pen
 * @param {number} team
 */
export function sapTarget(pen, team) {
  pen.strokeStyle = COLOURS.teams[team];
  pen.lineWidth = 0.08;
  pen.stroke(CROSSHAIR);
  pen.beginPath();
  pen.arc(0.5, 0.5, 0.36, 0, 2 * Math.PI);
  pen.stroke();
}

/**
 * A team's units on one tile: their number, and a bar for their mean energy.
 * @param {Pen} pen
 * @param {number} team
 * @param {number[]} energies
 */
export function fleet(pen, team, energies) {
  const mean = energies.reduce((sum, value) => sum + value) / energies.length;
  pen.globalAlpha = mean < 0 ? 0.45 : 1;
  outlined(pen, HULLS[team], COLOURS.teams[team]);
  pen.globalAlpha = 1;
  pen.fillStyle = COLOURS.ink;
  pen.fillRect(0.08, 0.82, 0.84, 0.17);
  pen.fillStyle = "#ffffff38";
  pen.fillRect(0.11, 0.85, 0.78, 0.11);
  pen.fillStyle = "#ffffff";
  pen.fillRect(0.11, 0.85, (0.78 * Math.max(mean, 0)) / MAX_ENERGY, 0.11);
  if (energies.length === 1) return;
  // Browsers round tiny font sizes up, so text is set large and scaled down.
  pen.save();
  pen.scale(0.01, 0.01);
  pen.font = `700 ${energies.length > 9 ? 38 : 48}px system-ui, sans-serif`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  pen.fillStyle = COLOURS.ink;
  pen.fillText(String(energies.length), 50, 46);
  pen.restore();
}

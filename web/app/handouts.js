// Tokens and password links, at the one time that they are shown.

import { copyButton } from "./controls.js";
import { el } from "./dom.js";
import { siteAddress } from "./routes.js";

/** @typedef {{ real_name: string, email: string, student_id: string }} Details */
/** @typedef {Details & { name: string, link: string | null }} Member */

/** @param {Details} details */
export const detailsText = ({ real_name, email, student_id }) =>
  [real_name, email, student_id].filter(Boolean).join(" · ");

export const serverOption = () => `--server '${siteAddress().replaceAll("'", "%27")}'`;

/**
 * @param {string} token
 * @param {string} [tournament]
 * @param {"bot" | "submit"} [verb] Connects the bot, or hands it in.
 */
export function entryCommand(token, tournament, verb = "bot") {
  const options = tournament ? `--tournament ${tournament} ${serverOption()}` : serverOption();
  return `FOGLINE_TOKEN=${token} fogline ${verb} my_bot.py ${options}`;
}

/**
 * @param {string} command
 * @param {string} token
 */
export const copyButtons = (command, token) =>
  el(
    "div",
    { class: "row" },
    copyButton("Copy command", () => command),
    copyButton("Copy token", () => token),
  );

/** @param {string} token */
export function tokenNote(token) {
  const command = entryCommand(token);
  return el(
    "div",
    { class: "stack token", role: "status" },
    el(
      "p",
      {},
      el("b", {}, "Copy the token now: it is shown only once. "),
      "This connects the bot:",
    ),
    el("pre", {}, command),
    copyButtons(command, token),
    el("small", {}, "In place of my_bot.py, name your own file, or house:random to try it out."),
  );
}

/** @param {Member} member */
export const linkNote = ({ name, real_name, link }) =>
  el(
    "div",
    { class: "stack token", role: "status" },
    el("p", {}, el("b", {}, `Send this to ${real_name || name}. `), "It sets a password, once:"),
    el("pre", {}, link),
    el(
      "div",
      { class: "row" },
      copyButton("Copy link", () => link ?? ""),
    ),
  );

// A view in its game's words, which come from the server, or else as data.

import { getFrames, ignoreAbort, Refusal } from "../api.js";
import { definitions, el, refill } from "../dom.js";
import { spelledOut } from "../wording.js";

/** @import { Scene, Table, Viewer } from "../types.js" */

const PAGE = 50;
const MIN_BOARD_ROWS = 3;

/**
 * @param {Table} table
 * @param {boolean} hasText
 */
export function viewPanel({ match, signal }, hasText) {
  const element = el("div", { class: "view", tabindex: 0, role: "group", "aria-label": "View" });
  /** @type {Map<string, string | null>} By viewer and frame. Null where there is none to be had. */
  const texts = new Map();
  /** @type {(viewer: Viewer, frame: number) => string} */
  const keyOf = (viewer, frame) => `${viewer} ${frame}`;
  /** @type {Scene<Record<string, unknown>>} */
  let latest;
  let fetching = false;

  /** @param {Scene<Record<string, unknown>>} scene */
  function show(scene) {
    const sameViewer = latest?.viewer === scene.viewer;
    latest = scene;
    const text = hasText ? texts.get(keyOf(scene.viewer, scene.frame)) : null;
    element.ariaBusy = String(text === undefined);
    if (text !== undefined) return refill(element, text === null ? asData(scene.view) : inWords(text));
    // The last text stays until the next has come, so that the buttons below do not jump.
    if (!sameViewer) refill(element);
    if (!fetching) fetchAround(scene).catch(ignoreAbort);
  }

  /** @param {Scene} scene */
  async function fetchAround({ viewer, frame }) {
    let from = frame;
    while (from % PAGE > 0 && !texts.has(keyOf(viewer, from - 1))) from -= 1;
    fetching = true;
    try {
      const { frames } = await getFrames(match.id, { viewer, from, limit: PAGE, text: "true" }, signal);
      for (const each of frames) texts.set(keyOf(viewer, each.frame), each.text ?? null);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
    if (!texts.has(keyOf(viewer, frame))) texts.set(keyOf(viewer, frame), null);
    fetching = false;
    show(latest);
  }

  return { element, show };
}

/** @param {Record<string, unknown>} view */
function asData(view) {
  /** @type {[string, Node][]} */
  const fields = Object.entries(view).map(([name, value]) => [
    spelledOut(name),
    el("code", {}, JSON.stringify(value)),
  ]);
  return fields.length > 0 ? definitions(fields) : nothing();
}

const nothing = () => el("p", { class: "muted" }, "Nothing can be seen from here.");

/**
 * Prose wraps. The rows of a board must not, so those scroll sideways together.
 * @param {string} text
 */
function inWords(text) {
  if (!text.trim()) return nothing();
  /** @type {{ lines: string[], drawn: boolean }[]} */
  const runs = [];
  for (const line of text.trimEnd().split("\n")) {
    const [drawn, last] = [isDrawn(line), runs.at(-1)];
    if (last?.drawn === drawn) last.lines.push(line);
    else runs.push({ lines: [line], drawn });
  }
  return runs.map(({ lines, drawn }) => {
    const board = drawn && lines.length >= MIN_BOARD_ROWS;
    return el("pre", board ? { class: "board", tabindex: 0 } : {}, `${lines.join("\n")}\n`);
  });
}

/**
 * Whether a line is a row of symbols, rather than words.
 * @param {string} line
 */
const isDrawn = (line) => line.trim() !== "" && !/\p{L}{3}[:,]? .*\p{L}{3}|\p{L}{3}:/u.test(line);

// A replay's moves, in their game's words. A click on one shows the moment after it.

import { card, el, fill, seatMark } from "../dom.js";
import { seatNames } from "../wording.js";

/** @import { Match, Move } from "../types.js" */
/** @import { Feed } from "./feed.js" */

/** A match may have 100,000, so only those around the one on screen are listed. */
const WINDOW = 100;

/**
 * @param {Match} match
 * @param {(frame: number) => void} seek
 * @param {() => void} showAll Switches to the viewpoint that shows everything.
 */
export function moveList(match, seek, showAll) {
  const names = seatNames(match);
  const list = el("ol", { class: "moves" });
  const why = el("span", { class: "muted" });
  const note = el("p", { class: "row" }, why, el("button", { class: "button", onclick: showAll }, "List all moves"));
  const element = card("Go to a move", list, note);
  element.hidden = true;
  /** @type {{ feed: Feed, moves: Move[] } | undefined} */
  let listed;
  let [first, markedStep] = [-1, NaN];

  /**
   * A seat's viewpoint lists its own moves alone, since another's can tell a secret.
   * @param {Move[]} all
   * @param {Feed} feed
   * @param {number} position
   */
  function update(all, feed, position) {
    const { viewer } = feed;
    if (listed?.feed !== feed) {
      listed = { feed, moves: all.filter(({ seat }) => viewer === "full" || seat === viewer) };
      [first, markedStep] = [-1, NaN];
      element.hidden = false;
      note.hidden = viewer === "full";
      why.textContent = `${viewer === "public" ? "Moves" : "The others' moves"} can tell secrets.`;
    }
    const { moves } = listed;
    const latest = moves.findLastIndex(({ step }) => step < (feed.frames[position].step ?? 0));
    const start = Math.max(Math.round(latest / WINDOW) - 1, 0) * WINDOW;
    const step = moves[latest]?.step ?? -1;
    if (start === first && step === markedStep) return;
    if (start !== first) fill(list, moves.slice(start, start + 2 * WINDOW).map((move) => row(move, feed)));
    [first, markedStep] = [start, step];
    const rows = [...list.querySelectorAll("button")];
    rows.forEach((button, at) => (button.ariaCurrent = String(moves[start + at].step === step)));
    list.scrollTop = (rows[latest - start]?.offsetTop ?? 0) - list.clientHeight / 2;
  }

  /**
   * @param {Move} move
   * @param {Feed} feed
   */
  function row({ step, seat, label, by }, feed) {
    const onclick = async () => {
      const frame = await feed.frameAt(step + 1);
      if (listed?.feed === feed) seek(frame);
    };
    const who = el("span", { class: "who" }, seatMark(seat), names[seat]);
    const what = el("span", {}, label, by !== "player" && el("small", {}, " by default"));
    return el("li", {}, el("button", { "data-key": `${step} ${seat}`, onclick }, who, what));
  }

  return { element, update };
}

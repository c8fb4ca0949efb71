// The card at the head of the narrow column: whose turn it is, the clock, or how the match ended.

import { confirmed, taskButton } from "../controls.js";
import { el, icon, setText } from "../dom.js";
import { abortButton } from "../organizer/abort.js";
import { myName } from "../session.js";
import { awaited, outcome, sentence, some } from "../wording.js";
import { absenceNote } from "./notes/absences.js";
import { rematchControls } from "./notes/rematch.js";

/** @import { GameScript, Match } from "../types.js" */
/** @import { Seat } from "./seat.js" */

/**
 * `behind`: a turn waits, but an earlier frame is on screen.
 * @typedef {"turn" | "behind" | "waiting" | "watching" | "over"} Phase
 */

/**
 * `lookingBack`: the person has gone to an earlier frame, and playback will not leave it by itself.
 * @typedef {{ phase: Phase, toAct: number[], lookingBack: boolean }} Situation
 */

const CLOCK_TICK_MS = 200;
// A house bot answers at once, and the card must not flicker for that.
const FLICKER_DELAY_MS = 400;
const LOW_TIME_MS = 15_000;
const TIMEOUTS_TO_FORFEIT = 3;

/** @type {Record<string, string>} */
const FORFEITED = { resigned: "You resigned", timeout: "You forfeited on time" };

/** The last point of every game's "How to play". */
export const CLOCK_RULE =
  "If your time and reserve run out, that turn is played for you. " +
  `${TIMEOUTS_TO_FORFEIT} such turns in a row forfeit the match.`;

/**
 * @param {number} timeouts
 * @param {GameScript} script
 */
function timeWarning(timeouts, script) {
  if (timeouts === 0) return "";
  const played = script.afterTimeout ?? "the default action was played";
  return timeouts < TIMEOUTS_TO_FORFEIT - 1
    ? `Your time ran out, so ${played}. ${TIMEOUTS_TO_FORFEIT} in a row forfeit the match.`
    : `Your time ran out ${timeouts} times in a row. Once more, and you forfeit the match.`;
}

/**
 * @param {Match} opened
 * @param {GameScript} script
 * @param {Seat | null} seat
 * @param {() => void} toPresent
 * @param {AbortSignal} signal
 */
export function statusCard(opened, script, seat, toPresent, signal) {
  const own = opened.players.indexOf(myName() ?? "");
  const heading = el("strong");
  const detail = el("span");
  const refusal = el("p", { class: "problem", role: "alert" });
  const warning = el("p", { class: "notice", "aria-live": "assertive" });
  const skip = el("button", { class: "button primary skip", onclick: toPresent }, "Skip ahead");
  const resign = taskButton({ class: "button quiet" }, resignIfSure, icon("flag"), "Resign");
  const rematch = own >= 0 ? rematchControls(opened, signal) : null;
  const abort = abortButton(opened.id);
  const clock = seat && clockFace(seat, signal);
  const element = el(
    "section",
    { class: "card status", "aria-label": "Status" },
    el("div", { class: "summary" }, el("p", { role: "status" }, heading, detail), clock),
    warning,
    refusal,
    absenceNote(opened, signal),
    el("div", { class: "row" }, skip, rematch, resign, abort),
  );

  async function resignIfSure() {
    if (!(await confirmed("Resign this match?", "You will rank last.", "Resign"))) return;
    await seat?.resign();
  }

  /**
   * @param {Match} match
   * @param {Situation} situation
   */
  function texts(match, { phase, toAct, lookingBack }) {
    const others = toAct.filter((it) => it !== seat?.number);
    const who = others.length > 0 ? `${some(awaited(match, others), 2)} to act` : "";
    if (phase === "turn") return ["Your turn", seat?.prompt ?? ""];
    if (phase === "behind" && lookingBack) {
      return ["Your turn", "You are looking at an earlier moment, and your clock is running."];
    }
    if (phase === "behind") return ["Catching up", "Your turn is next, and your clock is running."];
    if (phase === "watching") return ["Live", who];
    if (phase === "waiting" && seat?.forfeit) {
      return [FORFEITED[seat.forfeit], "The match goes on without you."];
    }
    if (phase === "waiting") return ["Waiting", who];
    const ending = outcome(match);
    const won = own >= 0 && match.result?.ranks?.[own] === 1 && ending?.verdict.endsWith(" won");
    return [won ? "You won" : (ending?.verdict ?? ""), sentence(ending?.detail ?? "")];
  }

  let settle = 0;
  let turnEndedAt = 0;

  /**
   * @param {Match} match
   * @param {Situation} situation
   */
  function update(match, situation) {
    const { phase } = situation;
    const over = phase === "over";
    clearTimeout(settle);
    if (element.dataset.shown === "turn" && phase !== "turn") turnEndedAt ||= performance.now();
    else turnEndedAt = 0;
    const delayMs = over || !turnEndedAt ? 0 : turnEndedAt + FLICKER_DELAY_MS - performance.now();
    if (delayMs > 0) settle = setTimeout(update, delayMs, match, situation);
    else {
      const [title, more] = texts(match, situation);
      element.dataset.shown = phase;
      setText(heading, title);
      setText(detail, more);
      skip.hidden = phase !== "behind";
    }
    setText(refusal, over ? "" : (seat?.refusal ?? ""));
    setText(warning, over ? "" : timeWarning(seat?.timeouts ?? 0, script));
    resign.hidden = !seat || seat.forfeit !== null || match.result !== null;
    if (abort) abort.hidden = match.result !== null;
    if (rematch) rematch.hidden = !over;
    if (clock) clock.hidden = over || seat?.forfeit !== null;
  }

  return { element, update };
}

/** @param {number} ms */
function digits(ms) {
  const seconds = Math.ceil(ms / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const parts = hours ? [hours, minutes, seconds % 60] : [minutes, seconds % 60];
  return parts.map((part, index) => String(part).padStart(index ? 2 : 1, "0")).join(":");
}

/**
 * @param {Seat} seat
 * @param {AbortSignal} signal
 */
function clockFace(seat, signal) {
  const [large, small] = [el("b"), el("small")];
  const face = el(
    "div",
    { class: "clock", role: "timer", "aria-label": "Your time" },
    large,
    small,
  );
  const timer = setInterval(() => {
    const left = seat.timeLeft;
    if (!left) return;
    setText(large, digits(left.moveMs || left.bankMs));
    setText(small, left.moveMs ? `+ ${digits(left.bankMs)} reserve` : "in reserve");
    face.classList.toggle("low", left.moveMs + left.bankMs < LOW_TIME_MS);
  }, CLOCK_TICK_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  return face;
}

// What the person may do on their turn: bid, or pass, take a hint and play the picked cards.

import { el, fill, onKeys, setText } from "../../app/dom.js";
import { sentence } from "../../app/wording.js";
import { ActionIds } from "../shared/ids.js";
import { inSigns, RANKS } from "./cards.js";
import { bidName } from "./view.js";

/** @import { Scene, Table } from "../../app/types.js" */
/** @import { Hand } from "./hand.js" */
/** @import { Combination, View } from "./view.js" */

/** @typedef {{ move: Combination | null, refusal: string | null, within: Combination | null }} Verdict */
/** @typedef {{ hints: Combination[], usable: string }} Hints */
/** @typedef {{ pass: number, bids: number[] }} Ids */

const BIDS = [0, 1, 2, 3];
/** A sweep is trimmed to a move that it holds only if that is as long as a straight. */
const MIN_TRIMMED_SIZE = 5;

/**
 * @param {Table} table
 * @param {Hand} hand
 */
export function controls({ act, ask, prompt, names, signal }, hand) {
  /** @type {Scene<View> | null} */
  let scene = null;
  /** @type {Promise<Hints | null> | null} */
  let hints = null;
  let hintsTaken = 0;
  /** @type {Promise<Verdict | null> | null} On the cards that are picked now. */
  let verdict = null;
  /** @type {ActionIds<Ids>} */
  const ids = new ActionIds(ask, () => {
    showLegal();
    if (!hand.picked) judge();
  });

  const status = el("p", { class: "verdict", role: "status" });
  const pass = button("Pass", sendPass);
  const hint = button("Hint", (event) => takeHint(event.detail > 0));
  const play = button("Play", playPicked);
  const clear = button("Clear", () => hand.pickOnly(""));
  const bids = BIDS.map((bid) => button(bidName(bid), () => sendBid(bid)));
  const buttons = el("div", { class: "buttons" });
  const element = el("div", { class: "controls" }, status, buttons);
  play.classList.add("primary");

  const isLegal = (/** @type {number | undefined} */ id) =>
    id !== undefined && (scene?.turn?.legal?.includes(id) ?? false);
  const mustPass = () => isLegal(ids.known?.pass) && scene?.turn?.legal?.length === 1;
  const during = (/** @type {string} */ phase) => () =>
    scene !== null && scene.playing && scene.view.phase === phase;

  /**
   * Enter must then play the cards, and not press the button that was last clicked.
   * @param {() => void} pick
   */
  const byKey = (pick) => () => {
    pick();
    play.focus({ preventScroll: true });
  };
  const rankKey = (/** @type {string} */ rank) => byKey(() => hand.pickAnother(rank));
  onKeys(signal, during("play"), {
    ...Object.fromEntries(RANKS.map((rank) => [rank.toLowerCase(), rankKey(rank)])),
    1: rankKey("T"),
    backspace: byKey(() => hand.putBackLast()),
    escape: () => hand.pickOnly(""),
    enter: playPicked,
    h: () => takeHint(true),
    p: sendPass,
  });
  const bidKeys = BIDS.map((bid) => [bid || "p", () => sendBid(bid)]);
  onKeys(signal, during("bidding"), Object.fromEntries(bidKeys));
  hand.onPick = ({ swept }) => judge(swept);

  /** @param {number} id */
  function send(id) {
    if (!isLegal(id)) return;
    act(id);
    if (id === ids.known?.pass) hand.pickOnly("");
  }

  async function sendPass() {
    const known = scene?.turn && (await ids.load(scene.turn.number));
    if (known) send(known.pass);
  }

  /** @param {number} bid */
  async function sendBid(bid) {
    const known = scene?.turn && (await ids.load(scene.turn.number));
    if (known) send(known.bids[bid]);
  }

  async function playPicked() {
    const asked = verdict;
    const answer = await asked;
    if (!scene?.turn || asked !== verdict) return;
    if (answer?.move && !answer.refusal) send(answer.move.id);
    else status.animate({ scale: [1, 1.08, 1] }, 200);
  }

  /** @param {boolean} thenPlay Whether the focus moves on to Play. */
  async function takeHint(thenPlay) {
    if (!hints || mustPass()) return;
    if (thenPlay) play.focus({ preventScroll: true });
    const moves = (await hints)?.hints;
    if (!moves) return;
    const move = moves[hintsTaken++ % moves.length];
    hand.pickOnly(move.type === "pass" ? "" : move.cards);
    if (move.type === "pass") say("Best to pass. Press Hint again for a move");
  }

  /** Has the engine name the picked cards. */
  async function judge(swept = false) {
    const cards = hand.picked;
    enable(clear, cards !== "");
    const asked = (verdict = scene?.turn && cards ? ask({ cards }).catch(unanswered) : null);
    if (!asked) {
      enable(play, false);
      return say(scene?.turn ? advice(scene.view) : "");
    }
    /** @type {Verdict | null} */
    const answer = await asked;
    if (asked !== verdict || !answer) return;
    const { move, refusal, within } = answer;
    const trimmed = swept && !move && within && within.cards.length >= MIN_TRIMMED_SIZE;
    if (trimmed) return hand.pickOnly(within.cards);
    enable(play, !refusal);
    // The picked cards are in plain sight, and may be many.
    const text = refusal?.replace(`${cards} is `, "") ?? move?.name ?? "";
    say(sentence(inSigns(text)), refusal ? "bad" : "good");
  }

  /** @param {unknown} error */
  function unanswered(error) {
    say(sentence(error instanceof Error ? error.message : String(error)), "bad");
    return null;
  }

  /** @param {View} view */
  function advice({ phase, to_beat }) {
    if (phase === "bidding") return "The highest bidder is the landlord";
    if (mustPass()) return "Nothing in your hand beats it";
    return to_beat ? `Beat the ${to_beat.name}, or pass` : "Pick cards to lead";
  }

  /** @param {View} view */
  function task({ phase, to_beat, landlord, seat }) {
    if (phase === "bidding") return "Bid for the landlord's place, or pass.";
    if (!to_beat) return "Lead any combination.";
    const partner = seat !== landlord && to_beat.seat !== landlord;
    return `Answer ${partner ? "your partner " : ""}${names[to_beat.seat]}.`;
  }

  /**
   * @param {string} text
   * @param {"good" | "bad" | "plain"} [tone]
   */
  function say(text, tone = "plain") {
    setText(status, text);
    status.dataset.tone = tone;
  }

  function showLegal() {
    bids.forEach((choice, bid) => enable(choice, isLegal(ids.known?.bids[bid])));
    enable(pass, isLegal(ids.known?.pass));
    enable(hint, !!scene?.turn && !mustPass());
    pass.classList.toggle("primary", mustPass());
  }

  /** @param {Scene<View>} next */
  function update(next) {
    const { view, turn, playing } = (scene = next);
    const bidding = view.phase === "bidding";
    const row = bidding ? bids : [pass, hint, clear, play];
    if (buttons.firstChild !== row[0]) fill(buttons, row);
    element.hidden = !playing || view.phase === "over";
    if (turn) ids.load(turn.number);
    showLegal();
    if (turn) prompt(task(view));

    hand.highlight(null);
    hintsTaken = 0;
    const asked = (hints = turn && !bidding ? ask("hints").catch(unanswered) : null);
    asked?.then((answer) => asked === hints && hand.highlight(answer?.usable ?? null));
    judge();
  }

  return { element, update };
}

/**
 * @param {string} text
 * @param {(event: MouseEvent) => unknown} onclick
 */
const button = (text, onclick) => el("button", { class: "button", onclick }, text);

/**
 * @param {HTMLElement} control
 * @param {boolean} enabled
 */
const enable = (control, enabled) => void (control.ariaDisabled = String(!enabled));

// Beside the table: the score, the cards that are still out, the moves so far, and the keys.

import { card, classes, el, fill, fold, keyList, seatMark } from "../../app/dom.js";
import { counted, signed } from "../../app/wording.js";
import { laidOut, rankName, RANKS, sign, written } from "./cards.js";
import { SEATS, seatsFrom } from "./view.js";

/** @import { Scene, Table } from "../../app/types.js" */
/** @import { View } from "./view.js" */

/** @param {Table} table */
export function panels({ side, names, match }) {
  const score = el("p", { class: "doudizhu score" });
  const counts = el("table", { class: "doudizhu counts" });
  const counter = card("In the other hands", counts);
  const moves = el("table");
  const scroller = el("div", { class: "doudizhu moves", tabindex: 0, role: "region" }, moves);
  scroller.ariaLabel = "Moves so far";
  const log = card("Moves", scroller);
  const keys = fold(
    "Keys",
    keyList([
      ["Pick a card", "2–9", "T", "J", "Q", "K", "A"],
      ["Small joker, big joker", "X", "D"],
      ["Pick along the hand", "←", "→", "Space"],
      ["Put back one, or all", "⌫", "Esc"],
      ["Play", "Enter"],
      ["Pass", "P"],
      ["Hint", "H"],
      ...(match.config.bidding ? [BID_KEYS] : []),
    ]),
  );
  keys.classList.add("doudizhu", "keys");
  side.append(card("Score", score), counter, log, keys);

  /** @param {Scene<View>} scene */
  return ({ view, playing, result }) => {
    fill(score, result && !view.winner ? UNFINISHED : scoreText(view));
    counter.hidden = view.unseen === null || view.landlord === null;
    fill(counts, countRows(view.unseen ?? ""));
    log.hidden = view.landlord === null;
    fill(moves, moveRows(view, names));
    scroller.scrollTop = scroller.scrollHeight;
    keys.hidden = !playing;
  };
}

/** @type {[string, ...string[]]} */
const BID_KEYS = ["Bid", "1", "2", "3"];

const UNFINISHED = "Nobody shed every card, so nobody scores.";

/** @param {View} view */
function scoreText({ landlord, stake, unit, winner }) {
  if (landlord === null) return "The highest bid will be the stake.";
  const doublings = Math.log2(unit / stake);
  const doubled = doublings ? `, doubled to ${unit} by ${counted(doublings, "big bomb")}` : "";
  const sum = `The stake is ${stake}${doubled}.`;
  if (!winner) return `${sum} Each farmer wins that from the landlord, or pays it.`;
  const won = winner === "landlord" ? unit : -unit;
  const paid = won > 0 ? "Each farmer pays it to the landlord" : "The landlord pays it to each farmer";
  return `${sum} ${paid}: ${signed((SEATS - 1) * won)} for the landlord, ${signed(-won)} a farmer.`;
}

/** @param {string} unseen */
function countRows(unseen) {
  const heads = RANKS.map((rank) =>
    el("th", { scope: "col", "aria-label": rankName(rank), "data-rank": rank }, sign(rank)),
  );
  const cells = RANKS.map((rank) => {
    const count = unseen.split(rank).length - 1;
    return el("td", { class: count === 0 && "none" }, count);
  });
  return [el("thead", {}, el("tr", {}, heads)), el("tbody", {}, el("tr", {}, cells))];
}

/**
 * A column for each seat, from the landlord on, and a row for each time round.
 * @param {View} view
 * @param {string[]} names
 */
function moveRows({ history, landlord }, names) {
  const heads = seatsFrom(landlord ?? 0).map((seat) =>
    el(
      "th",
      { scope: "col", title: names[seat] },
      seatMark(seat),
      seat === landlord ? "Landlord" : "Farmer",
      el("span", { class: "visually-hidden" }, ` ${names[seat]}`),
    ),
  );
  const cells = history.map((cards, turn) => {
    const kind = classes(cards === "pass" && "none", turn === history.length - 1 && "newest");
    return el("td", { class: kind }, cards === "pass" ? cards : written(laidOut(cards)));
  });
  const rows = [];
  while (cells.length > 0) rows.push(el("tr", {}, cells.splice(0, SEATS)));
  return [el("thead", {}, el("tr", {}, heads)), el("tbody", {}, rows)];
}

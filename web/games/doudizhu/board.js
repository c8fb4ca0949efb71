// The table: four seats, what each has laid down, the bottom and the stake.

import { classes, el, fill, seatMark } from "../../app/dom.js";
import { counted, sentence, signed } from "../../app/wording.js";
import { backs, emblem, fan, laidOut, rankName } from "./cards.js";
import { bidName, isBomb, newestMove, seatsFrom } from "./view.js";

/** @import { Scene, Table } from "../../app/types.js" */
/** @import { View } from "./view.js" */

/** Play goes anticlockwise from the viewer. */
const PLACES = ["near", "right", "far", "left"];
const BOTTOM_SIZE = 8;
const FEW_CARDS = 3;
const ENDINGS = { landlord: "The landlord wins", farmers: "The farmers win" };
const ROLE_EMBLEMS = /** @type {const} */ ({ bidder: "pip", landlord: "crown", farmer: "hat" });

/**
 * @param {Table} table
 * @param {HTMLElement} controls
 * @param {HTMLElement} ownHand Takes the near hand's place while the person plays.
 */
export function board({ root, names }, controls, ownHand) {
  const places = PLACES.map((place) => el("div", { class: `place ${place}`, role: "group" }));
  const [bottom, stake] = [el("div", { class: "bottom" }), el("div", { class: "stake" })];
  const ending = el("p", { class: "ending" });
  const nearHand = el("div", { class: "near-hand" });
  const announcer = el("p", { class: "visually-hidden", "aria-live": "polite" });
  const element = el(
    "section",
    { class: "doudizhu board", "aria-label": "Table" },
    [bottom, stake, ...places.toReversed()],
    el("div", { class: "desk" }, ending, nearHand, controls, ownHand),
    announcer,
  );
  root.append(el("div", { class: "doudizhu frame" }, element));

  /** @param {Scene<View>} scene */
  return (scene) => {
    const { view, playing, advanced, speed } = scene;
    const seats = seatsFrom(view.seat ?? 0);
    seats.forEach((seat, index) => {
      const place = places[index];
      place.ariaLabel = names[seat];
      place.classList.toggle("acting", view.to_act === seat);
      const held = index > 0 && el("div", { class: "held" }, hand(view, seat, "small"));
      fill(place, plate(view, seat, names[seat]), held, laid(scene, seat));
    });
    nearHand.hidden = playing;
    fill(nearHand, !playing && hand(view, seats[0], "large"));
    const bottomCards = view.bottom ? fan(view.bottom, "small") : backs(BOTTOM_SIZE, "small");
    fill(bottom, el("span", {}, "Bottom"), bottomCards);
    fill(stake, el("span", {}, view.deal > 1 ? "Stake, second deal" : "Stake"), stakeText(view));
    fill(ending, view.winner && ENDINGS[view.winner]);
    if (playing && advanced) fill(announcer, announcement(view, names));
    element.style.setProperty("--speed", String(speed));
    element.classList.toggle("in-play", playing);
  };
}

/**
 * @param {View} view
 * @param {number} seat
 * @param {"small" | "large"} size
 */
function hand({ hands, sizes }, seat, size) {
  const cards = hands[seat];
  return cards === null ? backs(sizes[seat], size) : fan(cards, size);
}

/** @param {View} view */
const stakeText = ({ stake, unit }) => el("b", {}, stake, unit > stake && ` × ${unit / stake}`);

/**
 * @param {View} view
 * @param {number} seat
 * @param {string} name
 */
function plate(view, seat, name) {
  const { landlord, sizes, scores } = view;
  const role = landlord === null ? "bidder" : seat === landlord ? "landlord" : "farmer";
  const partner = role === "farmer" && view.seat !== null && ![seat, landlord].includes(view.seat);
  const quota = view.bombs_left[seat];
  const about = [partner ? "Partner" : sentence(role), quota !== null && counted(quota, "bomb")];
  const figure = scores
    ? el("b", { class: scores[seat] > 0 ? "gain" : "loss" }, signed(scores[seat]))
    : el("b", { class: sizes[seat] <= FEW_CARDS && "few" }, sizes[seat]);
  const unit = scores ? "score" : sizes[seat] === 1 ? "card" : "cards";
  return el(
    "div",
    { class: `plate ${role}` },
    el("span", { class: "role" }, emblem(ROLE_EMBLEMS[role])),
    el(
      "span",
      { class: "who" },
      el("strong", { title: name }, seatMark(seat), name),
      el("small", {}, about.filter(Boolean).join(" · ")),
    ),
    el("span", { class: "figure" }, figure, el("small", {}, unit)),
  );
}

/**
 * What lies before a seat: its bid, or its latest turn in this trick.
 * @param {Scene<View>} scene
 * @param {number} seat
 */
function laid({ view, advanced, playing }, seat) {
  const spot = (/** @type {string} */ kind, /** @type {(Node | false)[]} */ ...content) =>
    el("div", { class: `laid ${kind}` }, content);
  const word = (/** @type {string} */ text) => el("span", { class: "word" }, text);
  if (view.to_act === seat) {
    const thinking = el("span", { class: "word thinking" }, el("i"), el("i"), el("i"));
    return spot("", !(playing && seat === view.seat) && thinking);
  }
  if (view.history.length === 0) {
    const bid = view.bids.find((it) => it.deal === view.deal && it.seat === seat);
    const fresh = advanced && bid === view.bids.at(-1);
    return spot(classes(fresh && "fresh"), bid !== undefined && word(bidName(bid.bid)));
  }
  const move = view.last[seat];
  if (!move || move.turn < view.latest_lead) return spot("");
  const newest = move === newestMove(view);
  if (move.type === "pass") return spot(classes(advanced && newest && "fresh"), word("Pass"));
  const standing = newest || move.turn === view.to_beat?.turn;
  return spot(
    classes(standing ? "standing" : "beaten", isBomb(move) && "bomb", advanced && newest && "fresh"),
    fan(laidOut(move.cards), "medium"),
    el("span", { class: "kind" }, sentence(move.name)),
  );
}

/**
 * The latest turn, for a screen reader.
 * @param {View} view
 * @param {string[]} names
 */
function announcement(view, names) {
  const [move, bid] = [newestMove(view), view.bids.at(-1)];
  if (!move) return bid && `${names[bid.seat]}: ${bidName(bid.bid)}`;
  const cards = move.type === "pass" ? [] : [...move.cards].map(rankName);
  return `${names[move.seat]}: ${[move.name, ...cards].join(", ")}`;
}

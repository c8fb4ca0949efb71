// One seat's half of the table: its name plate, its lives, its stage and its piles.

import { classes, el, seatClass, seatMark } from "../../app/dom.js";
import { counted, sentence } from "../../app/wording.js";
import { face, faceDown, showCard, showCards, strip, tallied } from "./cards.js";
import { SLOTS } from "./choice.js";
import { added, blades, figure, hearts, sign } from "./symbols.js";

/** @import { Attributes } from "../../app/dom.js" */
/** @import { Choice } from "./choice.js" */
/** @import { MatchInfo, GameEvent, Side, View } from "./types.js" */

const [POINTS_TO_WIN, MAX_LIVES] = [3, 3];

/**
 * @typedef {object} Half
 * @property {MatchInfo} info
 * @property {View} view
 * @property {number} seat
 * @property {GameEvent[]} fresh The events to animate.
 * @property {Choice | null} choice Set on the person's own half, during their turn.
 */

/** @param {Half} half */
export function plate({ info, view, seat }) {
  const side = view.seats[seat];
  const scored = view.events.some((event) => event.type === "point" && event.seat === seat);
  const stars = Array.from({ length: POINTS_TO_WIN }, (_, n) => {
    const latest = scored && n === side.points - 1;
    return el("i", { class: classes(n < side.points && "won", latest && "latest") }, sign("star"));
  });
  const pips = Array.from({ length: side.energy }, (_, n) =>
    el("i", { class: n < side.unspent && "unspent" }),
  );
  return el(
    "div",
    { class: classes("plate", seatClass(seat), view.to_act === seat && "acting") },
    el("b", { class: "player" }, seatMark(seat), info.names[seat]),
    figure("points", `${side.points} of ${POINTS_TO_WIN} points`, ...stars),
    view.leader === seat && view.to_act !== null && el("span", { class: "badge" }, "Leads"),
    figure(
      "energy-bar",
      `${side.unspent} of ${side.energy} energy unspent`,
      el("span", { class: "pips" }, pips),
      sign("energy"),
      `${side.unspent}/${side.energy}`,
    ),
  );
}

/** @param {Half} half */
export const zones = (half) =>
  el(
    "div",
    { class: "zones", role: "group", "aria-label": `${half.info.names[half.seat]}'s side` },
    lives(half),
    el(
      "div",
      { class: "slots" },
      SLOTS.map((_, number) => slot(half, number)),
    ),
    tally(half),
  );

/**
 * A button that a card may also be dropped on.
 * @param {() => void} use
 * @returns {Attributes}
 */
const target = (use) => ({
  onclick: use,
  ondragover: (event) => event.preventDefault(),
  ondrop: (event) => {
    event.preventDefault();
    use();
  },
});

/**
 * @param {Half} half
 * @param {number} number
 */
function slot({ info, view, seat, fresh, choice }, number) {
  const member = view.seats[seat].stage[number];
  const card = member && info.cards[member.card];
  const place = SLOTS[number];
  const headline = fresh.find(
    (event) => event.slot === number && (event.seat === seat) !== (event.type === "tap_opponent"),
  );
  const use = () => choice?.useSlot(number);
  const playable = choice?.canPlay(number);
  const ready = choice?.position === null && choice.canActivate(number);
  const key = `slot ${seat} ${number}`;
  const read = () => (choice?.card?.type === "member" ? use() : card && showCard(card));
  const label = el("span", { class: "visually-hidden" }, ` ${place}`);
  const price = el("span", { "data-note": `price ${number}` });
  return el(
    "div",
    { class: classes("place", member?.tapped && "tapped", headline && `just-${headline.type}`) },
    card
      ? el("button", { class: "holder", "data-key": key, onclick: read }, face(card))
      : el("span", { class: "vacancy", onclick: read }, sentence(place)),
    el(
      "span",
      { class: "marks" },
      member?.tapped && el("span", { class: "mark" }, "Tapped"),
      !!member?.bonus_blades && el("span", { class: "mark" }, "+", blades(member.bonus_blades)),
    ),
    playable &&
      el(
        "button",
        { class: "target legal", "data-key": `play ${number}`, ...target(use) },
        el("span", { class: "pill" }, card ? "Replace" : "Play", label, price),
      ),
    ready &&
      el(
        "button",
        { class: "pill activate", "data-key": `activate ${number}`, onclick: use },
        "Activate",
        label,
      ),
  );
}

/** @param {Half} half */
function lives({ info, view, seat, fresh, choice }) {
  const side = view.seats[seat];
  const arrived = fresh.some((event) => event.type === "set_live" && event.seat === seat);
  const places = Array.from({ length: MAX_LIVES }, (_, position) => {
    if (position >= side.lives_size) return el("span", { class: "vacancy" }, "Live");
    const card = side.lives && info.cards[side.lives[position]];
    const note = choice && el("span", { "data-note": `live ${position}` });
    const key = `live ${seat} ${position}`;
    const shown = card
      ? el("button", { "data-key": key, onclick: () => showCard(card) }, strip(card, note))
      : faceDown();
    shown.classList.toggle("just-play", arrived && position === side.lives_size - 1);
    return shown;
  });
  return el(
    "div",
    { class: "lives" },
    places,
    choice?.canSet() &&
      el(
        "button",
        { class: "target legal", "data-key": "set", ...target(() => choice.set()) },
        el("span", { class: "pill" }, "Set live"),
      ),
  );
}

/** @param {Half} half */
function tally({ info, view, seat }) {
  const side = view.seats[seat];
  const members = side.stage.filter((member) => member !== null);
  const printed = members.map(({ card }) => info.cards[card].hearts ?? {});
  const waving = members
    .filter(({ tapped }) => !tapped)
    .map(({ card, bonus_blades }) => (info.cards[card].blades ?? 0) + bonus_blades)
    .reduce((sum, amount) => sum + amount, 0);
  return el(
    "div",
    { class: "tally" },
    el(
      "div",
      { class: "strength" },
      hearts(added([...printed, side.bonus_hearts])),
      blades(waving),
      side.boost > 0 && el("b", {}, `Boost +${side.boost}`),
    ),
    el("div", { class: "piles" }, piles(info, side, seat)),
  );
}

/**
 * @param {MatchInfo} info
 * @param {Side} side
 * @param {number} seat
 */
function piles({ cards, names }, side, seat) {
  /**
   * @param {string} name
   * @param {number} size
   * @param {number[] | undefined} ids What there is to look at, if the viewer may.
   */
  function pile(name, size, ids, heading = `${name.toLowerCase()}: ${counted(size, "card")}`) {
    const parts = [el("b", {}, size), " ", name];
    if (!ids) return el("span", { class: "pile" }, parts);
    const held = ids.map((id) => cards[id]);
    /** @type {ReturnType<typeof tallied>} */
    const entries = ids === side.deck ? held.map((card) => [card, 1]) : tallied(held);
    const onclick = () => showCards(`${names[seat]}'s ${heading}`, entries);
    return el("button", { class: "pile", "data-key": `${name} ${seat}`, onclick }, parts);
  }
  const deck = side.deck ? "deck, from the top" : "whole deck list";
  return [
    pile("Hand", side.hand_size, side.hand),
    pile("Deck", side.deck_size, side.deck ?? side.deck_list, deck),
    pile("Trash", side.trash.length, side.trash),
  ];
}

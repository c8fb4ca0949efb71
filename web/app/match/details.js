// What the page says of a match, whatever its game.

import { replayUrl } from "../api.js";
import { copyButton } from "../controls.js";
import { card, definitions, el, fold, icon, keyList, seatMark } from "../dom.js";
import { deleteMatchButton } from "../maintenance/deletion.js";
import { rulesLink } from "../manual/links.js";
import { tournamentLink } from "../routes.js";
import {
  dateAndTime,
  number,
  optionEntries,
  playerAnchor,
  seatNames,
  yesOrNo,
} from "../wording.js";

/** @import { GameFacts, Match } from "../types.js" */

/** @type {Record<string, string>} */
const FORFEITS = { resigned: "resigned", timeout: "ran out of time" };

/** @type {[string, ...string[]][]} */
const KEYS = [
  ["Play or pause", "Space"],
  ["Step; ten with Shift", "←", "→"],
  ["First or last", "Home", "End"],
  ["Slower or faster", "−", "+"],
  ["Next viewpoint", "V"],
];

const OPENS = {
  tournament: "when its tournament ends",
  setups: "once its players no longer use the setups, such as decks, that they brought",
};

/**
 * When a match shows everything.
 * @param {Match} match
 */
export const whenItOpens = ({ sealed }) => (sealed ? OPENS[sealed] : "when the match ends");

/**
 * Why the match was aborted, and why it is sealed.
 * @param {Match} match
 */
export const matchNotes = (match) => [
  match.abort_reason &&
    card("Aborted by the organizer", el("p", { class: "reason" }, match.abort_reason)),
  match.result &&
    match.sealed &&
    card("Sealed", el("p", {}, `This match opens ${whenItOpens(match)}.`)),
];

/**
 * The tournament that a match was played for, if any.
 * @param {Match} match
 */
export function matchPlace({ tournament }) {
  if (!tournament) return null;
  const { id, name, round_name, voided, reason } = tournament;
  const struck = voided && [" · ", el("b", {}, "Struck out"), reason && `: ${reason}`];
  const link = el("a", { href: tournamentLink(id) }, name);
  return el("p", { class: "match-place" }, link, ` · ${round_name}`, struck);
}

/** @param {Match} match */
export function standings(match) {
  const { ranks, scores, forfeits } = match.result ?? {};
  if (!ranks || !scores) return null;
  const names = seatNames(match);
  const rows = [...names.keys()]
    .sort((a, b) => ranks[a] - ranks[b])
    .map((seat) => {
      const forfeit = forfeits?.[seat];
      return el(
        "tr",
        {},
        el("td", {}, ranks[seat]),
        el(
          "td",
          { class: "name" },
          seatMark(seat),
          playerAnchor(match.players[seat], names[seat]),
          forfeit && el("small", {}, ` ${FORFEITS[forfeit] ?? forfeit}`),
        ),
        el("td", {}, number(scores[seat])),
      );
    });
  const head = ["Rank", "Player", "Score"].map((text) => el("th", { scope: "col" }, text));
  const parts = [el("thead", {}, el("tr", {}, head)), el("tbody", {}, rows)];
  return el("div", { class: "card standings" }, el("table", { "aria-label": "Result" }, parts));
}

/**
 * @param {Match} match
 * @param {GameFacts} game
 */
export function matchDetails(match, game) {
  const chosen = match.seed_chosen && el("small", {}, " chosen by the lobby's creator");
  const details = definitions([
    ["Started", dateAndTime(match.created_at)],
    ["Rated", match.not_counted ? `Not counted: ${match.not_counted}` : yesOrNo(match.rated)],
    ["Rules version", match.rules_version],
    ...optionEntries(match.config, game.config_schema),
    ["Seed", [match.seed ? el("code", {}, match.seed) : `Shown ${whenItOpens(match)}`, chosen]],
    ["Seed hash", el("code", {}, match.seed_hash)],
  ]);
  return fold("Match details", details);
}

/**
 * @param {Match} match
 * @param {GameFacts} game
 * @param {() => string} linkHere
 */
export function aboutMatch(match, game, linkHere) {
  const download = { class: "button", href: replayUrl(match.id), download: true };
  const rules = rulesLink(game);
  return [
    rules && el("p", { class: "game-links" }, rules),
    ...matchNotes(match),
    match.result &&
      card(
        "Share",
        el(
          "div",
          { class: "row" },
          copyButton("Link to this turn", linkHere),
          match.viewers.includes("full") && el("a", download, icon("download"), "Download"),
        ),
      ),
    matchDetails(match, game),
    match.result && fold("Replay keys", keyList(KEYS)),
    deleteMatchButton(match),
  ];
}

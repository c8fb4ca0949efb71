import { el, fold } from "../../../dom.js";
import { matchLink } from "../../../routes.js";
import { dateAndTime, playerName, some } from "../../../wording.js";

/** @import { Tournament } from "../../types.js" */

const VERBS = { void: "Voided", replay: "Played again", disqualify: "Disqualified" };
/** A longer list starts folded, so that it does not push the page's end away. */
const MAX_UNFOLDED = 10;

/**
 * The organizer's rulings, with their reasons.
 * @param {Tournament} tournament
 */
export function correctionList({ corrections }) {
  if (corrections.length === 0) return null;
  const items = corrections.toReversed().map(({ action, entrants, pairing, reason, at, match }) => {
    const names = some(entrants.map(playerName), 8);
    const what = pairing === null ? names : `pairing ${pairing}, ${names}`;
    const struck = match && [" · ", el("a", { href: matchLink(match) }, "the match struck out")];
    return el(
      "li",
      {},
      el("p", {}, el("b", {}, `${VERBS[action]}: ${what}. `), reason),
      el("small", {}, dateAndTime(at), struck),
    );
  });
  const list = el("ul", { class: "corrections" }, items);
  return fold("The organizer's corrections", list, items.length <= MAX_UNFOLDED);
}

// The matches that a bot's submissions played, with how each failed, if it did.

import { ignoreAbort, queryString } from "../api.js";
import { dataTable, keepingScroll, scrollCard } from "../contests/parts.js";
import { read } from "../contests/tournament/organizer.js";
import { field } from "../controls.js";
import { el, refill } from "../dom.js";
import { matchLink } from "../routes.js";
import { playerName, some, timeAgo } from "../wording.js";
import { PURPOSES, verdictText } from "./parts.js";
import { Paging } from "./paging.js";

/** @import { BotContext, PlayedMatch } from "./types.js" */

const PAGE_SIZE = 10;

/** @param {BotContext} context */
export function recentMatches({ path, signal }) {
  const paging = new Paging("matches", refresh);
  const failed = el("input", { type: "checkbox" });
  failed.onchange = () => paging.first().catch(ignoreAbort);
  const body = el("div");
  const head = el("header", {}, el("h2", {}, "Recent matches"), field("Failed only", failed));
  let asks = 0;

  async function refresh() {
    const asked = ++asks;
    const query = { failed: String(failed.checked), before: paging.before, limit: PAGE_SIZE };
    /** @type {{ matches: PlayedMatch[], next: number | null }} */
    const { matches, next } = await read(`${path}/matches${queryString(query)}`, signal);
    if (asked !== asks) return;
    const none = failed.checked ? "It has failed in no match." : "It has played no match yet.";
    const content =
      matches.length > 0
        ? scrollCard("Recent matches", dataTable(COLUMNS, matches.map(row)))
        : el("p", { class: "empty" }, none);
    keepingScroll(body, () => refill(body, content));
    paging.update(next);
  }

  return { element: el("div", { class: "card list" }, head, body, paging.element), refresh };
}

/** @type {[string, string?][]} */
const COLUMNS = [["Result", "name"], ["#"], ["For"], ["With"], ["Verdict"], ["When", "actions"]];

/** @param {PlayedMatch} match */
function row(match) {
  const { match_id, seat, players, submission, purpose, ended_at } = match;
  const [text, className] = ownResult(match);
  const verdict = verdictText(match);
  return [
    el("a", { href: matchLink(match_id), class: className, "data-key": match_id }, text),
    submission,
    PURPOSES[purpose],
    some(players.toSpliced(seat, 1).map(playerName), 2),
    verdict && el("p", { class: "failed prose" }, verdict),
    ended_at && el("small", {}, timeAgo(ended_at)),
  ];
}

/**
 * @param {PlayedMatch} match
 * @returns {[text: string, className?: string]}
 */
function ownResult({ result, seat }) {
  if (!result) return ["Live"];
  const { ranks, sides } = result;
  if (!ranks || !sides) return ["Aborted"];
  if (new Set(sides).size > 2) return [`Rank ${ranks[seat]} of ${ranks.length}`];
  if (ranks.every((rank) => rank === ranks[seat])) return ["Draw"];
  return ranks[seat] === 1 ? ["Win", "win"] : ["Loss", "loss"];
}

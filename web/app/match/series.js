// A series has no board of its own. Its page leads to its matches, each of which is a replay.

import { getMatch, ignoreAbort } from "../api.js";
import { card, el, fill, placard } from "../dom.js";
import { abortButton } from "../organizer/abort.js";
import { matchLink } from "../routes.js";
import { listen, send } from "../socket.js";
import { counted, lineup, number, seatNames } from "../wording.js";
import { matchDetails, matchNotes, standings } from "./details.js";

/** @import { PageContext } from "../routes.js" */
/** @import { GameFacts, Match } from "../types.js" */

/**
 * @param {PageContext} context
 * @param {Match} match
 * @param {GameFacts} game
 */
export function showSeries(context, match, game) {
  document.title = `${lineup(match)} · ${game.title} · Fogline`;
  const about = `${lineup(match)}, ${counted(match.games ?? 0, "match", "matches")}`;
  const heading = el("h1", {}, game.title, " ", el("small", {}, about));
  const body = match.result
    ? [...matchNotes(match), standings(match), matchLinks(match)]
    : [progress(context, match, game), abortButton(match.id)];
  const head = el("header", { class: "page-head" }, heading);
  fill(context.root, head, el("div", { class: "series" }, body, matchDetails(match, game)));
}

/**
 * @param {PageContext} context
 * @param {Match} match
 * @param {GameFacts} game
 */
function progress(context, match, game) {
  const bar = el("progress", { "aria-label": "Steps played" });
  const { id } = match;
  context.signal.addEventListener("abort", () => send({ type: "unwatch", match: id }));
  listen(context.signal, (message) => {
    if (message.type === "welcome") send({ type: "watch", match: id, viewer: "public" });
    if (message.match !== id) return;
    if (message.type === "view") [bar.max, bar.value] = [message.view.steps, message.view.step];
    if (message.type === "end") {
      getMatch(id, context.signal).then((over) => showSeries(context, over, game), ignoreAbort);
    }
  });
  return placard("The matches are under way", bar, el("p", {}, "They open when the series ends."));
}

/** @param {Match} match */
function matchLinks(match) {
  const links = Array.from({ length: match.games ?? 0 }, (_, index) => {
    const scores = match.result?.games?.[index].map(number).join(" : ");
    const link = el("a", { href: matchLink(`${match.id}.${index}`) }, `Match ${index}`);
    return el("li", {}, link, scores && el("small", {}, ` ${scores}`));
  });
  const order = el("p", {}, `Scores are ${seatNames(match).join(" : ")}.`);
  return card("Matches", match.result?.games && order, el("ol", {}, links));
}

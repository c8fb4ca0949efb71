// A series has no board of its own. Its page leads to its games, each of which is a replay.

import { getMatch, ignoreAbort } from "../api.js";
import { card, el, fill, placard } from "../dom.js";
import { matchLink } from "../routes.js";
import { listen, send } from "../socket.js";
import { counted, lineup, number, seatNames } from "../wording.js";
import { matchDetails, standings } from "./facts.js";

/** @import { Visit } from "../routes.js" */
/** @import { GameFacts, Match } from "../types.js" */

/**
 * @param {Visit} visit
 * @param {Match} match
 * @param {GameFacts} game
 */
export function showSeries(visit, match, game) {
  document.title = `${lineup(match)} · ${game.title} · Fogline`;
  const about = `${lineup(match)}, ${counted(match.games ?? 0, "game")}`;
  const heading = el("h1", {}, game.title, " ", el("small", {}, about));
  const body = match.result ? [standings(match), gameLinks(match)] : [progress(visit, match, game)];
  const head = el("header", { class: "page-head" }, heading);
  fill(visit.root, head, el("div", { class: "series" }, body, matchDetails(match, game)));
}

/**
 * @param {Visit} visit
 * @param {Match} match
 * @param {GameFacts} game
 */
function progress(visit, match, game) {
  const bar = el("progress", { "aria-label": "Steps played" });
  const { id } = match;
  visit.signal.addEventListener("abort", () => send({ type: "unwatch", match: id }));
  listen(visit.signal, (message) => {
    if (message.type === "welcome") send({ type: "watch", match: id, viewer: "public" });
    if (message.match !== id) return;
    if (message.type === "view") [bar.max, bar.value] = [message.view.steps, message.view.step];
    if (message.type === "end") {
      getMatch(id, visit.signal).then((over) => showSeries(visit, over, game), ignoreAbort);
    }
  });
  return placard("The games are under way", bar, el("p", {}, "They open when the series ends."));
}

/** @param {Match} match */
function gameLinks(match) {
  const links = Array.from({ length: match.games ?? 0 }, (_, game) => {
    const scores = match.result?.games?.[game].map(number).join(" : ");
    const link = el("a", { href: matchLink(`${match.id}.${game}`) }, `Game ${game}`);
    return el("li", {}, link, scores && el("small", {}, ` ${scores}`));
  });
  const order = el("p", {}, `Scores are ${seatNames(match).join(" : ")}.`);
  return card("Games", match.result?.games && order, el("ol", {}, links));
}

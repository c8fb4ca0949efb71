import { classes, el } from "../../dom.js";
import { entrantAnchor, resultMark, scrollCard } from "../parts.js";

/** @import { TabContext, Matchup, Pairing, Shown } from "../types.js" */

/** @param {Shown} shown */
export const bracketPairings = ({ tournament }) => ({ stage: tournament.stage });

/** @param {TabContext} context */
export function bracketTab(context) {
  const rounds = context.table.bracket ?? [];
  const byNumber = new Map(context.pairings.map((pairing) => [pairing.number, pairing]));
  const columns = rounds.map((matchups) =>
    el(
      "section",
      {},
      el("h2", {}, `${matchups[0].round_name} · best of ${matchups[0].best_of}`),
      el(
        "ol",
        {},
        matchups.map((matchup) => el("li", {}, matchupBox(context, matchup, byNumber))),
      ),
    ),
  );
  return [scrollCard("Bracket", el("div", { class: "bracket" }, columns)), key()];
}

/**
 * @param {TabContext} context
 * @param {Matchup} matchup
 * @param {Map<number, Pairing>} byNumber
 */
function matchupBox({ tournament }, matchup, byNumber) {
  const { entrants, winner, decided_by, extra, explanation } = matchup;
  const matches = matchup.pairings.flatMap((number) => byNumber.get(number) ?? []);
  const lines = entrants.map((name, at) => {
    if (name === null) {
      return el("div", { class: "muted" }, el("small"), decided_by ? "Bye" : "To be decided");
    }
    const own = matches.filter(({ seats }) => seats.includes(name));
    return el(
      "div",
      { class: classes(name === winner && "through", winner && name !== winner && "out") },
      el("small", {}, matchup.seeds[at]),
      entrantAnchor(tournament, name),
      own.map((match) => resultMark(match, name, extra.includes(match.number))),
    );
  });
  return el("div", { class: "matchup" }, lines, explanation && el("p", {}, explanation));
}

function key() {
  const marks = [
    ["win", "1", "won"],
    ["draw", "½", "drawn"],
    ["loss", "0", "lost"],
    ["draw extra", "½", "an extra match, played because the matchup was level"],
    ["playing", "●", "under way"],
    ["waiting", "·", "still to play"],
    ["win", "+", "a walkover"],
    ["void", "×", "void"],
  ];
  const entries = marks.map(([kind, sign, meaning]) =>
    el("li", {}, el("span", { class: `result-mark ${kind}` }, sign), ` ${meaning}`),
  );
  const rest = "The number before a name is its seed. Each result leads to its replay.";
  return el("ul", { class: "mark-key", "aria-label": "Key" }, entries, el("li", {}, rest));
}

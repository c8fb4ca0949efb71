import { classes, el } from "../../dom.js";
import { entrantAnchor, resultMark, scrollCard } from "../parts.js";

/** @import { TabContext, Matchup } from "../types.js" */

const LAST_ROUNDS = ["Final", "Semi-finals", "Quarter-finals"];

/** @type {Record<string, string>} */
const DECIDERS = { withdrawal: "by withdrawal", score: "on score", seed: "as the higher seed" };

/** @param {TabContext} context */
export function bracketTab(context) {
  const stages = context.table.bracket ?? [];
  const columns = stages.map((stage, at) =>
    el(
      "section",
      {},
      el("h2", {}, LAST_ROUNDS[stages.length - 1 - at] ?? `Round ${at + 1}`),
      el(
        "ol",
        {},
        stage.map((matchup) => el("li", {}, matchupBox(context, matchup))),
      ),
    ),
  );
  return [
    scrollCard("Bracket", el("div", { class: "bracket" }, columns)),
    el(
      "small",
      {},
      "Each match's result leads to its replay. The number before a name is its seed.",
    ),
  ];
}

/**
 * @param {TabContext} context
 * @param {Matchup} matchup
 */
function matchupBox({ tournament, pairings }, { entrants, winner, decided_by, pairings: numbers }) {
  const matches = numbers.flatMap((number) => pairings[number] ?? []);
  const lines = entrants.map((name) => {
    if (name === null) {
      return el("div", { class: "muted" }, el("small"), decided_by ? "Bye" : "To be decided");
    }
    const how = name === winner && DECIDERS[String(decided_by)];
    return el(
      "div",
      { class: classes(name === winner && "through", winner && name !== winner && "out") },
      el("small", {}, tournament.entrants.find((entrant) => entrant.name === name)?.seed),
      entrantAnchor(tournament, name),
      how && el("small", {}, how),
      matches.map((match) => resultMark(match, name)),
    );
  });
  return el("div", { class: "matchup" }, lines);
}

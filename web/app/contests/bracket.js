import { classes, el } from "../dom.js";
import { entrantAnchor, resultMark, sheet } from "./parts.js";

/** @import { Scene, Series } from "./types.js" */

const LAST_ROUNDS = ["Final", "Semi-finals", "Quarter-finals"];

/** @type {Record<string, string>} */
const DECIDERS = { withdrawal: "by withdrawal", score: "on score", seed: "as the higher seed" };

/** @param {Scene} scene */
export function bracketTab(scene) {
  const stages = scene.table.bracket ?? [];
  const columns = stages.map((stage, at) =>
    el(
      "section",
      {},
      el("h2", {}, LAST_ROUNDS[stages.length - 1 - at] ?? `Round ${at + 1}`),
      el(
        "ol",
        {},
        stage.map((series) => el("li", {}, seriesBox(scene, series))),
      ),
    ),
  );
  return [
    sheet("Bracket", el("div", { class: "bracket" }, columns)),
    el(
      "small",
      {},
      "Each game's result leads to its replay. The number before a name is its seed.",
    ),
  ];
}

/**
 * @param {Scene} scene
 * @param {Series} series
 */
function seriesBox({ contest, pairings }, { entrants, winner, decided_by, pairings: numbers }) {
  const games = numbers.flatMap((number) => pairings[number] ?? []);
  const lines = entrants.map((name) => {
    if (name === null) {
      return el("div", { class: "muted" }, el("small"), decided_by ? "Bye" : "To be decided");
    }
    const how = name === winner && DECIDERS[String(decided_by)];
    return el(
      "div",
      { class: classes(name === winner && "through", winner && name !== winner && "out") },
      el("small", {}, contest.entrants.find((entrant) => entrant.name === name)?.seed),
      entrantAnchor(contest, name),
      how && el("small", {}, how),
      games.map((game) => resultMark(game, name)),
    );
  });
  return el("div", { class: "series" }, lines);
}

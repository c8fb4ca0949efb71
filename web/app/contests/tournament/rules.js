import { card, definitions, el } from "../../dom.js";
import { zonedTime } from "../../submissions/parts.js";
import { dateAndTime, duration, optionEntries, spelledOut, yesOrNo } from "../../wording.js";
import { criterionName } from "../parts.js";

/** @import { TabContext } from "../types.js" */

/** @type {Record<string, string>} */
export const ENTRY_CHECKS = { advise: "Advises only", require: "Must be passed", off: "None" };

/** @param {TabContext} context */
export function rulesTab({ tournament, game }) {
  const { terms: settings, rules, ranking, rounds, format, check_in_opens } = tournament;
  const hasBaselines = tournament.entrants.some(({ baseline }) => baseline);
  const checkIn = check_in_opens ? `From ${dateAndTime(check_in_opens)}` : "Until the start";
  /** @type {[string, string | number | null | false][]} */
  const entries = [
    ["Hand-in deadline", tournament.deadline && zonedTime(tournament.deadline)],
    ["Seats", settings.seats],
    ["Rounds", tournament.stage === 1 && rounds],
    ["Matches each time two meet", ["round_robin", "swiss"].includes(format) && settings.games],
    ["Groups", settings.groups > 1 && settings.groups],
    ["Then a knockout of the best", settings.knockout_of],
    ["Best of", (format === "knockout" || settings.knockout_of) && settings.best_of],
    ["Matches against each baseline", hasBaselines && (settings.baseline_games ?? settings.seats)],
    ["Seeding", spelledOut(settings.seeding)],
    ["Check-in", settings.check_in_s && checkIn],
    ["Entry check", ENTRY_CHECKS[settings.entry_check]],
    ["Matches at once, for each bot", settings.matches_at_once],
    ["A no-show forfeits after", duration(1000 * settings.grace_s)],
    ["Rated", yesOrNo(settings.rated)],
  ];
  for (const [name, ms] of Object.entries(settings.clock)) {
    entries.push([
      `Clock: ${name.replace("_ms", "").replace("_", " ")}`,
      name === "measure" ? ms : duration(ms),
    ]);
  }
  const shared = el("p", {}, "Those who are level on all of these share a rank.");
  const prose = [
    card(spelledOut(format), el("p", {}, rules)),
    card("The order of the standings", order(ranking), shared),
    "place" in ranking && card("The order in the first stage", order(tournament.group_ranking)),
  ];
  const facts = card("Settings", definitions(entries.filter(([, value]) => value)));
  const options = card(
    "The game's options",
    definitions(optionEntries(settings.config, game.config_schema)),
  );
  const columns = [prose, [facts, options]].map((cards) => el("div", { class: "stack" }, cards));
  return [el("div", { class: "columns" }, columns)];
}

/** @param {Record<string, string>} ranking */
const order = (ranking) =>
  el(
    "ol",
    { class: "ranking" },
    Object.entries(ranking).map(([criterion, meaning]) =>
      el("li", {}, el("b", {}, `${criterionName(criterion)}. `), meaning),
    ),
  );

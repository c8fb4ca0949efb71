import { card, definitions, el } from "../dom.js";
import { dateAndTime, duration, optionEntries, spelledOut, yesOrNo } from "../wording.js";
import { termName } from "./parts.js";

/** @import { Scene } from "./types.js" */

/** @type {Record<string, string>} */
export const ENTRY_CHECKS = { advise: "Advises only", require: "Must be passed", off: "None" };

/** @param {Scene} scene */
export function rulesTab({ contest, game }) {
  const { terms, rules, ranking, rounds, format, check_in_opens } = contest;
  const order = Object.entries(ranking).map(([term, meaning]) =>
    el("li", {}, el("b", {}, `${termName(term)}. `), meaning),
  );
  const checkIn = check_in_opens ? `From ${dateAndTime(check_in_opens)}` : "Until the start";
  /** @type {[string, string | number | null | false][]} */
  const entries = [
    ["Seats", terms.seats],
    ["Rounds", rounds],
    ["Games each time two meet", ["round_robin", "swiss"].includes(format) && terms.games],
    ["Best of", format === "knockout" && terms.best_of],
    ["Seeding", spelledOut(terms.seeding)],
    ["Check-in", terms.check_in_s && checkIn],
    ["Entry check", ENTRY_CHECKS[terms.entry_check]],
    ["Matches at once, for each bot", terms.matches_at_once],
    ["A no-show forfeits after", duration(1000 * terms.grace_s)],
    ["Rated", yesOrNo(terms.rated)],
  ];
  for (const [name, ms] of Object.entries(terms.clock)) {
    entries.push([`Clock: ${name.replace("_ms", "").replace("_", " ")}`, duration(ms)]);
  }
  const shared = el("p", {}, "Those who are level on all of these share a rank.");
  const prose = [
    card(spelledOut(format), el("p", {}, rules)),
    card("The order of the standings", el("ol", { class: "ranking" }, order), shared),
  ];
  const facts = card("Terms", definitions(entries.filter(([, value]) => value)));
  const options = card(
    "The game's options",
    definitions(optionEntries(terms.config, game.config_schema)),
  );
  const columns = [prose, [facts, options]].map((cards) => el("div", { class: "stack" }, cards));
  return [el("div", { class: "columns" }, columns)];
}

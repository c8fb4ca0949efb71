import { confirmed, taskButton } from "../../controls.js";
import { el, placard } from "../../dom.js";
import { matchLink } from "../../routes.js";
import { myName } from "../../session.js";
import { playerAnchor, playerName, sentence } from "../../wording.js";
import { entrantRemedies } from "./corrections/entrant.js";
import { submissionsButton } from "./hand-ins.js";
import { isOrganizer } from "./organizer.js";
import { dataTable, scrollCard } from "../parts.js";

/** @import { Entrant, TabContext } from "../types.js" */

const KINDS = {
  bot: "Bot",
  uploaded: "Uploaded bot",
  local: "Bot run by the organizer",
  person: "Person",
  house: "House bot",
};

/** @param {TabContext} context */
export function entrantsTab(context) {
  const { entrants, ended_at } = context.tournament;
  if (entrants.length === 0) return [placard("Nobody is entered yet")];
  const fine = ended_at ? "Took part" : "Ready";
  const rows = entrants.map((entrant) => [
    entrant.seed,
    playerAnchor(entrant.player, playerName(entrant.name)),
    [KINDS[entrant.kind], entrant.baseline && el("small", {}, " · baseline")],
    el(
      "span",
      { class: entrant.problem ? "badge aborted" : "badge fine" },
      sentence(entrant.problem ?? fine),
    ),
    verdict(entrant),
    [submissionsButton(context, entrant), ...actions(context, entrant), ...(isOrganizer() ? entrantRemedies(context, entrant) : [])],
  ]);
  /** @type {[Node | string, string?][]} */
  const columns = [["Seed", "rank"], ["Entrant", "name"], ["Kind"], ["State"]];
  columns.push(
    ["Entry check", "prose"],
    [el("span", { class: "visually-hidden" }, "Actions"), "actions"],
  );
  return [scrollCard("Entrants", dataTable(columns, rows))];
}

/**
 * The reader's own check-in, above every tab. In the table, a phone has it off screen.
 * @param {TabContext} context
 */
export function checkInNotice({ tournament, command }) {
  const own = tournament.entrants.find(({ player }) => player === myName());
  if (!own || !mayCheckIn(tournament, own)) return null;
  const checkIn = () => command("entrants", own.name, "check-in");
  const button = taskButton({ class: "button primary" }, checkIn, "Check in");
  return el("div", { class: "row notice" }, button, "You play only if you check in.");
}

/**
 * @param {TabContext["tournament"]} tournament
 * @param {Entrant} entrant
 */
const mayCheckIn = ({ status, terms }, { kind, checked_in, withdrawn }) =>
  status === "scheduled" &&
  Boolean(terms.check_in_s) &&
  !["house", "uploaded"].includes(kind) &&
  !checked_in &&
  !withdrawn;

/** @param {Entrant} entrant */
function verdict({ check, hand_in }) {
  if (hand_in?.number) return `Submission #${hand_in.number} passed`;
  if (!check) return null;
  return [
    el("a", { href: matchLink(check.match), class: check.status }, sentence(check.status)),
    el("small", {}, ` ${check.message}`),
  ];
}

/**
 * @param {TabContext} context
 * @param {Entrant} entrant
 */
function actions({ tournament, command }, entrant) {
  const { name, player, check, withdrawn } = entrant;
  if (tournament.ended_at || !(isOrganizer() || player === myName())) return [];
  /**
   * @param {string} route
   * @param {string} label
   * @param {() => Promise<boolean>} [agreed]
   */
  const button = (route, label, agreed = async () => true) =>
    taskButton(
      { "data-key": route + name, "aria-label": `${label}: ${name}` },
      async () => (await agreed()) && command("entrants", name, route),
      label,
    );
  if (withdrawn) return [];
  const early = tournament.status === "scheduled";
  const consequence = "Results so far stand. Matches under way or still to come are forfeited.";
  return [
    isOrganizer() && mayCheckIn(tournament, entrant) && button("check-in", "Check in"),
    early && check?.status === "failed" && button("check", "Check again"),
    button("withdraw", "Withdraw", () => confirmed(`Withdraw ${name}?`, consequence, "Withdraw")),
  ];
}

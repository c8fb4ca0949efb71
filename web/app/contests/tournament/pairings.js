import { taskButton } from "../../controls.js";
import { el } from "../../dom.js";
import { tournamentLink, matchLink } from "../../routes.js";
import { playerName, sentence } from "../../wording.js";
import { isOrganizer } from "./organizer.js";
import { CAUSES, dataTable, entrantAnchor, pager, pointsText, scrollCard } from "../parts.js";

/** @import { Pairing, TabContext } from "../types.js" */

const PAGE_SIZE = 100;
/** @type {Record<string, number>} What needs attention comes first, and what is to come last. */
const ORDER = { aborted: -2, playing: -1, waiting: 1 };

/** @param {Pairing} pairing */
const urgency = ({ status }) => ORDER[status] ?? 0;

/** @param {TabContext} context */
export function pairingsTab(context) {
  const { tournament, pairings, query } = context;
  const [entrant, from] = [query.get("entrant"), Number(query.get("from")) || 0];
  const chosen = pairings
    .filter(({ seats }) => entrant === null || seats.includes(entrant))
    .sort((one, other) => urgency(one) - urgency(other));
  const rows = chosen.slice(from, from + PAGE_SIZE).map((pairing) => {
    const names = pairing.seats.map((name) => entrantAnchor(tournament, name));
    const between = names.length === 2 ? " vs " : ", ";
    return [
      pairing.number,
      pairing.round,
      names.flatMap((name, seat) => [seat > 0 && el("span", { class: "muted" }, between), name]),
      pairing.points?.map(pointsText).join(" : "),
      el("small", {}, explanation(pairing)),
      actions(context, pairing),
    ];
  });
  /** @type {[string, string?][]} */
  const columns = [["No.", "rank"], ["Round", "rank"], ["Seats", "name"], ["Points"], ["How"]];
  columns.push(["Match", "actions"]);

  /** @param {number} first */
  const link = (first) => tournamentLink(tournament.id, { tab: "matches", entrant, from: first });
  /** @type {[string, string][]} */
  const pages = [];
  if (from > 0) pages.push([link(Math.max(0, from - PAGE_SIZE)), "Previous"]);
  if (from + PAGE_SIZE < chosen.length) pages.push([link(from + PAGE_SIZE), "Next"]);
  const everyone = el(
    "a",
    { href: tournamentLink(tournament.id, { tab: "matches" }) },
    "Show everyone's",
  );
  return [
    entrant !== null && el("p", {}, `The matches of ${playerName(entrant)}. `, everyone),
    scrollCard("Matches", dataTable(columns, rows)),
    pager(pages),
  ];
}

/** @param {Pairing} pairing */
function explanation({ status, seats, causes }) {
  const forfeits = causes.flatMap((cause, seat) =>
    cause && cause !== "played_out" ? [`${playerName(seats[seat])}: ${CAUSES[cause]}`] : [],
  );
  return forfeits.join(" · ") || (status === "played" ? "Played out" : sentence(status));
}

/**
 * @param {TabContext} context
 * @param {Pairing} pairing
 */
function actions({ tournament, command }, { number, status, match }) {
  /**
   * @param {string} route
   * @param {string} label
   */
  const button = (route, label) =>
    isOrganizer() &&
    tournament.status !== "cancelled" &&
    taskButton(
      { "data-key": route + number },
      () => command("pairings", `${number}`, route),
      label,
    );
  return [
    match && el("a", { href: matchLink(match) }, status === "playing" ? "Watch" : "Replay"),
    ["aborted", "walkover", "void"].includes(status) && button("replay", "Play it"),
    status === "aborted" && button("void", "Void"),
  ];
}

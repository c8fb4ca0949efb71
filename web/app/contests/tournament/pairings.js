import { taskButton } from "../../controls.js";
import { el } from "../../dom.js";
import { tournamentLink, matchLink } from "../../routes.js";
import { playerName, sentence } from "../../wording.js";
import { rule } from "./corrections/dialogs.js";
import { isOrganizer, tournamentPath } from "./organizer.js";
import { CAUSES, dataTable, entrantAnchor, pager, pointsText, scrollCard } from "../parts.js";

/** @import { Pairing, Selection, Shown, TabContext } from "../types.js" */

const PAGE_SIZE = 100;

/**
 * @param {Shown} shown
 * @returns {Selection}
 */
export function listedPairings({ tournament, query }) {
  const entrant = tournament.entrants.filter(({ name }) => name === query.get("entrant"));
  const offset = Math.max(0, Math.trunc(Number(query.get("from"))) || 0);
  return { entrant: entrant.map(({ name }) => name), order: "urgency", offset, limit: PAGE_SIZE };
}

/** @param {TabContext} context */
export function pairingsTab(context) {
  const { tournament, pairings, total } = context;
  const { entrant: [entrant = null] = [], offset: from = 0 } = listedPairings(context);
  const rows = pairings.map((pairing) => {
    const names = pairing.seats.map((name) => entrantAnchor(tournament, name));
    const between = names.length === 2 ? " vs " : ", ";
    return [
      pairing.number,
      ["Baseline", pairing.round, `Knockout ${pairing.round}`][pairing.stage],
      names.flatMap((name, seat) => [seat > 0 && el("span", { class: "muted" }, between), name]),
      pairing.points?.map(pointsText).join(" : "),
      el("small", {}, explanation(pairing)),
      actions(context, pairing),
    ];
  });
  /** @type {[string, string?][]} */
  const columns = [["No.", "rank"], ["Round", "rank"], ["Seats", "name"], ["Points"], ["How", "prose"]];
  columns.push(["Match", "actions"]);

  /** @param {number} first */
  const link = (first) => tournamentLink(tournament.id, { tab: "matches", entrant, from: first });
  /** @type {[string, string][]} */
  const pages = [];
  if (from > 0) pages.push([link(Math.max(0, from - PAGE_SIZE)), "Previous"]);
  if (from + PAGE_SIZE < total) pages.push([link(from + PAGE_SIZE), "Next"]);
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
function explanation({ status, seats, causes, reason, superseded }) {
  if (superseded) return "Struck out, since an earlier result was corrected";
  const forfeits = causes.flatMap((cause, seat) =>
    cause && cause !== "played_out" ? [`${playerName(seats[seat])}: ${CAUSES[cause]}`] : [],
  );
  const how = forfeits.join(" · ") || (status === "played" ? "Played out" : sentence(status));
  return reason ? `${how} · Corrected: ${reason}` : how;
}

/**
 * @param {TabContext} context
 * @param {Pairing} pairing
 */
function actions({ tournament, refresh }, { number, status, match, superseded }) {
  /**
   * @param {string} route
   * @param {string} label
   * @param {string} question
   */
  const button = (route, label, question) =>
    taskButton(
      { "data-key": route + number, "aria-label": `${label}: pairing ${number}` },
      () => rule(tournamentPath(tournament.id, "pairings", number, route), question, label).then(refresh),
      label,
    );
  const link = match && el("a", { href: matchLink(match) }, status === "playing" ? "Watch" : "Replay");
  if (!isOrganizer() || superseded || status === "bye") return [link];
  const playable = status !== "waiting" && tournament.status !== "cancelled";
  const again = match ? " again" : "";
  return [
    link,
    playable && button("replay", `Play it${again}`, `Play pairing ${number}${again}?`),
    (status !== "void" || match) && button("void", "Void", `Void pairing ${number}?`),
  ];
}

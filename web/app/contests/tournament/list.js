import { get, getGames, poll, queryString } from "../../api.js";
import { el, fill, placard, refill } from "../../dom.js";
import { listRow } from "../../pages/rows.js";
import { TOURNAMENTS, ORGANIZER, tournamentLink } from "../../routes.js";
import { counted, dateAndTime, spelledOut } from "../../wording.js";
import { tournamentBadge, pager } from "../parts.js";

/** @import { PageContext } from "../../routes.js" */
/** @import { Summary } from "../types.js" */

/** @param {PageContext} context */
export async function showTournaments({ root, query, signal }) {
  document.title = "Tournaments · Fogline";
  const games = await getGames(signal);
  const organize = el("a", { class: "button", href: ORGANIZER }, "Organize a tournament");
  const heading = el("header", { class: "page-head" }, el("h1", {}, "Tournaments"), organize);
  const results = el("div", { class: "stack" });
  fill(root, el("div", { class: "stack slim" }, heading, results));
  await poll(signal, async () => {
    /** @type {{ tournaments: Summary[], next: number | null }} */
    const { tournaments, next } = await get(
      `tournaments${queryString({ before: query.get("before") })}`,
      signal,
    );
    const rows = tournaments.map((tournament) => {
      const { id, name, game, format, entered, ended_at, created_at } = tournament;
      const notes = [
        spelledOut(format),
        counted(entered, "entrant"),
        dateAndTime(ended_at ?? created_at),
      ];
      return listRow(
        games,
        { game, href: tournamentLink(id), title: name, notes },
        tournamentBadge(tournament),
      );
    });
    refill(
      results,
      rows.length > 0
        ? el("div", { class: "card list" }, el("ul", { class: "rows" }, rows))
        : placard("No tournaments yet"),
      pager(next === null ? [] : [[TOURNAMENTS + queryString({ before: next }), "Older"]]),
    );
  });
}

import { get, getGames, poll, queryString } from "../api.js";
import { el, fill, placard, refill } from "../dom.js";
import { listRow } from "../pages/rows.js";
import { CONTESTS, ORGANIZER, contestLink } from "../routes.js";
import { counted, dateAndTime, spelledOut } from "../wording.js";
import { contestBadge, pager } from "./parts.js";

/** @import { Visit } from "../routes.js" */
/** @import { Summary } from "./types.js" */

/** @param {Visit} visit */
export async function showContests({ root, query, signal }) {
  document.title = "Contests · Fogline";
  const games = await getGames(signal);
  const organize = el("a", { class: "button", href: ORGANIZER }, "Organize a contest");
  const heading = el("header", { class: "page-head" }, el("h1", {}, "Contests"), organize);
  const results = el("div", { class: "stack" });
  fill(root, el("div", { class: "stack slim" }, heading, results));
  await poll(signal, async () => {
    /** @type {{ tournaments: Summary[], next: number | null }} */
    const { tournaments, next } = await get(
      `tournaments${queryString({ before: query.get("before") })}`,
      signal,
    );
    const rows = tournaments.map((contest) => {
      const { id, name, game, format, entered, ended_at, created_at } = contest;
      const notes = [
        spelledOut(format),
        counted(entered, "entrant"),
        dateAndTime(ended_at ?? created_at),
      ];
      return listRow(
        games,
        { game, href: contestLink(id), title: name, notes },
        contestBadge(contest),
      );
    });
    refill(
      results,
      rows.length > 0
        ? el("div", { class: "card list" }, el("ul", { class: "rows" }, rows))
        : placard("No contests yet"),
      pager(next === null ? [] : [[CONTESTS + queryString({ before: next }), "Older"]]),
    );
  });
}

import { queryString } from "../api.js";
import { pager } from "../contests/parts.js";
import { request } from "../contests/tournament/organizer.js";
import { el, placard } from "../dom.js";
import { auditLink, playersLink, tournamentLink } from "../routes.js";
import { dateAndTime, sentence } from "../wording.js";
import { organizerPage } from "./frame.js";

/** @import { Child } from "../dom.js" */
/** @import { PageContext } from "../routes.js" */

/**
 * @typedef {object} AuditEntry
 * @property {string} at
 * @property {string} action
 * @property {string | null} player
 * @property {string | null} member
 * @property {string | null} tournament
 * @property {string | null} former_name
 * @property {Record<string, unknown>} details
 */

/** @param {PageContext} context */
export async function showAudit(context) {
  const [player, tournament, before] = ["player", "tournament", "before"].map((name) =>
    context.query.get(name),
  );
  await organizerPage(context, "Audit trail", async () => {
    /** @type {{ entries: AuditEntry[], next: number | null }} */
    const page = await request("GET", `audit${queryString({ player, tournament, before })}`);
    /** @type {[string, string][]} */
    const links = [];
    if (player || tournament || before) links.push([auditLink(), "All changes"]);
    if (page.next) links.push([auditLink({ player, tournament, before: page.next }), "Older"]);
    return [
      (player || tournament) && el("p", { class: "muted" }, `Changes to ${player || tournament}`),
      page.entries.length > 0
        ? el("ul", { class: "card records", "aria-label": "Changes" }, page.entries.map(row))
        : placard("No changes yet"),
      pager(links),
    ];
  });
}

/** @param {AuditEntry} entry */
function row({ at, action, player, member, tournament, former_name, details }) {
  /** @param {string | null} name */
  const anchor = (name) => name && el("a", { href: playersLink({ search: name }) }, name);
  /** @type {[string, Child][]} */
  const facts = [
    ["player", anchor(player)],
    ["was", former_name],
    ["member", anchor(member)],
    ["tournament", tournament && el("a", { href: tournamentLink(tournament) }, tournament)],
  ];
  for (const [key, value] of Object.entries(details)) {
    const texts = [value].flat().map((it) => (typeof it === "string" ? it : JSON.stringify(it)));
    facts.push([key.replaceAll("_", " "), value === null ? null : texts.join(", ")]);
  }
  return el(
    "li",
    {},
    el(
      "div",
      { class: "row" },
      el("b", {}, sentence(action)),
      el("time", { class: "muted", datetime: at }, dateAndTime(at)),
    ),
    el(
      "p",
      { class: "facts" },
      facts.map(([term, value]) => value && el("span", {}, `${sentence(term)}: `, value)),
    ),
  );
}

import { get, getGames, queryString } from "../api.js";
import { el, fill } from "../dom.js";
import { playerLink } from "../routes.js";
import { playerAnchor, sentence } from "../wording.js";
import { followMatches } from "./matches.js";

/** @import { PageContext } from "../routes.js" */

/**
 * @param {PageContext} context
 * @param {string} asked
 */
export async function showPlayer({ root, query, signal }, asked) {
  /** @type {{ name: string, kind: string, owner: string | null, members: string[], bots: string[], created_at: string }} */
  const { name, kind, owner, members, bots, created_at } = await get(
    `players/${encodeURIComponent(asked)}`,
    signal,
  );
  const games = await getGames(signal);
  document.title = `${name} · Fogline`;
  const joined = new Date(created_at).toLocaleDateString(undefined, { dateStyle: "long" });
  /** @type {(label: string, names: string[]) => (Node | string)[]} */
  const listed = (label, names) =>
    names.flatMap((each, index) => [index ? ", " : ` · ${label}: `, playerAnchor(each)]);
  const related = [...listed("Members", members), ...listed("Bots", bots)];
  const profile = el(
    "header",
    { class: "card profile" },
    el("span", { class: "initial", "aria-hidden": true }, [...name][0].toUpperCase()),
    el(
      "div",
      {},
      el("h1", {}, name, " ", el("span", { class: "badge" }, sentence(kind))),
      el("p", {}, `Joined ${joined}`, owner && [" · Owned by ", playerAnchor(owner)], related),
    ),
  );
  const results = el("div", { class: "stack" });
  fill(root, el("div", { class: "stack slim" }, profile, results));
  const filters = { player: name, before: query.get("before") };
  await followMatches(
    results,
    games,
    filters,
    (page) => playerLink(name) + queryString(page),
    signal,
  );
}

import { get, getGames, queryString } from "../api.js";
import { isOrganizer } from "../contests/tournament/organizer.js";
import { taskButton } from "../controls.js";
import { el, fill, icon } from "../dom.js";
import { abortAllOf } from "../organizer/abort.js";
import { newLobbyLink, playerLink, submissionsLink } from "../routes.js";
import { myName } from "../session.js";
import { uploadedBots } from "../submissions/parts.js";
import { playerAnchor, sentence } from "../wording.js";
import { followMatches } from "./matches.js";

/** @import { PageContext } from "../routes.js" */
/** @import { GameFacts } from "../types.js" */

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
      isOrganizer() && taskButton({}, () => abortAllOf(name), "Abort matches"),
    ),
  );
  const isAuthor = isOrganizer() || [owner, ...members].includes(myName() ?? "");
  const links = kind === "bot" ? await botLinks(name, isAuthor, games, signal) : [];
  const actions = links.length > 0 && el("div", { class: "row" }, links);
  const results = el("div", { class: "stack" });
  fill(root, el("div", { class: "stack slim" }, profile, actions, results));
  const filters = { player: name, before: query.get("before") };
  await followMatches(
    results,
    games,
    filters,
    (page) => playerLink(name) + queryString(page),
    signal,
  );
}

/**
 * @param {string} bot
 * @param {boolean} isAuthor
 * @param {GameFacts[]} games
 * @param {AbortSignal} signal
 */
async function botLinks(bot, isAuthor, games, signal) {
  const offered = await Promise.all(games.map(({ name }) => uploadedBots(name, signal)));
  const links = games
    .filter((_, at) => offered[at].includes(bot))
    .map(({ name, title }) => {
      const href = newLobbyLink(name, { against: bot });
      return el("a", { class: "button", href }, icon("play"), `Play it at ${title}`);
    });
  const own = el(
    "a",
    { class: "button", href: submissionsLink(bot) },
    icon("upload"),
    "Submissions",
  );
  return isAuthor ? [own, ...links] : links;
}

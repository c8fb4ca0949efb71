// What the viewer says of a match, whatever its game.

import { replayUrl } from "./api.js";
import { definitions, el, icon } from "./dom.js";
import { listLink } from "./routes.js";
import { dateAndTime, lineup, outcome, spelledOut, statusBadge } from "./wording.js";

/** @import { Match } from "./types.js" */

/** @type {Record<string, string>} */
const FORFEITS = { resigned: "resigned", timeout: "ran out of time" };

/** @type {[string[], string][]} */
const KEYS = [
  [["Space"], "Play or pause"],
  [["←", "→"], "Step; ten with Shift"],
  [["Home", "End"], "First or last frame"],
  [["−", "+"], "Slower or faster"],
  [["V"], "Next viewpoint"],
  [["L"], "Go live"],
];

/**
 * @param {Match} match
 * @param {string} title
 */
export function headline(match, title) {
  const ending = outcome(match);
  const summary = ending ? `${title} · ${ending.verdict} (${ending.detail})` : title;
  return [el("h1", {}, lineup(match)), el("p", {}, statusBadge(match), el("span", {}, summary))];
}

/** @param {Match} match */
export function factCards(match) {
  const keys = KEYS.map(([names, use]) => {
    const caps = names.map((name) => el("kbd", {}, name));
    return /** @type {[string, Node[]]} */ ([use, caps]);
  });
  return [
    el(
      "section",
      { class: "card" },
      el("h2", {}, match.result?.ranks ? "Result" : "Players"),
      standings(match),
      match.status !== "live" &&
        el(
          "a",
          { class: "button", href: replayUrl(match.id), download: true },
          icon("download"),
          "Download replay",
        ),
    ),
    el("section", { class: "card" }, el("h2", {}, "Match"), details(match)),
    el("section", { class: "card keys" }, el("h2", {}, "Keys"), definitions(keys)),
  ];
}

/** @param {Match} match */
function standings({ players, result }) {
  const { ranks, scores, forfeits } = result ?? {};
  const seats = [...players.keys()].sort((a, b) => (ranks ? ranks[a] - ranks[b] : 0));
  const headings = ranks ? ["Rank", "Player", "Seat", "Score"] : ["Player", "Seat"];
  const head = headings.map((text) => el("th", { scope: "col" }, text));
  const rows = seats.map((seat) => {
    const forfeit = forfeits?.[seat];
    return el(
      "tr",
      {},
      ranks && el("td", {}, ranks[seat]),
      el(
        "td",
        { class: "name" },
        el("a", { href: listLink({ player: players[seat] }) }, players[seat]),
        forfeit && el("small", {}, ` ${FORFEITS[forfeit] ?? forfeit}`),
      ),
      el("td", {}, seat),
      scores && el("td", {}, scores[seat]),
    );
  });
  const parts = [el("thead", {}, el("tr", {}, head)), el("tbody", {}, rows)];
  return el("table", { class: "standings" }, parts);
}

/** @param {Match} match */
function details(match) {
  const seed = match.seed ? el("code", {}, match.seed) : "Revealed at the end";
  const chosen = match.seed_chosen && el("small", {}, " chosen by the lobby's creator");
  /** @type {[string, string][]} */
  const options = Object.entries(match.config)
    .filter(([, value]) => value !== null)
    .map(([name, value]) => [
      spelledOut(name),
      typeof value === "string" ? value : JSON.stringify(value),
    ]);
  return definitions([
    ["Started", dateAndTime(match.created_at)],
    ["Rated", match.rated ? "Yes" : "No"],
    ["Rules version", match.rules_version],
    ...options,
    ["Seed", [seed, chosen]],
    ["Seed hash", el("code", {}, match.seed_hash)],
  ]);
}

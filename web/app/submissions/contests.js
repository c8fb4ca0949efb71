// Where a bot's submissions play: its tournaments, and each game's ladder and lobbies.

import { tournamentBadge } from "../contests/parts.js";
import { request } from "../contests/tournament/organizer.js";
import { attempt } from "../controls.js";
import { card, definitions, el, icon } from "../dom.js";
import { ladderLink, newLobbyLink, tournamentLink } from "../routes.js";
import { sentence } from "../wording.js";
import { gameTitle, logBox, shortHash, zonedTime } from "./parts.js";

/** @import { Child } from "../dom.js" */
/** @import { BotContext, Entry, UploadedBot } from "./types.js" */

/** @param {Entry[]} entries */
export function tournamentsCard(entries) {
  if (entries.length === 0) return null;
  const rule =
    "A tournament takes the last submission in its game that came by the deadline and passed. " +
    "Which one is active makes no difference.";
  return card(
    "Tournaments",
    el("div", { class: "stack" }, entries.map(entryRow), el("small", {}, rule)),
  );
}

/** @param {Entry} entry */
function entryRow(entry) {
  const { id, name, deadline, extended, has_setup, withdrawn, hand_in } = entry;
  /** @type {[string, Child | Child[]][]} */
  const facts = [
    [extended ? "Extended to" : "Deadline", deadline ? zonedTime(deadline) : "Its start"],
  ];
  if (hand_in?.hash) {
    const term = hand_in.frozen ? "Frozen" : "Would freeze";
    facts.push([term, [el("b", {}, `#${hand_in.number} `), shortHash(hand_in.hash)]]);
  }
  if (has_setup) facts.push(["Setup", "Saved"]);
  const pending = hand_in?.pending && "a newer submission is being checked";
  const problem = withdrawn
    ? "withdrawn"
    : hand_in?.hash
      ? pending
      : (hand_in?.problem ?? "nothing is handed in");
  return el(
    "div",
    { class: "entry", role: "group", "aria-label": name },
    el(
      "div",
      { class: "row" },
      el("a", { href: tournamentLink(id), "data-key": id }, name),
      tournamentBadge(entry),
    ),
    definitions(facts),
    problem && el("p", { class: "notice" }, `${sentence(problem)}.`),
  );
}

/**
 * @param {BotContext} context
 * @param {UploadedBot} uploaded
 */
export function gameCard({ bot, path, games, refresh }, uploaded) {
  const { game, active, setup } = uploaded;
  /** @type {(key: "ladder" | "open", label: string) => HTMLElement} */
  function toggle(key, label) {
    const box = el("input", {
      type: "checkbox",
      checked: uploaded[key],
      "data-key": `${key} ${game}`,
    });
    const change = () =>
      request("PATCH", `${path}/games/${encodeURIComponent(game)}`, { [key]: box.checked });
    box.onchange = async () => {
      await attempt(box, () => change().then(refresh));
      box.checked = uploaded[key]; // if it was changed, another box has taken this one's place
    };
    return el("div", { class: "field check" }, el("label", {}, box, el("span", {}, label)));
  }
  const play = { class: "button", href: newLobbyLink(game, { against: bot }), "data-key": game };
  return card(
    gameTitle(games, game),
    el(
      "div",
      { class: "stack" },
      definitions([["Active", active ? el("b", {}, `#${active}`) : "None has passed"]]),
      toggle("ladder", "Plays on the ladder"),
      toggle("open", "Anyone may play against it"),
      setup !== null && [
        el("small", {}, "What it brings, outside tournaments"),
        logBox("Setup", setupText(setup)),
      ],
      active &&
        el(
          "div",
          { class: "row" },
          el("a", play, icon("play"), "Play against it"),
          el("a", { class: "button", href: ladderLink(game) }, "Ladder"),
        ),
    ),
  );
}

/** @param {unknown} setup */
const setupText = (setup) => (typeof setup === "string" ? setup : JSON.stringify(setup));

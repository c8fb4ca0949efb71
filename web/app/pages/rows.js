// Matches and lobbies as the rows of a list.

import { el } from "../dom.js";
import { lobbyLink, matchLink } from "../routes.js";
import { pictureOf } from "../scripts.js";
import { myName } from "../session.js";
import {
  counted,
  dateAndTime,
  lineup,
  outcome,
  playerName,
  some,
  spelledOut,
  statusBadge,
  timeAgo,
} from "../wording.js";

/** @import { Child } from "../dom.js" */
/** @import { GameFacts, Lobby, Match } from "../types.js" */

/**
 * @param {GameFacts[]} games
 * @param {{ game: string, href: string, title: string, notes: (string | false | undefined)[] }} row
 * @param {Child} aside
 */
export function listRow(games, { game, href, title, notes }, aside) {
  const facts = games.find(({ name }) => name === game);
  const detail = [facts?.title ?? spelledOut(game), ...notes].filter(Boolean).join(" · ");
  return el(
    "li",
    {},
    el(
      "a",
      { href, "data-key": href },
      facts && pictureOf(facts),
      el("div", {}, el("b", {}, title), el("small", {}, detail)),
      aside,
    ),
  );
}

/** @param {{ games?: number }} matchOrLobby */
const seriesNote = ({ games }) => games !== undefined && `series of ${games}`;

/**
 * @param {Match[]} matches
 * @param {GameFacts[]} games
 */
export function matchRows(matches, games) {
  const rows = matches.map((match) => {
    const ending = outcome(match);
    const when = match.ended_at ?? match.created_at;
    const time = el("time", { datetime: when, title: dateAndTime(when) }, timeAgo(when));
    const notes = [match.tournament?.name, ending?.verdict, ending?.detail, match.tournament?.voided && "struck out", seriesNote(match), match.rated && !match.not_counted && "rated"];
    const about = { game: match.game, href: matchLink(match.id), title: lineup(match), notes };
    return listRow(games, about, match.status === "finished" ? time : statusBadge(match));
  });
  return el("ul", { class: "rows" }, rows);
}

/**
 * @param {Lobby[]} lobbies
 * @param {GameFacts[]} games
 */
export function lobbyRows(lobbies, games) {
  const rows = lobbies.map((lobby) => {
    const { seats, uploaded } = lobby;
    const reserved = lobby.reserved.filter((seat) => !uploaded.includes(seat));
    const seated = seats.flatMap((name, seat) => (name && !reserved.includes(seat) ? [name] : []));
    const open = seats.filter((name) => name === null).length;
    const own = seats.indexOf(myName() ?? "");
    const title = seated.length ? some(seated.map(playerName), 2) : "Nobody yet";
    const state = lobby.awaits_runner ? "waits for a runner" : counted(open, "open seat");
    const notes = [state, seriesNote(lobby), lobby.rated && "rated"];
    const label = own < 0 ? "Join" : reserved.includes(own) ? "Invited" : "Yours";
    const about = { game: lobby.game, href: lobbyLink(lobby.id), title, notes };
    return listRow(games, about, el("span", { class: "badge inviting" }, label));
  });
  return el("ul", { class: "rows" }, rows);
}

// Asking for a rematch, and what has come of an offer.

import { call, get, ignoreAbort, matchPath } from "../../api.js";
import { taskButton } from "../../controls.js";
import { el, setText } from "../../dom.js";
import { enter } from "../../routes.js";
import { myName } from "../../session.js";
import { listen } from "../../socket.js";
import { declinedText } from "../../wording.js";

/** @import { Lobby, Match } from "../../types.js" */

/**
 * For someone who played.
 * @param {Match} match
 * @param {AbortSignal} signal
 */
export function rematchControls(match, signal) {
  const path = `${matchPath(match.id)}/rematch`;
  const ask = async () => enter(await call("POST", path, {}, signal));
  const leave = async () => show(await call("POST", `lobbies/${offer?.id}/leave`, {}, signal));
  const button = taskButton({ class: "button primary" }, ask, "Rematch");
  const decline = taskButton({ hidden: true }, leave, "Decline");
  const note = el("small", { role: "status" });
  /** @type {Lobby | null} */
  let offer = null;

  /** @param {Lobby | null} lobby */
  function show(lobby) {
    offer = lobby;
    const seat = lobby?.seats.indexOf(myName() ?? "") ?? -1;
    const isInvited = lobby?.status === "open" && lobby.reserved.includes(seat);
    setText(button, isInvited ? "Accept rematch" : "Rematch");
    button.classList.toggle("calling", isInvited);
    decline.hidden = !isInvited;
    setText(note, lobby ? news(lobby, seat) : "");
  }

  /** @type {(lobby: Lobby, seat: number) => string} */
  function news(lobby, seat) {
    if (lobby.status === "started") return lobby.match && seat >= 0 ? "The rematch has begun." : "";
    if (lobby.status === "closed") return "The offer of a rematch was withdrawn.";
    if (seat < 0) return "You declined the rematch.";
    const who = lobby.creator === myName() ? "You offer" : `${lobby.creator} offers`;
    return declinedText(match.players, lobby) || `${who} a rematch.`;
  }

  listen(signal, (message) => {
    const before = offer;
    if (message.type === "lobby" && message.rematch_of === match.id) show(/** @type {any} */ (message));
    // An offer may have come while the page was closed, or its connection down.
    if (message.type === "welcome") {
      get(path, signal).then((lobby) => offer === before && show(lobby), ignoreAbort);
    }
  });
  return el("div", { class: "row" }, button, decline, note);
}

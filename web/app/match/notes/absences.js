// Says which bots of a live match are not there to play it.

import { Refusal, get, ignoreAbort, matchPath, poll } from "../../api.js";
import { el, setText } from "../../dom.js";
import { myName } from "../../session.js";
import { listen } from "../../socket.js";
import { HOUSE, seatNames } from "../../wording.js";

/** @import { Match } from "../../types.js" */

/** @type {Record<string, string>} */
const CAUSES = {
  not_connected: "is not connected",
  no_token: "cannot connect, since its token is revoked or suspended",
};

/**
 * @param {Match} match
 * @param {AbortSignal} signal
 */
export function absenceNote(match, signal) {
  const others = match.players.filter((name) => name !== myName() && !name.startsWith(HOUSE));
  if (match.result || others.length === 0) return null;
  const [note, names] = [el("p", { class: "notice", role: "status" }), seatNames(match)];
  const ended = new AbortController();
  const live = AbortSignal.any([signal, ended.signal]);
  listen(live, (message) => {
    if (message.type !== "end" || message.match !== match.id) return;
    ended.abort();
    setText(note, "");
  });
  poll(live, async () => {
    /** @type {{ seat: number, cause: string }[]} */
    const absences = await get(`${matchPath(match.id)}/absences`, live);
    const told = absences.map(({ seat, cause }) => `${names[seat]} ${CAUSES[cause]}.`);
    if (told.length > 0) told.push("The clock runs meanwhile, and may end in a forfeit.");
    setText(note, told.join(" "));
  }).catch((error) => error instanceof Refusal || ignoreAbort(error));
  return note;
}

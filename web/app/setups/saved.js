// The setups that the person keeps on the server.

import { call, gamePath, get, queryString } from "../api.js";
import { confirmed } from "../controls.js";
import { myName } from "../session.js";
import { ensurePlayer } from "../sign-in.js";

/** @import { GameFacts, SavedSetup, SavedSetups } from "../types.js" */

/**
 * @param {GameFacts} game
 * @param {AbortSignal} signal
 * @returns {SavedSetups}
 */
export function savedSetups(game, signal) {
  const path = `${gamePath(game.name)}/setups`;
  /** @returns {Promise<SavedSetup[]>} */
  const list = async () => (myName() ? get(path, signal) : []);
  return {
    list,
    async save(typed, setup, replaces) {
      if (!(await ensurePlayer("Save"))) return false;
      const name = typed.normalize().trim().replace(/\s+/g, " ");
      const isTaken = name !== replaces && (await list()).some((it) => it.name === name);
      const loss = "You have saved another under this name.";
      if (isTaken && !(await confirmed(`Replace ${name}?`, loss, "Replace"))) return false;
      return call("PUT", path, { name, setup }, signal);
    },
    async remove(name) {
      const kept = "Where you have already brought it, it stays.";
      if (!(await confirmed(`Delete ${name}?`, kept, "Delete"))) return false;
      await call("DELETE", path + queryString({ name }), undefined, signal);
      return true;
    },
  };
}

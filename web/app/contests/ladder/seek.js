// A person enters a ladder for one match.

import { getMatches } from "../../api.js";
import { attempt, taskForm, toast } from "../../controls.js";
import { el, setText } from "../../dom.js";
import { matchLink } from "../../routes.js";
import { loadScript } from "../../scripts.js";
import { myName } from "../../session.js";
import { SetupCard, usualConfig } from "../../setups/editor.js";
import { ensurePlayer } from "../../sign-in.js";
import { listen, request, send } from "../../socket.js";
import { sentence } from "../../wording.js";

/** @import { GameFacts } from "../../types.js" */

/**
 * @param {GameFacts} game
 * @param {AbortSignal} signal
 */
export async function seekCard(game, signal) {
  const setup = game.takes_setup ? await setupCard(game, signal) : null;
  const button = el("button", { class: "button primary" });
  const state = el("span", { class: "muted", role: "status" });
  /** @type {AbortController | null} */
  let seeking = null;

  function draw() {
    setText(button, seeking ? "Stop looking" : "Play a rated match");
    setText(state, seeking ? "Looking for opponents, while this page stays open…" : "");
    if (setup) setup.element.inert = seeking !== null;
  }

  function stop() {
    if (seeking) send({ type: "unseek", game: game.name });
    seeking?.abort();
    seeking = null;
    draw();
  }

  async function start() {
    const seek = { type: "seek", game: game.name, setup: await setup?.read() };
    if (!(await ensurePlayer("Play"))) return;
    const own = { game: game.name, player: myName(), status: "live", limit: 1 };
    if ((await getMatches(own, signal)).matches.length > 0) {
      throw new Error(`Finish your ${game.title} match first.`);
    }
    const { signal: wanted } = (seeking = new AbortController());
    let isAccepted = false;
    listen(wanted, ({ type, match, seat, game: played }) => {
      if (type === "start" && played === game.name && seat !== null) location.assign(matchLink(match));
      // A seek ends with its connection.
      if (type === "welcome" && isAccepted) enter().catch((error) => toast(sentence(error.message)));
    });
    const enter = () =>
      request(seek, "ack", wanted).catch((error) => {
        stop();
        throw error;
      });
    await enter();
    isAccepted = true;
    draw();
  }

  signal.addEventListener("abort", stop);
  draw();
  const row = el("div", { class: "row" }, button, state);
  return taskForm(() => (seeking ? stop() : start()), setup?.element, row);
}

/**
 * @param {GameFacts} game
 * @param {AbortSignal} signal
 */
async function setupCard(game, signal) {
  const script = await loadScript(game);
  const made = new SetupCard(game, script, "What you bring", false, signal);
  // Not sooner: the leaderboard must not wait for one of the server's workers.
  const configure = async () => made.configure(await usualConfig(game, signal));
  made.element.addEventListener("toggle", () => attempt(made.element, configure));
  return script.setup ? made : null;
}

// What an uploaded bot's seat brings, such as a deck: for the ladder, or for one tournament.

import { get } from "../api.js";
import { request } from "../contests/tournament/organizer.js";
import { field, toast } from "../controls.js";
import { el, fill } from "../dom.js";
import { loadScript } from "../scripts.js";
import { SetupEditor, usualConfig } from "../setups/editor.js";

/** @import { GameFacts } from "../types.js" */
/** @import { BotContext, Entry } from "./types.js" */

/**
 * The editor cannot show the stored setup, so nothing is replaced unless the box is ticked.
 * @param {BotContext} context
 * @param {(task: () => Promise<void>) => void} run Shows what goes wrong in the form.
 */
export function setupField({ path, signal, refresh }, run) {
  const wanted = el("input", { type: "checkbox", onchange: () => run(mount) });
  const editor = el("div");
  const alone = el(
    "button",
    { type: "button", class: "button", onclick: () => run(() => save().then(refresh)) },
    "Save the setup alone",
  );
  const body = el("div", { class: "stack", hidden: true }, editor, el("div", {}, alone));
  const hint = "Such as a deck. Each tournament has its own, apart from the ladder's.";
  const element = el(
    "div",
    { class: "stack", hidden: true },
    field("Change what it brings", wanted, hint),
    body,
  );
  /** @type {{ game: GameFacts, entry: Entry | undefined }} */
  let target;
  /** @type {{ game: string, editor: SetupEditor } | null} */
  let mounted = null;

  async function mount() {
    const asked = target;
    const { game, entry } = asked;
    const script = await loadScript(game);
    if (asked !== target) return;
    element.hidden = !script.setup;
    body.hidden = !wanted.checked;
    if (!script.setup || !wanted.checked) return;
    const config = await publicConfig(game, entry, signal);
    if (asked !== target) return;
    if (mounted?.game !== game.name) {
      mounted = { game: game.name, editor: new SetupEditor(game, script, signal) };
      fill(editor, mounted.editor.element);
    }
    mounted.editor.configure(config);
  }

  async function save() {
    if (element.hidden || !wanted.checked || !mounted) return;
    const { game, entry } = target;
    const body = { setup: await mounted.editor.read() };
    if (entry) {
      const entrant = `tournaments/${entry.id}/entrants/${encodeURIComponent(entry.entrant)}`;
      await request("PUT", `${entrant}/setup`, body);
    } else await request("PATCH", `${path}/games/${encodeURIComponent(game.name)}`, body);
    toast(`The setup is saved for ${entry ? entry.name : "the ladder"}.`);
  }

  return {
    element,
    save,
    /** @type {(game: GameFacts, entry: Entry | undefined) => void} */
    aim(game, entry) {
      target = { game, entry };
      run(mount);
    },
  };
}

/**
 * @param {GameFacts} game
 * @param {Entry | undefined} entry
 * @param {AbortSignal} signal
 * @returns {Promise<Record<string, any>>}
 */
async function publicConfig(game, entry, signal) {
  if (entry) return (await get(`tournaments/${entry.id}?full_config=true`, signal)).terms.config;
  return usualConfig(game, signal);
}

// What a person, or a bot of theirs, brings to a tournament that has yet to start.

import { call, get } from "../api.js";
import { field, menu, offer, taskForm, toast } from "../controls.js";
import { el, fill, fold } from "../dom.js";
import { loadScript } from "../scripts.js";
import { myName } from "../session.js";
import { SetupEditor } from "./editor.js";

/** @import { Tournament } from "../contests/types.js" */
/** @import { GameFacts } from "../types.js" */

/**
 * An uploaded bot's setup is on its submissions' page, with the deadline.
 * @param {GameFacts} game
 * @param {string} path The tournament's.
 * @param {string[]} ownBots
 * @param {AbortSignal} signal
 */
export function entrantSetup(game, path, ownBots, signal) {
  const whose = menu([]);
  const [chooser, body] = [field("For", whose), el("div")];
  /** @type {SetupEditor | undefined} */
  let editor;

  const setupPath = () => `${path}/entrants/${encodeURIComponent(whose.value)}/setup`;

  async function save() {
    await call("PUT", setupPath(), { setup: await editor?.read() }, signal);
    toast(`${whose.value} brings this to the tournament.`);
    await show();
  }

  async function show() {
    const asked = whose.value;
    const [{ terms }, { setup }, script] = await Promise.all([
      get(`${path}?full_config=true`, signal),
      get(setupPath(), signal),
      loadScript(game),
    ]);
    if (asked !== whose.value) return;
    editor ??= new SetupEditor(game, script, signal);
    editor.configure(terms.config, setup);
    fill(body, editor.element);
  }

  const submit = el("button", { class: "button primary" }, "Bring this");
  const form = taskForm(save, chooser, body, el("div", { class: "row" }, submit));
  const element = fold("What you bring", form);
  element.hidden = true;
  element.ontoggle = whose.onchange = () => element.open && show();

  /** @param {Tournament} tournament */
  function update({ status, entrants }) {
    const names = entrants
      .filter(({ player }) => player === myName() || ownBots.includes(player))
      .filter(({ kind, withdrawn }) => ["person", "bot"].includes(kind) && !withdrawn)
      .map(({ name }) => /** @type {[string, string]} */ ([name, name]));
    const hasEditor = game.takes_setup && game.has_script;
    element.hidden = !hasEditor || status !== "scheduled" || names.length === 0;
    chooser.hidden = names.length === 1 && names[0][0] === myName();
    offer(whose, names, names[0]?.[0]);
  }

  return { element, update };
}

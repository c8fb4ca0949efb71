import { getGames } from "../../../api.js";
import { toast } from "../../../controls.js";
import { el, fill } from "../../../dom.js";
import { post, read, request } from "../organizer.js";
import { settingsForm } from "../settings-form.js";
import { askThen, outlookParts } from "./dialogs.js";

/**
 * The organizer's form for a tournament's settings. It is drawn anew only once it is saved, so
 * that nothing typed is lost while the page follows the tournament.
 * @param {string} path
 * @param {boolean} hasStarted
 * @param {AbortSignal} signal
 * @param {() => Promise<void>} refresh
 */
export async function settingsEditor(path, hasStarted, signal, refresh) {
  const [games, holder] = [await getGames(signal), el("div")];

  async function draw() {
    const current = await read(`${path}/settings`, signal);
    fill(holder, await settingsForm(games, "Save changes", save, { current, hasStarted }));
  }

  /** @param {Record<string, unknown>} changes */
  async function save(changes) {
    const outlook = await post(`${path}/settings/preview`, changes);
    if (outlook.consequences.length === 0) return toast("Nothing differs.");
    const change = () => request("PATCH", `${path}/settings`, changes);
    if (await askThen("Change the settings?", "Change", outlookParts(outlook), change)) {
      toast("The settings are changed.");
      await Promise.all([draw(), refresh()]);
    }
  }

  await draw();
  return holder;
}

import { getGames } from "../../api.js";
import { el } from "../../dom.js";
import { organizerPage } from "../../organizer/frame.js";
import { TOURNAMENTS, tournamentLink } from "../../routes.js";
import { postUnlessWarnedOff } from "./corrections/dialogs.js";
import { settingsForm } from "./settings-form.js";

/** @import { PageContext } from "../../routes.js" */

/** @param {PageContext} context */
export async function showOrganizer(context) {
  await organizerPage(context, "New tournament", async () => [
    el(
      "p",
      { class: "muted" },
      "While you are signed in here, the page of each ",
      el("a", { href: TOURNAMENTS }, "tournament"),
      " has its controls.",
    ),
    await settingsForm(await getGames(context.signal), "Create tournament", create),
  ]);
}

/** @param {Record<string, any>} settings */
async function create(settings) {
  if (settings.deadline && new Date(settings.deadline) < new Date()) {
    throw new Error("The deadline has already passed.");
  }
  const made = await postUnlessWarnedOff("tournaments", settings, "Create it");
  if (made) location.assign(tournamentLink(made.id));
}

// A game's editor on a page of its own, for building and keeping setups ahead of a match.

import { getGame, getGames } from "../api.js";
import { card, el, fill, placard } from "../dom.js";
import { gameLinks } from "../manual/links.js";
import { gameHeading } from "../pages/new-lobby.js";
import { newLobbyLink, setupsLink } from "../routes.js";
import { loadScript } from "../scripts.js";
import { myName } from "../session.js";
import { SetupEditor, usualConfig } from "./editor.js";

/** @import { PageContext } from "../routes.js" */

/**
 * @param {PageContext} context
 * @param {string} name
 */
export async function showSetups({ root, signal }, name) {
  const game = await getGame(name, signal);
  const script = await loadScript(game);
  signal.throwIfAborted();
  if (!script.setupName) return fill(root, placard(`In ${game.title}, a seat brings nothing`));
  const title = `Your ${game.title} ${script.setupName}s`;
  document.title = `${title} · Fogline`;
  const editor = new SetupEditor(game, script, signal, lastingMemory(name, signal));
  editor.configure(await usualConfig(game, signal));
  const about = "Only you see them. They are offered in lobbies, on the ladder and in tournaments.";
  const play = el("a", { class: "button", href: newLobbyLink(game.name) }, "New lobby");
  const head = el("div", { class: "page-head" }, gameHeading(game, title, about), play);
  const body = el("section", { class: "card" }, editor.element);
  fill(root, el("div", { class: "stack" }, head, gameLinks(game), body));
}

/**
 * What is not saved yet outlasts a reload, and a look at another page, in this tab.
 * @param {string} game
 * @param {AbortSignal} signal
 */
function lastingMemory(game, signal) {
  const opener = myName();
  const key = () => `fogline.setup.${game}.${opener ?? myName() ?? ""}`;
  const memory = JSON.parse(sessionStorage.getItem(key()) ?? "{}");
  const keep = () => sessionStorage.setItem(key(), JSON.stringify(memory));
  addEventListener("pagehide", keep, { signal });
  signal.addEventListener("abort", keep);
  return memory;
}

/**
 * For the account's page.
 * @param {AbortSignal} signal
 */
export async function setupsCard(signal) {
  const games = (await getGames(signal)).filter((game) => game.takes_setup);
  const scripts = await Promise.all(games.map(loadScript));
  const links = games.flatMap(({ name, title }, at) => {
    const { setupName } = scripts[at];
    const href = setupsLink(name);
    return setupName ? [el("a", { class: "button", href }, `Your ${title} ${setupName}s`)] : [];
  });
  return links.length > 0 && card("What you bring", el("div", { class: "row" }, links));
}

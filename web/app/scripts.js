import { el } from "./dom.js";

/** @import { GameFacts, GameScript } from "./types.js" */

/**
 * A game that has no script of its own gets the plain one.
 * @param {GameFacts} game
 * @param {string} suffix
 */
function fileOf({ name, has_script }, suffix) {
  const stem = has_script ? `../games/${encodeURIComponent(name)}` : "./plain/plain";
  return new URL(`${stem}.${suffix}`, import.meta.url).href;
}

/** @param {GameFacts} game */
export const pictureOf = (game) => el("img", { src: fileOf(game, "svg"), alt: "" });

/**
 * @param {GameFacts} game
 * @returns {Promise<GameScript>}
 */
export async function loadScript(game) {
  const loading = [import(fileOf(game, "js")), loadStylesheet(fileOf(game, "css"))];
  return (await Promise.all(loading))[0].default;
}

/** @param {string} href */
async function loadStylesheet(href) {
  if ([...document.styleSheets].some((sheet) => sheet.href === href)) return;
  await new Promise((settle) => {
    document.head.append(el("link", { rel: "stylesheet", href, onload: settle, onerror: settle }));
  });
}

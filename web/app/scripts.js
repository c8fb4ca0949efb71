import { el } from "./dom.js";

/** @import { GameFacts, GameScript } from "./types.js" */

/** @param {string} path */
const urlOf = (path) => new URL(path, import.meta.url).href;

/**
 * @param {GameFacts} game
 * @param {string} suffix
 */
const fileOf = ({ name }, suffix) => urlOf(`../games/${encodeURIComponent(name)}.${suffix}`);

/** @param {GameFacts} game */
export const pictureOf = (game) =>
  el("img", { src: game.has_picture ? fileOf(game, "svg") : urlOf("plain/plain.svg"), alt: "" });

/**
 * A game that has no script of its own, or whose script does not load, gets the plain table.
 * @param {GameFacts} game
 * @returns {Promise<GameScript>}
 */
export async function loadScript(game) {
  if (!game.has_script) return loadPlain(game, "");
  try {
    const styles = game.has_styles && loadStylesheet(fileOf(game, "css"));
    const [{ default: script }] = await Promise.all([import(fileOf(game, "js")), styles]);
    if (!script?.mount) throw new TypeError(`${game.name}.js has no default export with mount()`);
    return { rules: [], holdMs: () => 600, ...script };
  } catch (error) {
    console.error(error);
    return loadPlain(game, `This game's own table failed to load: ${error}`);
  }
}

/**
 * @param {GameFacts} game
 * @param {string} notice
 */
async function loadPlain(game, notice) {
  const styles = loadStylesheet(urlOf("plain/plain.css"));
  const [{ plainTable }] = await Promise.all([import("./plain/plain.js"), styles]);
  return /** @type {GameScript} */ (plainTable(game, notice));
}

/** @param {string} href */
async function loadStylesheet(href) {
  if ([...document.styleSheets].some((sheet) => sheet.href === href)) return;
  await new Promise((settle) => {
    document.head.append(el("link", { rel: "stylesheet", href, onload: settle, onerror: settle }));
  });
}

import { el, fill } from "./dom.js";

/** @import { GameFacts, GameScript, Scene } from "./types.js" */

const HOLD_MS = 600;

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
    if (!script) throw new TypeError(`${game.name}.js has no default export`);
    return guarded(game, script);
  } catch (error) {
    console.error(error);
    return loadPlain(game, `This game's own table failed to load: ${error}`);
  }
}

/**
 * A script that throws must not cost a person the match: if it cannot draw, the plain table takes
 * its place, and anything else that fails is left out.
 * @param {GameFacts} game
 * @param {GameScript} script
 * @returns {GameScript}
 */
function guarded(game, script) {
  let replaced = false;
  const places = spared(script, "places", null);

  /** @type {GameScript["mount"]} */
  function mount(table) {
    const mounted = new AbortController();
    table.signal.addEventListener("abort", () => mounted.abort());
    /** @type {((scene: Scene) => void) | undefined} */
    let draw;
    /** @type {Scene | undefined} */
    let latest;

    /** @param {unknown} error */
    async function replace(error) {
      console.error(error);
      [replaced, draw] = [true, undefined];
      mounted.abort();
      const plain = await loadPlain(game, `This game's own table failed: ${error}`);
      if (table.signal.aborted) return;
      for (const area of [table.root, table.side]) fill(area);
      draw = plain.mount(table);
      if (latest) draw(latest);
    }

    try {
      draw = script.mount({ ...table, signal: mounted.signal });
      if (typeof draw !== "function") throw new TypeError("mount() must return a function that draws");
    } catch (error) {
      replace(error);
    }
    return (scene) => {
      latest = scene;
      try {
        draw?.(scene);
      } catch (error) {
        if (replaced) throw error;
        replace(error);
      }
    };
  }

  return {
    ...script,
    rules: [script.rules ?? []].flat(),
    mount,
    holdMs: spared(script, "holdMs", HOLD_MS),
    caption: spared(script, "caption", undefined),
    scores: spared(script, "scores", null),
    toAct: spared(script, "toAct", []),
    places: (...given) => (replaced ? null : places(...given)),
  };
}

/**
 * A script's function, which gives `otherwise` if it is missing or fails.
 * @param {Record<string, any>} script
 * @param {string} name
 * @param {unknown} otherwise
 * @returns {(...given: unknown[]) => any}
 */
function spared(script, name, otherwise) {
  let logged = false;
  return (...given) => {
    try {
      return script[name]?.(...given) ?? otherwise;
    } catch (error) {
      if (!logged) console.error(error);
      logged = true;
      return otherwise;
    }
  };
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

import { el, setText } from "./dom.js";
import { spelledOut } from "./wording.js";

/** @import { GameScript } from "./types.js" */

/**
 * Loads `games/NAME.js` and `games/NAME.css`. A game that has no script gets the plain view.
 * @param {string} game
 * @returns {Promise<GameScript>}
 */
export async function loadScript(game) {
  const stem = new URL(`../games/${encodeURIComponent(game)}`, import.meta.url).href;
  const found = await fetch(`${stem}.js`, { method: "HEAD" });
  if (found.status === 404) return plainView(game);
  const [module] = await Promise.all([import(`${stem}.js`), loadStylesheet(`${stem}.css`)]);
  return module.default;
}

/** @param {string} href */
async function loadStylesheet(href) {
  if ([...document.styleSheets].some((sheet) => sheet.href === href)) return;
  await new Promise((settle) => {
    document.head.append(el("link", { rel: "stylesheet", href, onload: settle, onerror: settle }));
  });
}

/**
 * @param {string} game
 * @returns {GameScript}
 */
function plainView(game) {
  return {
    title: spelledOut(game),
    framesPerSecond: 2,
    mount({ root }) {
      const text = el("pre", { tabindex: 0 });
      const about = el("p", {}, "This game has no picture here, so its view is shown as data.");
      root.append(el("section", { class: "card plain-view" }, about, text));
      return ({ view }) => {
        const fields = Object.entries(Object(view));
        setText(text, fields.map(([key, value]) => `${key}: ${JSON.stringify(value)}`).join("\n"));
      };
    },
  };
}

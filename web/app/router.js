import { Refusal, ignoreAbort } from "./api.js";
import { el, fill, placard } from "./dom.js";
import { HOME } from "./routes.js";
import { sentence } from "./wording.js";

/** @import { PageContext } from "./routes.js" */

/** @typedef {[RegExp, (context: PageContext, ...parts: string[]) => Promise<void>][]} Pages */

/**
 * Shows the page that the address names, now and whenever it changes. Gives a way to show it again.
 * @param {Pages} pages
 * @param {string} homeText For the way out of an error.
 */
export function startRouter(pages, homeText) {
const root = /** @type {HTMLElement} */ (document.querySelector("main"));
let current = new AbortController();

/**
 * @param {string} heading
 * @param {string} explanation
 */
function showError(heading, explanation) {
  const back = el("a", { class: "button", href: HOME }, homeText);
  fill(root, placard(heading, el("p", { role: "alert" }, explanation), back));
}

async function route() {
  current.abort();
  current = new AbortController();
  document.title = "Fogline";
  fill(root);
  const [path, search] = location.hash.slice(1).split("?");
  const context = { root, query: new URLSearchParams(search), signal: current.signal };
  try {
    for (const [pattern, show] of pages) {
      const found = pattern.exec(path.replace(/\/$/, ""));
      if (found) return await show(context, ...found.slice(1).map(decodeURIComponent));
    }
    showError("No such page", "Nothing is at this address.");
  } catch (error) {
    if (error instanceof URIError) showError("No such page", "This address is damaged.");
    else if (error instanceof Refusal) {
      const missing = ["not_found", "unknown_match"].includes(error.code);
      showError(missing ? "Not found" : "The server refused", sentence(error.message));
    } else if (!context.signal.aborted) {
      showError("This page failed", "Reload to try again.");
      throw error;
    } else ignoreAbort(error);
  }
}

addEventListener("hashchange", () => {
  scrollTo(0, 0);
  root.focus({ preventScroll: true });
  route();
});
route();
return route;
}

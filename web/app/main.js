import { Refusal, ignoreAbort } from "./api.js";
import { el, fill, placard } from "./dom.js";
import { showMatchList } from "./pages/matches.js";
import { listLink } from "./routes.js";
import { loadSession } from "./session.js";
import { showMatch } from "./match/page.js";

/** @import { Visit } from "./routes.js" */

/** @type {[RegExp, (visit: Visit, ...parts: string[]) => Promise<void>][]} */
const PAGES = [
  [/^\/?(?:matches)?$/, showMatchList],
  [/^\/matches\/([\w-]+)\/?$/, showMatch],
];

const root = /** @type {HTMLElement} */ (document.querySelector("main"));
let current = new AbortController();

/**
 * @param {string} heading
 * @param {string} explanation
 */
function showDeadEnd(heading, explanation) {
  const back = el("a", { class: "button", href: listLink() }, "All matches");
  fill(root, placard(heading, el("p", { role: "alert" }, explanation), back));
}

async function route() {
  current.abort();
  current = new AbortController();
  document.title = "Fogline";
  fill(root);
  const [path, search] = location.hash.slice(1).split("?");
  const visit = { root, query: new URLSearchParams(search), signal: current.signal };
  try {
    for (const [pattern, show] of PAGES) {
      const found = pattern.exec(path);
      if (found) return await show(visit, ...found.slice(1));
    }
    showDeadEnd("No such page", "Nothing is at this address.");
  } catch (error) {
    if (!(error instanceof Refusal)) return ignoreAbort(error);
    if (error.code !== "unknown_match") showDeadEnd("The server refused", error.message);
    else showDeadEnd("No such match", "This server has no match with that id. Check the link.");
  }
}

addEventListener("hashchange", route);
await loadSession(new AbortController().signal);
route();

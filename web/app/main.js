import { Refusal, ignoreAbort, reachability } from "./api.js";
import { showCareer, showLadder } from "./contests/ladder.js";
import { showContests } from "./contests/list.js";
import { showOrganizer } from "./contests/new-contest.js";
import { showContest } from "./contests/page.js";
import { el, fill, placard, setText } from "./dom.js";
import { masthead } from "./masthead.js";
import { showMatch } from "./match/page.js";
import { showAccount } from "./pages/account.js";
import { showHome } from "./pages/home.js";
import { showLobby } from "./pages/lobby.js";
import { showMatchList } from "./pages/matches.js";
import { showNewLobby } from "./pages/new-lobby.js";
import { showPlayer } from "./pages/player.js";
import { showReplayOpener } from "./pages/replay-file.js";
import { CONTESTS, HOME, LADDERS, REPLAY_FILE, listLink } from "./routes.js";
import { loadSession, sessionNews } from "./session.js";
import { sentence } from "./wording.js";

/** @import { Visit } from "./routes.js" */

/** @type {[RegExp, (visit: Visit, ...parts: string[]) => Promise<void>][]} */
const PAGES = [
  [/^$/, showHome],
  [/^\/matches$/, showMatchList],
  [/^\/matches\/([^/]+)$/, showMatch],
  [/^\/new\/([^/]+)$/, showNewLobby],
  [/^\/lobbies\/([^/]+)$/, showLobby],
  [/^\/players\/([^/]+)$/, showPlayer],
  [/^\/tournaments$/, showContests],
  [/^\/tournaments\/([^/]+)$/, showContest],
  [/^\/organizer$/, showOrganizer],
  [/^\/ladders$/, showLadder],
  [/^\/ladders\/([^/]+)$/, showLadder],
  [/^\/ladders\/([^/]+)\/([^/]+)$/, showCareer],
  [/^\/account$/, showAccount],
  [/^\/replay$/, showReplayOpener],
];

/** @type {[link: string, text: string][]} */
const NAVIGATION = [
  [HOME, "Play"],
  [listLink(), "Matches"],
  [CONTESTS, "Contests"],
  [LADDERS, "Ladders"],
  [REPLAY_FILE, "Open a replay"],
  ["docs", "API"],
];

const root = /** @type {HTMLElement} */ (document.querySelector("main"));
const offline = /** @type {HTMLElement} */ (document.querySelector("#offline"));
let current = new AbortController();

/**
 * @param {string} heading
 * @param {string} explanation
 */
function showDeadEnd(heading, explanation) {
  const back = el("a", { class: "button", href: HOME }, "Back to the games");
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
      const found = pattern.exec(path.replace(/\/$/, ""));
      if (found) return await show(visit, ...found.slice(1).map(decodeURIComponent));
    }
    showDeadEnd("No such page", "Nothing is at this address.");
  } catch (error) {
    if (error instanceof URIError) showDeadEnd("No such page", "This address is damaged.");
    else if (error instanceof Refusal) {
      const missing = ["not_found", "unknown_match"].includes(error.code);
      showDeadEnd(missing ? "Not found" : "The server refused", sentence(error.message));
    } else if (!visit.signal.aborted) {
      showDeadEnd("This page failed", "Reload to try again.");
      throw error;
    } else ignoreAbort(error);
  }
}

reachability.addEventListener("offline", () => setText(offline, "Reconnecting…"));
reachability.addEventListener("online", () => setText(offline, ""));

masthead(NAVIGATION);
await loadSession();
sessionNews.addEventListener("switch", route);
addEventListener("hashchange", () => {
  scrollTo(0, 0);
  root.focus({ preventScroll: true });
  route();
});
route();

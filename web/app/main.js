import { Refusal, ignoreAbort, reachability } from "./api.js";
import { showRatingHistory, showLadder } from "./contests/ladder/pages.js";
import { showTournaments } from "./contests/tournament/list.js";
import { showOrganizer } from "./contests/tournament/new-tournament.js";
import { showTournament } from "./contests/tournament/page.js";
import { el, fill, placard, setText } from "./dom.js";
import { siteHeader } from "./site-header.js";
import { showMatch } from "./match/page.js";
import { showAudit } from "./organizer/audit.js";
import { showPlayers } from "./organizer/players.js";
import { showRunners } from "./organizer/runners.js";
import { showAccount } from "./pages/account.js";
import { showHome } from "./pages/home.js";
import { showLobby } from "./pages/lobby.js";
import { showMatchList } from "./pages/matches.js";
import { showNewLobby } from "./pages/new-lobby.js";
import { showPasswordLink } from "./pages/password-link.js";
import { showPlayer } from "./pages/player.js";
import { showReplayOpener } from "./pages/replay-file.js";
import { TOURNAMENTS, HOME, LADDERS, REPLAY_FILE, listLink } from "./routes.js";
import { loadSession, sessionEvents } from "./session.js";
import { showSubmissions } from "./submissions/page.js";
import { sentence } from "./wording.js";

/** @import { PageContext } from "./routes.js" */

/** @type {[RegExp, (context: PageContext, ...parts: string[]) => Promise<void>][]} */
const PAGES = [
  [/^$/, showHome],
  [/^\/matches$/, showMatchList],
  [/^\/matches\/([^/]+)$/, showMatch],
  [/^\/new\/([^/]+)$/, showNewLobby],
  [/^\/lobbies\/([^/]+)$/, showLobby],
  [/^\/players\/([^/]+)$/, showPlayer],
  [/^\/players\/([^/]+)\/submissions$/, showSubmissions],
  [/^\/tournaments$/, showTournaments],
  [/^\/tournaments\/([^/]+)$/, showTournament],
  [/^\/organizer$/, showOrganizer],
  [/^\/organizer\/players$/, showPlayers],
  [/^\/organizer\/runners$/, showRunners],
  [/^\/organizer\/audit$/, showAudit],
  [/^\/ladders$/, showLadder],
  [/^\/ladders\/([^/]+)$/, showLadder],
  [/^\/ladders\/([^/]+)\/([^/]+)$/, showRatingHistory],
  [/^\/account$/, showAccount],
  [/^\/password\/([^/]+)$/, showPasswordLink],
  [/^\/replay$/, showReplayOpener],
];

/** @type {[link: string, text: string][]} */
const NAVIGATION = [
  [HOME, "Play"],
  [listLink(), "Matches"],
  [TOURNAMENTS, "Tournaments"],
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
function showError(heading, explanation) {
  const back = el("a", { class: "button", href: HOME }, "Back to the games");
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
    for (const [pattern, show] of PAGES) {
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

reachability.addEventListener("offline", () => setText(offline, "Reconnecting…"));
reachability.addEventListener("online", () => setText(offline, ""));

siteHeader(NAVIGATION);
await loadSession();
sessionEvents.addEventListener("switch", route);
addEventListener("hashchange", () => {
  scrollTo(0, 0);
  root.focus({ preventScroll: true });
  route();
});
route();

import { reachability } from "./api.js";
import { showRatingHistory, showLadder } from "./contests/ladder/pages.js";
import { showTournaments } from "./contests/tournament/list.js";
import { showOrganizer } from "./contests/tournament/new-tournament.js";
import { showTournament } from "./contests/tournament/page.js";
import { setText } from "./dom.js";
import { siteHeader } from "./site-header.js";
import { showStorage } from "./maintenance/page.js";
import { showManual } from "./manual/page.js";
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
import { startRouter } from "./router.js";
import { TOURNAMENTS, HOME, LADDERS, MANUAL, REPLAY_FILE, listLink } from "./routes.js";
import { loadSession, sessionEvents } from "./session.js";
import { showSetups } from "./setups/page.js";
import { showSubmissions } from "./submissions/page.js";

/** @import { Pages } from "./router.js" */

/** @type {Pages} */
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
  [/^\/organizer\/storage$/, showStorage],
  [/^\/organizer\/audit$/, showAudit],
  [/^\/ladders$/, showLadder],
  [/^\/ladders\/([^/]+)$/, showLadder],
  [/^\/ladders\/([^/]+)\/([^/]+)$/, showRatingHistory],
  [/^\/account$/, showAccount],
  [/^\/password\/([^/]+)$/, showPasswordLink],
  [/^\/setups\/([^/]+)$/, showSetups],
  [/^\/manual$/, showManual],
  [/^\/manual\/(.+)$/, showManual],
  [/^\/replay$/, showReplayOpener],
];

/** @type {[link: string, text: string][]} */
const NAVIGATION = [
  [HOME, "Play"],
  [listLink(), "Matches"],
  [TOURNAMENTS, "Tournaments"],
  [LADDERS, "Ladders"],
  [MANUAL, "Manual"],
  [REPLAY_FILE, "Open a replay"],
  ["docs", "API"],
];

const offline = /** @type {HTMLElement} */ (document.querySelector("#offline"));
reachability.addEventListener("offline", () => setText(offline, "Reconnecting…"));
reachability.addEventListener("online", () => setText(offline, ""));

siteHeader(NAVIGATION);
await loadSession();
sessionEvents.addEventListener("switch", startRouter(PAGES, "Back to the games"));

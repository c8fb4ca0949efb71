// A tournament's archive: the site's own pages for it and its matches, with files for a server.

import { useArchive } from "../api.js";
import { showTournament } from "../contests/tournament/page.js";
import { el } from "../dom.js";
import { showMatch } from "../match/page.js";
import { startRouter } from "../router.js";
import { HOME, tournamentLink } from "../routes.js";
import { themeButton } from "../site-header.js";
import * as files from "./files.js";

const script = /** @type {HTMLElement} */ (document.querySelector("script[data-tournament]"));
const id = String(script.dataset.tournament);

useArchive(files);
const links = el("nav", { "aria-label": "Site" }, el("a", { href: HOME }, document.title));
document.querySelector(".site-header")?.append(links, themeButton());
startRouter(
  [
    [/^(?:\/tournaments)?$/, (context) => showTournament(context, id)],
    [/^\/tournaments\/([^/]+)$/, showTournament],
    [/^\/matches\/([^/]+)$/, showMatch],
    [
      /^\/players\/([^/]+)$/,
      async (_, entrant) => location.replace(tournamentLink(id, { tab: "matches", entrant })),
    ],
  ],
  "Back to the tournament",
);

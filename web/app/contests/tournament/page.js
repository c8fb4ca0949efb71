// A tournament's page: its progress, the organizer's controls, and one of its tabs.

import { apiUrl, get, getGame, poll } from "../../api.js";
import { confirmed, taskButton } from "../../controls.js";
import { el, fill, icon, refill } from "../../dom.js";
import { ownBots } from "../../pages/new-lobby.js";
import { afterwardsButtons } from "../../maintenance/deletion.js";
import { tournamentLink } from "../../routes.js";
import { pictureOf } from "../../scripts.js";
import { entrantSetup } from "../../setups/entrant.js";
import { zonedTime } from "../../submissions/parts.js";
import { counted, dateAndTime, playerName, sentence, some, spelledOut } from "../../wording.js";
import { bracketPairings, bracketTab } from "./bracket.js";
import { postUnlessWarnedOff } from "./corrections/dialogs.js";
import { correctionList } from "./corrections/list.js";
import { settingsEditor } from "./corrections/settings.js";
import { crosstablePairings, crosstableTab } from "./crosstable.js";
import { checkInNotice, entrantsTab } from "./entrants.js";
import { handInsTab, hasHandIns } from "./hand-ins.js";
import { download, isOrganizer, post, read } from "./organizer.js";
import { PairingFeed } from "./pairing-feed.js";
import { listedPairings, pairingsTab } from "./pairings.js";
import { tournamentBadge, keepingScroll, tabs } from "../parts.js";
import { rosterForm } from "./roster/form.js";
import { tokenCards } from "./roster/tokens.js";
import { rulesTab } from "./rules.js";
import { standingsTab } from "./standings.js";

/** @import { Child } from "../../dom.js" */
/** @import { PageContext } from "../../routes.js" */
/** @import { Selection, Shown, Tournament, TabContext, Standings } from "../types.js" */

/** @type {Record<string, (context: TabContext) => Child[]>} */
const TABS = {
  standings: standingsTab,
  crosstable: crosstableTab,
  bracket: bracketTab,
  matches: pairingsTab,
  entrants: entrantsTab,
  "hand-ins": handInsTab,
  rules: rulesTab,
  settings: () => [],
};

/** @type {Record<string, (shown: Shown) => Selection>} The pairings that a tab needs. */
const SELECTIONS = { crosstable: crosstablePairings, bracket: bracketPairings, matches: listedPairings };

/** @param {Tournament} tournament */
function tabsOf(tournament) {
  const { paired, format } = tournament;
  const handIns = hasHandIns(tournament) ? ["hand-ins"] : [];
  const results = format === "knockout" ? ["bracket", "standings"] : ["standings", "crosstable"];
  if (tournament.stage === 2) results.unshift("bracket");
  const own = isOrganizer() ? ["settings"] : [];
  return [...(paired > 0 ? [...results, "matches"] : []), "entrants", ...handIns, "rules", ...own];
}

/**
 * @param {PageContext} context
 * @param {string} id
 */
export async function showTournament({ root, query, signal }, id) {
  const path = `tournaments/${encodeURIComponent(id)}`;
  const game = await getGame((await get(path, signal)).game, signal);
  const own = await ownBots(signal);
  const [head, body] = [el("div", { class: "stack" }), el("div", { class: "stack" })];
  const [editor, rulings] = [el("div", { hidden: true }), el("div", { hidden: true })];
  const tokens = tokenCards(id);
  const roster = rosterForm(path, (handout) => (tokens.add(handout), refresh()));
  roster.hidden = tokens.cards.hidden = tokens.remedies.hidden = true;
  const setup = entrantSetup(game, path, own, signal);
  const parts = [head, setup.element, tokens.cards, roster, body, editor, tokens.remedies, rulings];
  fill(root, el("div", { class: "stack contest" }, parts));

  const feed = new PairingFeed(path, signal);
  /** @type {Standings | undefined} */
  let table;
  let drawn = "";
  /** @type {boolean | undefined} Whether it had started when the settings' form was drawn. */
  let editing;

  /** @param {string[]} route */
  async function command(...route) {
    await post([path, ...route.map(encodeURIComponent)].join("/"));
    await refresh();
  }

  async function refresh() {
    /** @type {Tournament} */
    const tournament = await read(path, signal);
    const offered = tabsOf(tournament);
    const tab = offered.find((name) => name === query.get("tab")) ?? offered[0];
    if (!table || table.revision < tournament.revision) {
      table = /** @type {Standings} */ (await get(`${path}/standings`, signal));
    }
    if (tab in SELECTIONS) await feed.follow(tournament, SELECTIONS[tab]({ tournament, table, query }));
    const { pairings, total } = feed;
    // A large crosstable is costly even to compare.
    const state = JSON.stringify([tournament, table.revision, feed.revision, isOrganizer()]);
    if (state === drawn) return;
    drawn = state;
    document.title = `${tournament.name} · Fogline`;
    const context = { tournament, game, table, pairings, total, query, command, refresh, ownBots: own };
    const links = tabs(
      "This tournament",
      offered.map((name) => [tournamentLink(id, { tab: name }), sentence(name), name === tab]),
    );
    refill(head, heading(context, path), checkInNotice(context), progress(context), links);
    setup.update(tournament);
    tokens.remedies.hidden = !(isOrganizer() && tab === "entrants");
    // Not on the other tabs, which an organizer shows to a room.
    tokens.cards.hidden = tokens.remedies.hidden;
    roster.hidden = tokens.remedies.hidden || tournament.entries_closed !== null;
    const corrections = correctionList(tournament);
    refill(rulings, corrections);
    rulings.hidden = !corrections || tab === "settings";
    editor.hidden = tab !== "settings";
    keepingScroll(body, () => refill(body, TABS[tab](context)));
    const hasStarted = tournament.status !== "scheduled";
    if (!editor.hidden && editing !== hasStarted) {
      editing = hasStarted;
      fill(editor, await settingsEditor(path, hasStarted, signal, refresh));
    }
  }

  await poll(signal, refresh);
}

/**
 * @param {TabContext} context
 * @param {string} path
 */
function heading(context, path) {
  const { tournament, game } = context;
  const { groups, knockout_of } = tournament.terms;
  const first = groups > 1 ? `${groups} groups` : spelledOut(tournament.format);
  const about = [game.title, knockout_of ? `${first}, then a knockout` : first, counted(tournament.entered, "entrant")];
  const title = el("h1", {}, tournament.name, " ", tournamentBadge(tournament));
  const downloads = ["standings", "results"].map((table) => {
    const file = `${path}/export?table=${table}`;
    const label = [icon("download"), `${sentence(table)} CSV`];
    return isOrganizer()
      ? taskButton({}, () => download(file, `${tournament.id}-${table}.csv`), ...label)
      : el("a", { class: "button", href: apiUrl(file).href, download: "" }, label);
  });
  return el(
    "header",
    { class: "page-head" },
    el(
      "div",
      { class: "game-heading" },
      pictureOf(game),
      el("div", {}, title, el("p", {}, about.join(" · "))),
    ),
    el(
      "div",
      { class: "row" },
      tournament.paired > 0 && downloads,
      isOrganizer() && controls(context, path),
      isOrganizer() && afterwardsButtons(tournament),
    ),
  );
}

/**
 * @param {TabContext} context
 * @param {string} path
 */
function controls({ tournament: { status, ended_at }, command, refresh }, path) {
  if (ended_at) return [];
  const next = status === "scheduled" ? "start" : status === "paused" ? "resume" : "pause";
  const start = () => postUnlessWarnedOff(`${path}/start`, undefined, "Start").then(refresh);
  async function cancel() {
    const consequence = "It ends where it stands, and cannot be resumed.";
    if (await confirmed("End this tournament?", consequence, "End it")) await command("cancel");
  }
  return [
    taskButton({ "data-key": "cancel" }, cancel, "End early"),
    taskButton(
      { class: "button primary", "data-key": "next" },
      next === "start" ? start : () => command(next),
      sentence(next),
    ),
  ];
}

/** @param {TabContext} context */
function progress({ tournament, table }) {
  const { status, decided, paired, playing, round, rounds, entrants, held } = tournament;
  if (status === "scheduled") {
    const ready = entrants.filter(({ problem }) => !problem).length;
    const due = tournament.deadline ? `Hand in by ${zonedTime(tournament.deadline)} · ` : "";
    const detail = `${due}${ready} of ${entrants.length} ready`;
    return meter(ready, entrants.length, startText(tournament), detail);
  }
  const count = `${decided} of ${counted(paired, "match", "matches")} decided`;
  if (tournament.ended_at) {
    const first = table.standings
      .filter(({ rank }) => rank === 1)
      .map(({ name }) => playerName(name));
    const winners = `${some(first, 3)} ${first.length === 1 ? "won" : "tied for first"}`;
    const verdict = status === "finished" ? winners : "Ended early";
    return meter(decided, paired, verdict, `${count} · ${dateAndTime(tournament.ended_at)}`);
  }
  const away = entrants
    .filter(({ problem }) => problem === "not connected")
    .map(({ name }) => name);
  const notes = [
    count,
    `${playing} under way`,
    away.length > 0 && `not connected: ${some(away, 4)}`,
    held.length > 0 && `${held.length} aborted, for the organizer to decide`,
  ];
  const where = `${tournament.stage === 2 ? "Knockout round" : "Round"} ${round} of ${rounds}`;
  return meter(decided, paired, paired > 0 ? where : "Just started", notes.filter(Boolean).join(" · "));
}

/** @param {Tournament} tournament */
function startText({ start, deadline }) {
  if (start === "when_ready" && deadline) return "Starts once the hand-ins are frozen";
  if (start === "manual") return "Starts when the organizer says";
  return start === "when_ready" ? "Starts when everyone is ready" : `Starts ${dateAndTime(start)}`;
}

/**
 * @param {number} value
 * @param {number} max
 * @param {string} headline
 * @param {string} detail
 */
const meter = (value, max, headline, detail) =>
  el(
    "section",
    { class: "card progress-meter" },
    el("p", {}, el("b", {}, headline), el("span", { class: "muted" }, detail)),
    el("progress", { value, max: max || 1, "aria-label": "Progress" }),
  );

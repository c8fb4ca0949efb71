// A contest's page: its progress, the organizer's controls, and one of its tabs.

import { apiUrl, get, getGame, poll } from "../api.js";
import { confirmed, taskButton } from "../controls.js";
import { el, fill, icon, refill } from "../dom.js";
import { contestLink } from "../routes.js";
import { pictureOf } from "../scripts.js";
import { counted, dateAndTime, playerName, sentence, some, spelledOut } from "../wording.js";
import { bracketTab } from "./bracket.js";
import { crosstableTab } from "./crosstable.js";
import { entrantsTab } from "./entrants.js";
import { isOrganizer, post } from "./organizer.js";
import { pairingsTab } from "./pairings.js";
import { contestBadge, keepingScroll, tabs } from "./parts.js";
import { rosterDesk } from "./roster.js";
import { rulesTab } from "./rules.js";
import { standingsTab } from "./standings.js";

/** @import { Child } from "../dom.js" */
/** @import { Visit } from "../routes.js" */
/** @import { Contest, Pairing, Scene, Standings } from "./types.js" */

/** @type {Record<string, (scene: Scene) => Child[]>} */
const TABS = {
  standings: standingsTab,
  crosstable: crosstableTab,
  bracket: bracketTab,
  matches: pairingsTab,
  entrants: entrantsTab,
  rules: rulesTab,
};

/** @param {Contest} contest */
function tabsOf({ paired, format }) {
  const results = format === "knockout" ? ["bracket", "standings"] : ["standings", "crosstable"];
  return [...(paired > 0 ? [...results, "matches"] : []), "entrants", "rules"];
}

/**
 * @param {Visit} visit
 * @param {string} id
 */
export async function showContest({ root, query, signal }, id) {
  const path = `tournaments/${encodeURIComponent(id)}`;
  const game = await getGame((await get(path, signal)).game, signal);
  const [head, body] = [el("div", { class: "stack" }), el("div", { class: "stack" })];
  const desk = rosterDesk(path, refresh);
  desk.form.hidden = true;
  fill(root, el("div", { class: "stack contest" }, head, desk.tokens, desk.form, body));

  /** @type {Pairing[]} */
  const pairings = [];
  /** @type {Standings} */
  let table = { revision: -1, standings: [], bracket: null };
  let [pairedAt, drawn] = [0, ""];

  /** @param {string[]} route */
  async function order(...route) {
    await post([path, ...route.map(encodeURIComponent)].join("/"));
    await refresh();
  }

  async function refresh() {
    /** @type {Contest} */
    const contest = await get(path, signal);
    const offered = tabsOf(contest);
    const tab = offered.find((name) => name === query.get("tab")) ?? offered[0];
    if (table.revision < contest.revision) table = await get(`${path}/standings`, signal);
    if (pairedAt < contest.revision && ["crosstable", "bracket", "matches"].includes(tab)) {
      const changed = await get(`${path}/pairings?since=${pairedAt}`, signal);
      if (changed.revision > pairedAt) {
        for (const pairing of changed.pairings) pairings[pairing.number] = pairing;
        pairedAt = changed.revision;
      }
    }
    // A large crosstable is costly even to compare.
    const state = JSON.stringify([contest, table.revision, pairedAt, isOrganizer()]);
    if (state === drawn) return;
    drawn = state;
    document.title = `${contest.name} · Fogline`;
    const scene = { contest, game, table, pairings, query, order };
    const links = tabs(
      "This contest",
      offered.map((name) => [contestLink(id, { tab: name }), sentence(name), name === tab]),
    );
    refill(head, heading(scene, path), progress(scene), links);
    desk.form.hidden = !(isOrganizer() && contest.status === "scheduled" && tab === "entrants");
    keepingScroll(body, () => refill(body, TABS[tab](scene)));
  }

  await poll(signal, refresh);
}

/**
 * @param {Scene} scene
 * @param {string} path
 */
function heading(scene, path) {
  const { contest, game } = scene;
  const about = [game.title, spelledOut(contest.format), counted(contest.entered, "entrant")];
  const title = el("h1", {}, contest.name, " ", contestBadge(contest));
  const downloads = ["standings", "results"].map((table) =>
    el(
      "a",
      { class: "button", href: apiUrl(`${path}/export?table=${table}`).href, download: "" },
      icon("download"),
      `${sentence(table)} CSV`,
    ),
  );
  return el(
    "header",
    { class: "page-head" },
    el(
      "div",
      { class: "game-heading" },
      pictureOf(game),
      el("div", {}, title, el("p", {}, about.join(" · "))),
    ),
    el("div", { class: "row" }, contest.paired > 0 && downloads, isOrganizer() && controls(scene)),
  );
}

/** @param {Scene} scene */
function controls({ contest: { status, ended_at }, order }) {
  if (ended_at) return [];
  const next = status === "scheduled" ? "start" : status === "paused" ? "resume" : "pause";
  async function cancel() {
    const consequence = "It ends where it stands, and cannot be resumed.";
    if (await confirmed("End this contest?", consequence, "End it")) await order("cancel");
  }
  return [
    taskButton({ "data-key": "cancel" }, cancel, "End early"),
    taskButton({ class: "button primary", "data-key": "next" }, () => order(next), sentence(next)),
  ];
}

/** @param {Scene} scene */
function progress({ contest, table }) {
  const { status, decided, paired, playing, round, rounds, entrants, held } = contest;
  if (status === "scheduled") {
    const ready = entrants.filter(({ problem }) => !problem).length;
    return meter(
      ready,
      entrants.length,
      startText(contest),
      `${ready} of ${entrants.length} ready`,
    );
  }
  const count = `${decided} of ${counted(paired, "match", "matches")} decided`;
  if (contest.ended_at) {
    const first = table.standings
      .filter(({ rank }) => rank === 1)
      .map(({ name }) => playerName(name));
    const winners = `${some(first, 3)} ${first.length === 1 ? "won" : "tied for first"}`;
    const verdict = status === "finished" ? winners : "Ended early";
    return meter(decided, paired, verdict, `${count} · ${dateAndTime(contest.ended_at)}`);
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
  return meter(decided, paired, `Round ${round} of ${rounds}`, notes.filter(Boolean).join(" · "));
}

/** @param {Contest} contest */
function startText({ start }) {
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
    { class: "card contest-meter" },
    el("p", {}, el("b", {}, headline), el("span", { class: "muted" }, detail)),
    el("progress", { value, max: max || 1, "aria-label": "Progress" }),
  );

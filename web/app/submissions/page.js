// A bot's submissions, for its authors and the organizer.

import { get, getGames, poll, queryString } from "../api.js";
import { isOrganizer, read } from "../contests/tournament/organizer.js";
import { el, fill, placard, refill } from "../dom.js";
import { myName } from "../session.js";
import { signIn } from "../sign-in.js";
import { counted, playerAnchor } from "../wording.js";
import { gameCard, tournamentsCard } from "./contests.js";
import { environmentCard, usageCard } from "./environment.js";
import { uploadForm } from "./form.js";
import { submissionList } from "./list.js";
import { recentMatches } from "./matches.js";
import { Paging } from "./paging.js";

/** @import { PageContext } from "../routes.js" */
/** @import { BotContext, SubmissionPage, Uploads } from "./types.js" */

const PAGE_SIZE = 10;

/**
 * @param {PageContext} context
 * @param {string} asked
 */
export async function showSubmissions({ root, query, signal }, asked) {
  const { name: bot } = await get(`players/${encodeURIComponent(asked)}`, signal);
  document.title = `Submissions · ${bot} · Fogline`;
  if (!myName() && !isOrganizer()) {
    const about = el("p", {}, `Only the authors of ${bot} and the organizer see its submissions.`);
    const button = el("button", { class: "button primary", onclick: () => signIn() }, "Sign in");
    return fill(root, placard("Submissions", about, button));
  }
  const path = `bots/${encodeURIComponent(bot)}`;
  /** @type {BotContext} */
  const context = { bot, path, games: await getGames(signal), signal, refresh };
  const [form, list] = [uploadForm(context, query), submissionList(context)];
  const [matches, paging] = [recentMatches(context), new Paging("submissions", refresh)];
  const none = el("p", { class: "empty" }, "Nothing is handed in yet.");
  const tournaments = el("div", { class: "deadlines" });
  const [settings, environment] = [el("div", { class: "stack" }), el("div")];
  /** @type {Uploads | undefined} */
  let uploads;
  let [asks, described] = [0, ""];

  async function refresh() {
    const mine = ++asks;
    const { before } = paging;
    /** @type {SubmissionPage} */
    const page = await read(
      `${path}/submissions${queryString({ before, limit: PAGE_SIZE })}`,
      signal,
    );
    const queued = page.submissions.findLast(({ status }) => status === "queued");
    // It is long, and matters afresh only to one who waits.
    if (!uploads?.environment || queued)
      uploads = /** @type {Uploads} */ (await get("uploads", signal));
    const ahead = queued && (await read(`${path}/submissions/${queued.number}`, signal)).ahead;
    if (mine !== asks) return;
    form.update(page, uploads);
    list.update(page, waitingText(uploads, ahead), before === undefined);
    paging.update(page.next);
    none.hidden = page.submissions.length > 0;
    refill(tournaments, tournamentsCard(page.tournaments));
    refill(
      settings,
      page.games.map((each) => gameCard(context, each)),
      usageCard(uploads, page.usage),
    );
    const description = JSON.stringify([uploads.notes, uploads.environment]);
    if (description !== described) fill(environment, environmentCard(uploads));
    described = description;
  }

  const refreshAll = async () => void (await Promise.all([refresh(), matches.refresh()]));
  await refresh();
  const heading = el("h1", {}, "Submissions of ", playerAnchor(bot));
  const listHead = el("header", {}, el("h2", {}, "Submissions"));
  const listCard = el("div", { class: "card list" }, listHead, none, list.element, paging.element);
  fill(
    root,
    el(
      "div",
      { class: "submissions" },
      el("header", { class: "page-head" }, heading),
      tournaments,
      el("div", { class: "stack wide" }, form.element, listCard, matches.element),
      el("div", { class: "stack narrow" }, settings, environment),
    ),
  );
  await poll(signal, refreshAll);
}

/**
 * @param {Uploads} uploads
 * @param {number | null | undefined} ahead
 */
function waitingText({ connected }, ahead) {
  if (!connected)
    return "No runner is connected just now. It is stored, and is checked when one is.";
  return ahead
    ? `It waits for a runner, behind at least ${counted(ahead, "other")}.`
    : "It waits for a runner.";
}

// The machines that run uploaded bots, what they play now, and what waits for them.

import { poll } from "../api.js";
import { dataTable, keepingScroll, scrollCard } from "../contests/parts.js";
import { isOrganizer, post, read, request } from "../contests/tournament/organizer.js";
import { confirmed, dialog, field, taskButton, taskForm } from "../controls.js";
import { card, definitions, el, fill, placard, refill } from "../dom.js";
import { copyButtons, serverOption } from "../handouts.js";
import { matchLink } from "../routes.js";
import { environmentParts } from "../submissions/environment.js";
import { PURPOSES } from "../submissions/parts.js";
import { counted, some } from "../wording.js";
import { organizerPage } from "./frame.js";
import { policyCard } from "./upload-policy.js";

/** @import { PageContext } from "../routes.js" */
/** @import { Environment, Purpose } from "../submissions/types.js" */

/**
 * @typedef {{ name: string, instances: number, slots: number, busy: number, environment: Environment | null }} Runner
 * @typedef {{ match: string, purpose: Purpose, runner: string | null, bots: string[] }} HeldMatch
 * @typedef {{ runners: Runner[], matches: HeldMatch[], queue: Record<Purpose, number> }} Overview
 */

/** @param {PageContext} context */
export async function showRunners(context) {
  const { signal } = context;
  const live = el("div", { class: "stack" });

  async function refresh() {
    if (!isOrganizer()) return;
    /** @type {Overview} */
    const overview = await read("runners", signal);
    const work = el("div", { class: "columns" }, queueCard(overview), heldCard(overview.matches));
    const parts = [runnersCard(overview.runners, refresh), work];
    keepingScroll(live, () => refill(live, parts));
  }

  await organizerPage(context, "Runners", async () => {
    await refresh();
    return [live, addCard(refresh), policyCard(await read("uploads", signal))];
  });
  await poll(signal, refresh);
}

/**
 * @param {Runner[]} runners
 * @param {() => Promise<void>} refresh
 */
function runnersCard(runners, refresh) {
  if (runners.length === 0) {
    return placard("No runners yet", el("p", {}, "Uploads are off until the site has one."));
  }
  const rows = runners.map(({ name, instances, slots, busy, environment }) => {
    /** @type {(label: string, task: () => unknown) => HTMLElement} */
    const button = (label, task) =>
      taskButton({ "aria-label": `${label}: ${name}`, "data-key": label + name }, task, label);
    async function remove() {
      const loss =
        "Its token stops working. Its matches go to another runner, or are played again.";
      if (!(await confirmed(`Remove ${name}?`, loss, "Remove"))) return;
      await request("DELETE", `runners/${encodeURIComponent(name)}`);
      await refresh();
    }
    const [state, className] = instances ? ["Connected", "fine"] : ["Not connected", "aborted"];
    const title = el("b", {}, name, el("span", { class: `badge ${className}` }, state));
    const software = environment && button("Software", () => showSoftware(name));
    const load = `${counted(instances, "instance")} · ${busy} of ${counted(slots, "slot")} in use`;
    return el(
      "li",
      {},
      el("div", { class: "row" }, title, software, button("Remove", remove)),
      el("p", { class: "facts" }, instances > 0 && load),
    );
  });
  return el("ul", { class: "card records", "aria-label": "Runners" }, rows);
}

/** @param {string} name */
async function showSoftware(name) {
  /** @type {Overview} */
  const { runners } = await request("GET", "runners");
  const environment = runners.find((runner) => runner.name === name)?.environment;
  if (!environment) return;
  await dialog(`What ${name} has`, (done) => [
    el("div", { class: "stack software" }, environmentParts(environment)),
    el("div", { class: "row end" }, el("button", { class: "button", onclick: done }, "Close")),
  ]);
}

/** @param {Overview} overview */
const queueCard = ({ queue }) =>
  card(
    "Waiting for a slot, by urgency",
    definitions([
      ["Submissions to check", queue.check],
      ["Matches of tournaments", queue.tournament],
      ["Lobbies", queue.friendly],
      ["Bots between ladder matches", queue.ladder],
    ]),
  );

/** @param {HeldMatch[]} matches */
function heldCard(matches) {
  const rows = matches.map(({ match, purpose, runner, bots }) => [
    el("a", { href: matchLink(match), "data-key": match }, some(bots, 3) || match),
    PURPOSES[purpose],
    runner ?? el("span", { class: "badge aborted" }, "Waits for another runner"),
  ]);
  const table = dataTable([["Bots", "name"], ["For"], ["Runner"]], rows);
  // Its height is fixed, so that matches which come and go do not move the forms below.
  return card(
    `${counted(matches.length, "match", "matches")} on runners`,
    el("div", { class: "held-matches" }, scrollCard("Matches on runners", table)),
  );
}

/** @param {() => Promise<void>} refresh */
function addCard(refresh) {
  const name = el("input", { required: true, autocomplete: "off", autocapitalize: "off" });
  const issued = el("div", { class: "stack token", role: "status" });
  async function add() {
    const { name: added, token } = await post("runners", { name: name.value.trim() });
    const command = `FOGLINE_TOKEN=${token} fogline runner ${serverOption()}`;
    const once = el("b", {}, `Copy the token of ${added} now: it is shown only once. `);
    fill(
      issued,
      el("p", {}, once, "Run this on a Linux machine with Fogline and bubblewrap:"),
      el("pre", {}, command),
      copyButtons(command, token),
      el(
        "small",
        {},
        "It takes a slot for each core, unless you give --slots N. Several machines may share a token.",
      ),
    );
    name.value = "";
    await refresh();
  }
  const button = el("button", { class: "button primary" }, "Add runner");
  const form = taskForm(
    add,
    el("div", { class: "row inline" }, field("Runner's name", name), button),
  );
  return card("Add a runner", el("div", { class: "stack" }, form, issued));
}

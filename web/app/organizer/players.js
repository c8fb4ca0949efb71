// Every player, with what the organizer may do about each.

import { queryString } from "../api.js";
import { pager } from "../contests/parts.js";
import { request } from "../contests/tournament/organizer.js";
import { confirmed, dialog, field, taskButton, taskForm } from "../controls.js";
import { el, fill, placard } from "../dom.js";
import { detailsText, linkNote, tokenNote } from "../handouts.js";
import { deleteAsOrganizer, downloadAsOrganizer } from "../maintenance/personal-data.js";
import { auditLink, playersLink, remember, siteAddress } from "../routes.js";
import { playerAnchor, sentence } from "../wording.js";
import { abortAllOf } from "./abort.js";
import { organizerPage } from "./frame.js";

/** @import { Child } from "../dom.js" */
/** @import { Details, Member } from "../handouts.js" */
/** @import { PageContext } from "../routes.js" */

/**
 * @typedef {Details & { name: string, kind: string, owner: string | null, members: Member[],
 *   bots: string[], has_token: boolean, has_password: boolean, suspended: boolean }} Listed
 * @typedef {(method: string, parts: string[], body?: object) => Promise<any>} Send
 */

/** @type {[keyof Details, string][]} */
const DETAILS = [
  ["real_name", "Real name"],
  ["email", "E-mail address"],
  ["student_id", "Student id"],
];

/** @param {PageContext} context */
export async function showPlayers(context) {
  let [search, after] = [context.query.get("search") ?? "", context.query.get("after")];
  const list = el("div", { class: "stack" });
  /** @type {Map<string, Child>} By player, the token or link that was just made. */
  const notes = new Map();

  async function refresh() {
    /** @type {{ players: Listed[], next: string | null }} */
    const { players, next } = await request("GET", `players${queryString({ search, after })}`);
    /** @type {[string, string][]} */
    const links = after ? [[playersLink({ search }), "First"]] : [];
    if (next) links.push([playersLink({ search, after: next }), "Next"]);
    const rows = players.map((player) => row(player, notes, refresh));
    fill(
      list,
      rows.length > 0
        ? el("ul", { class: "card records", "aria-label": "Players" }, rows)
        : placard(search ? "Nobody is found" : "Nobody has registered yet"),
      pager(links),
    );
  }

  await organizerPage(context, "Players", async () => {
    const input = el("input", { type: "search", value: search, autocomplete: "off" });
    async function find() {
      [search, after] = [input.value.trim(), null];
      remember(playersLink({ search }));
      await refresh();
    }
    const label = "Name, e-mail address or student id";
    const button = el("button", { class: "button" }, "Search");
    await refresh();
    return [taskForm(find, el("div", { class: "row inline" }, field(label, input), button)), list];
  });
}

/** @type {Send} */
const send = (method, parts, body) =>
  request(
    method,
    parts.map(encodeURIComponent).join("/") + queryString({ site: siteAddress() }),
    body,
  );

/**
 * @param {Listed} player
 * @param {Map<string, Child>} notes
 * @param {() => Promise<void>} refresh
 */
function row(player, notes, refresh) {
  const { name, kind, owner, members, bots, suspended } = player;
  const isBot = kind === "bot";
  /**
   * @param {string} label
   * @param {() => Promise<unknown>} task
   */
  const button = (label, task, about = name) =>
    taskButton(
      { "data-key": `${label} ${about}`, "aria-label": `${label}: ${about}` },
      () => task().then(refresh),
      label,
    );

  async function renew() {
    const loss = "Its present token stops working, and the bot is disconnected.";
    if (player.has_token && !(await confirmed(`New token for ${name}?`, loss, "Replace"))) return;
    notes.set(name, tokenNote((await send("POST", ["bots", name, "token"])).token));
  }
  async function reset() {
    const loss = "They are signed out, and cannot sign in until they use the link that you get.";
    if (!(await confirmed(`Reset the password of ${name}?`, loss, "Reset"))) return;
    notes.set(name, linkNote(await send("POST", ["players", name, "password-link"])));
  }
  async function suspend() {
    const loss = isBot
      ? "It is disconnected, and its token is refused until you reinstate it."
      : "They cannot sign in until you reinstate them. Their bots play on.";
    if (!suspended && !(await confirmed(`Suspend ${name}?`, loss, "Suspend"))) return;
    await send("PATCH", ["players", name], { suspended: !suspended });
  }
  /** @param {Member} member */
  async function remove(member) {
    const loss = "They may still know the bot's token, so give it a new one if that matters.";
    if (!(await confirmed(`Remove ${member.real_name || member.name}?`, loss, "Remove"))) return;
    await send("DELETE", ["bots", name, "members", member.name]);
  }
  const add = () => addMember(name, (member) => member.link && notes.set(name, linkNote(member)));

  const lack = isBot
    ? !player.has_token && "No token"
    : kind === "account" && !player.has_password && "No password yet";
  /** @param {string} other */
  const anchor = (other) => el("a", { href: playersLink({ search: other }) }, other);
  return el(
    "li",
    { "aria-label": name },
    el(
      "div",
      { class: "row" },
      el(
        "b",
        {},
        playerAnchor(name),
        el("span", { class: "badge" }, sentence(kind)),
        (suspended || lack) &&
          el("span", { class: "badge aborted" }, suspended ? "Suspended" : lack),
      ),
      el("a", { href: auditLink({ player: name }), "aria-label": `History: ${name}` }, "History"),
    ),
    el(
      "p",
      { class: "facts" },
      detailsText(player) && el("span", {}, detailsText(player)),
      owner && el("span", {}, "Owner: ", anchor(owner)),
      bots.map((bot) => el("span", {}, "Bot: ", anchor(bot))),
    ),
    members.map((member) =>
      el(
        "div",
        { class: "row member" },
        el("span", {}, anchor(member.name), " ", detailsText(member)),
        button("Remove", () => remove(member), `${member.name} from ${name}`),
      ),
    ),
    el(
      "div",
      { class: "row" },
      isBot
        ? [button("New token", renew), button("Add member", add)]
        : button("Reset password", reset),
      button("Rename or edit", () => edit(player)),
      button("Abort matches", () => abortAllOf(name)),
      button(suspended ? "Reinstate" : "Suspend", suspend),
      button("Download data", () => downloadAsOrganizer(name)),
      button("Delete", () => deleteAsOrganizer(name)),
    ),
    notes.get(name),
  );
}

/** @param {Partial<Details>} known */
function detailFields(known) {
  const inputs = DETAILS.map(([key]) => el("input", { value: known[key], autocomplete: "off" }));
  return {
    fields: DETAILS.map(([, label], at) => field(label, inputs[at])),
    read: () => Object.fromEntries(DETAILS.map(([key], at) => [key, inputs[at].value])),
  };
}

/**
 * @param {string} heading
 * @param {string} verb
 * @param {() => Promise<unknown>} task
 * @param {Child[]} fields
 */
const formDialog = (heading, verb, task, ...fields) =>
  dialog(heading, (done, cancel) =>
    taskForm(
      () => task().then(done),
      ...fields,
      el("div", { class: "row end" }, cancel, el("button", { class: "button primary" }, verb)),
    ),
  );

/** @param {Listed} player */
function edit(player) {
  const name = el("input", { value: player.name, required: true, autocomplete: "off" });
  const { fields, read } = detailFields(player);
  return formDialog(
    `Edit ${player.name}`,
    "Save",
    () => send("PATCH", ["players", player.name], { name: name.value, ...read() }),
    field("Public name", name, "Results and ratings follow it. Only you see the rest."),
    ...fields,
  );
}

/**
 * @param {string} bot
 * @param {(member: Member) => unknown} onListed
 */
function addMember(bot, onListed) {
  const account = el("input", { autocomplete: "off" });
  const { fields, read } = detailFields({});
  async function add() {
    const name = account.value.trim();
    if (Boolean(name) === Object.values(read()).some(Boolean)) {
      throw new Error("Give either an account or private details.");
    }
    if (name) await send("PUT", ["bots", bot, "members", name]);
    else onListed(await send("POST", ["bots", bot, "members"], read()));
  }
  const hint = "Of someone who is registered. For anyone else, fill in the rest.";
  return formDialog(
    `Add a member to ${bot}`,
    "Add",
    add,
    field("Account", account, hint),
    ...fields,
  );
}

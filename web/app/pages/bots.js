// The bots that a person owns or is a member of.

import { call, get } from "../api.js";
import { confirmed, dialog, field, taskButton, taskForm } from "../controls.js";
import { card, el, fill } from "../dom.js";
import { tokenNote } from "../handouts.js";
import { aside } from "../manual/links.js";
import { MANUAL, submissionsLink } from "../routes.js";
import { myName } from "../session.js";
import { playerAnchor } from "../wording.js";

/**
 * @typedef {{ name: string, has_token: boolean, owner: string | null, members: string[],
 *   invited: string[], enrolled: boolean }} OwnBot
 */

/** @param {AbortSignal} signal */
export async function botsCard(signal) {
  const list = el("ul", { class: "bots" });
  /** @type {{ name: string, token: string } | null} The one token that is on screen. */
  let issued = null;

  /** @param {typeof issued} latest */
  async function refresh(latest) {
    issued = latest;
    /** @type {[OwnBot[], string[]]} */
    const [bots, invitations] = await Promise.all([
      get("bots", signal),
      get("invitations", signal),
    ]);
    fill(list, invitations.map(invitationRow), bots.map(botRow));
  }

  /**
   * @param {string} method
   * @param {string} path
   */
  async function change(method, path) {
    await call(method, path, undefined, signal);
    await refresh(issued);
  }

  /** @param {string} bot */
  function invitationRow(bot) {
    const path = memberPath(bot, myName());
    return el(
      "li",
      { class: "row" },
      el("b", {}, "You are invited to ", playerAnchor(bot)),
      taskButton({}, () => change("DELETE", path), "Decline"),
      taskButton({ class: "button primary" }, () => change("PUT", path), "Accept"),
    );
  }

  /** @param {OwnBot} bot */
  function botRow(bot) {
    const { name, has_token } = bot;
    const path = `bots/${encodeURIComponent(name)}/token`;
    const loss = "Its present token stops working for all who have it, and it is disconnected.";
    async function renew() {
      if (has_token && !(await confirmed(`New token for ${name}?`, loss, "Replace"))) return;
      await refresh(await call("POST", path, undefined, signal));
    }
    async function revoke() {
      if (!(await confirmed(`Revoke the token of ${name}?`, loss, "Revoke"))) return;
      await call("DELETE", path, undefined, signal);
      await refresh(issued?.name === name ? null : issued);
    }
    const actions = [
      el(
        "a",
        { class: "button", href: submissionsLink(name), "aria-label": `Submissions: ${name}` },
        "Submissions",
      ),
      taskButton({ "data-key": `renew ${name}` }, renew, "New token"),
      has_token && taskButton({}, revoke, "Revoke"),
      bot.owner === myName() && taskButton({}, () => invite(name, change), "Invite"),
    ];
    const state = !has_token && el("span", { class: "badge" }, "No token");
    return el(
      "li",
      { class: "stack" },
      el(
        "div",
        { class: "row" },
        el("b", {}, playerAnchor(name), " ", state),
        el("div", { class: "row" }, actions),
      ),
      teamRows(bot, change),
      issued?.name === name && tokenNote(issued.token),
    );
  }

  const name = el("input", { required: true, autocomplete: "off", autocapitalize: "off" });
  async function create() {
    await refresh(await call("POST", "bots", { name: name.value.trim() }, signal));
    name.value = "";
  }
  const submit = el("button", { class: "button primary" }, "Create bot");
  const form = taskForm(
    create,
    el("div", { class: "row inline" }, field("Bot's name", name), submit),
  );
  const about = [
    "A bot is a program that plays under its own name. You can seat yours in any lobby. ",
    aside(MANUAL, "The manual"),
    " has the command to install, and an example for each game.",
  ];
  await refresh(null);
  return card(
    "Your bots",
    el("div", { class: "stack" }, el("p", { class: "muted" }, about), list, form),
  );
}

/**
 * @param {string} bot
 * @param {string | null} person
 */
const memberPath = (bot, person) =>
  `bots/${encodeURIComponent(bot)}/members/${encodeURIComponent(person ?? "")}`;

/**
 * @param {string} bot
 * @param {(method: string, path: string) => Promise<void>} change
 */
function invite(bot, change) {
  const name = el("input", { required: true, autocomplete: "off", autocapitalize: "off" });
  const hint = "They accept on their account's page, and can then act for the bot as you do.";
  return dialog(`Invite someone to ${bot}`, (done, cancel) =>
    taskForm(
      () => change("PUT", memberPath(bot, name.value.trim())).then(done),
      field("Their name", name, hint),
      el("div", { class: "row end" }, cancel, el("button", { class: "button primary" }, "Invite")),
    ),
  );
}

/**
 * @param {OwnBot} bot
 * @param {(method: string, path: string) => Promise<void>} change
 */
function teamRows({ name, owner, members, invited, enrolled }, change) {
  const people = [...(owner && owner !== myName() ? [owner] : []), ...members, ...invited];
  return people.map((person) => {
    const isMe = person === myName();
    const role = person === owner ? "Owner" : invited.includes(person) ? "Invited" : "Member";
    const verb = isMe ? "Leave" : "Remove";
    async function remove() {
      const question = isMe ? `Leave ${name}?` : `Remove ${person}?`;
      const loss = "The bot's token works until it is replaced.";
      if (await confirmed(question, loss, verb)) await change("DELETE", memberPath(name, person));
    }
    return el(
      "div",
      { class: "row member" },
      el("span", {}, `${role}: `, playerAnchor(person)),
      (owner === myName() || (isMe && !enrolled)) &&
        taskButton({ "aria-label": `${verb}: ${isMe ? name : person}` }, remove, verb),
    );
  });
}

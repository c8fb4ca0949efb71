import { call, get } from "../api.js";
import { confirmed, copyButton, field, taskButton, taskForm, toast } from "../controls.js";
import { card, el, fill, placard } from "../dom.js";
import { passwordInput, signIn } from "../sign-in.js";
import { HOME, playerLink } from "../routes.js";
import { changeSession, session } from "../session.js";
import { playerAnchor, sentence } from "../wording.js";

/** @import { PageContext } from "../routes.js" */

/** @param {PageContext} context */
export async function showAccount({ root, signal }) {
  document.title = "Account · Fogline";
  if (!session.player) {
    const about = el("p", {}, "Take a name to make bots. You need no password to begin with.");
    const button = el("button", { class: "button primary", onclick: () => signIn(true) }, "Begin");
    return fill(root, placard("Your account", about, button));
  }
  const { name } = session.player;
  const heading = el("header", { class: "page-head" });
  const password = el("div");

  function describe() {
    const guest = session.player?.kind === "guest";
    const badge = el("span", { class: "badge" }, sentence(session.player?.kind ?? ""));
    const matches = el("a", { class: "button", href: playerLink(name) }, "Your matches");
    const leave = taskButton({}, () => signOut(guest), "Sign out");
    fill(heading, el("h1", {}, name, " ", badge), el("div", { class: "row" }, matches, leave));
    fill(password, passwordCard(name, guest, describe));
  }

  describe();
  const bots = await botsCard(signal);
  fill(root, el("div", { class: "stack slim" }, heading, bots, password));
}

/** @param {boolean} guest */
async function signOut(guest) {
  const loss = "Without a password you cannot come back to this name or its bots.";
  if (guest && !(await confirmed("Sign out for good?", loss, "Sign out"))) return;
  await changeSession("DELETE", "session");
  location.assign(HOME);
}

/**
 * @param {string} name
 * @param {boolean} guest
 * @param {() => void} onSaved
 */
function passwordCard(name, guest, onSaved) {
  const [current, fresh] = [passwordInput("current-password"), passwordInput("new-password")];
  async function save() {
    const body = { password: fresh.value, current: guest ? null : current.value };
    await changeSession("PUT", "me/password", body);
    toast(guest ? "This name is now yours to keep." : "Your password is changed.");
    onSaved();
  }
  const why = "A guest lives in this browser alone. With a password you can sign in anywhere.";
  return card(
    guest ? "Keep this name" : "Change your password",
    taskForm(
      save,
      guest && el("p", { class: "muted" }, why),
      // A password manager saves the name from this.
      el("input", { hidden: true, autocomplete: "username", value: name }),
      el(
        "div",
        { class: "fields" },
        !guest && field("Current password", current),
        field("New password", fresh),
      ),
      el("div", {}, el("button", { class: "button" }, "Save password")),
    ),
  );
}

/** @param {AbortSignal} signal */
async function botsCard(signal) {
  const list = el("ul", { class: "bots" });
  /** @type {{ name: string, token: string } | null} The one token that is on screen. */
  let issued = null;

  /** @param {typeof issued} latest */
  async function refresh(latest) {
    issued = latest;
    /** @type {{ name: string, has_token: boolean }[]} */
    const bots = await get("bots", signal);
    fill(list, bots.map(botRow));
  }

  /** @param {{ name: string, has_token: boolean }} bot */
  function botRow({ name, has_token }) {
    const path = `bots/${encodeURIComponent(name)}/token`;
    const loss = "Its present token stops working, and the bot is disconnected.";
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
      taskButton({ "data-key": `renew ${name}` }, renew, "New token"),
      has_token && taskButton({}, revoke, "Revoke"),
    ];
    const state = !has_token && el("span", { class: "badge" }, "No token");
    return el(
      "li",
      { class: "stack" },
      el("div", { class: "row" }, el("b", {}, playerAnchor(name), " ", state), actions),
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
  const about =
    "A bot is a program that plays under its own name. You can seat yours in any lobby.";
  await refresh(null);
  return card(
    "Your bots",
    el("div", { class: "stack" }, el("p", { class: "muted" }, about), list, form),
  );
}

/** @param {string} token */
function tokenNote(token) {
  const server = new URL(".", document.baseURI).href.replace(/\/$/, "");
  const quoted = `'${server.replaceAll("'", "%27")}'`;
  const command = `FOGLINE_TOKEN=${token} fogline bot my_bot.py --server ${quoted}`;
  return el(
    "div",
    { class: "stack token", role: "status" },
    el(
      "p",
      {},
      el("b", {}, "Copy the token now: it is shown only once. "),
      "This connects the bot:",
    ),
    el("pre", {}, command),
    el(
      "div",
      { class: "row" },
      copyButton("Copy command", () => command),
      copyButton("Copy token", () => token),
    ),
    el("small", {}, "In place of my_bot.py, name your own file, or house:random to try it out."),
  );
}

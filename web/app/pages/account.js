import { confirmed, field, taskButton, taskForm, toast } from "../controls.js";
import { card, el, fill, placard } from "../dom.js";
import { ownDataCard } from "../maintenance/personal-data.js";
import { passwordInput, signIn } from "../sign-in.js";
import { HOME, MANUAL, playerLink } from "../routes.js";
import { changeSession, session } from "../session.js";
import { setupsCard } from "../setups/page.js";
import { sentence } from "../wording.js";
import { botsCard } from "./bots.js";

/** @import { PageContext } from "../routes.js" */

/** @param {PageContext} context */
export async function showAccount({ root, signal }) {
  document.title = "Account · Fogline";
  if (!session.player) {
    const about = el("p", {}, "Take a name to make bots. You need no password to begin with.");
    const button = el("button", { class: "button primary", onclick: () => signIn(true) }, "Begin");
    const manual = el("a", { href: MANUAL }, "How to get a bot playing");
    return fill(root, placard("Your account", about, button, manual));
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
  const cards = await Promise.all([botsCard(signal), setupsCard(signal)]);
  fill(root, el("div", { class: "stack slim" }, heading, cards, password, ownDataCard(name)));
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

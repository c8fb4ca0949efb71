import { Refusal, call } from "../api.js";
import { field, taskForm } from "../controls.js";
import { card, el, fill, placard } from "../dom.js";
import { ACCOUNT } from "../routes.js";
import { changeSession } from "../session.js";
import { passwordInput } from "../sign-in.js";
import { sentence } from "../wording.js";

/** @import { PageContext } from "../routes.js" */

/**
 * @param {PageContext} context
 * @param {string} secret
 */
export async function showPasswordLink({ root, signal }, secret) {
  document.title = "Set your password · Fogline";
  /** @type {{ name: string, bots: string[], may_choose_name: boolean }} */
  let holder;
  try {
    holder = await call("POST", "password-links/check", { secret }, signal);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const why = el("p", { role: "alert" }, `${sentence(error.message)}.`);
    const hint = el("p", {}, "If you have set your password, sign in with it.");
    return fill(root, placard("This link does not work", why, hint));
  }
  const name = el("input", {
    value: holder.name,
    required: true,
    readonly: !holder.may_choose_name,
    autocomplete: "username",
    autocapitalize: "off",
  });
  const password = passwordInput("new-password");
  async function save() {
    const body = { secret, password: password.value, name: name.value.trim() };
    await changeSession("POST", "password-links/use", body, true);
    location.replace(ACCOUNT);
  }
  const choice = "Everyone can see it. Keep it or choose another.";
  const form = taskForm(
    save,
    holder.bots.length > 0 &&
      el("p", {}, "You are in the team of ", el("b", {}, holder.bots.join(" and "))),
    el(
      "div",
      { class: "fields" },
      field("Public name", name, holder.may_choose_name ? choice : undefined),
      field("New password", password, "At least 8 characters."),
    ),
    el("div", {}, el("button", { class: "button primary" }, "Save and sign in")),
  );
  const head = el("header", { class: "page-head" }, el("h1", {}, "Set your password"));
  fill(root, el("div", { class: "stack slim" }, head, card("Your account", form)));
}

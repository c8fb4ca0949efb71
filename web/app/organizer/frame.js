// What the organizer's pages share: signing in, and the tabs between them.

import { tabs } from "../contests/parts.js";
import { isOrganizer, signInForm, signOut } from "../contests/tournament/organizer.js";
import { card, el, fill } from "../dom.js";
import { ORGANIZER, RUNNERS, STORAGE, auditLink, playersLink } from "../routes.js";

/** @import { Child } from "../dom.js" */
/** @import { PageContext } from "../routes.js" */

/** @type {[link: string, title: string][]} */
const PAGES = [
  [ORGANIZER, "New tournament"],
  [playersLink(), "Players"],
  [RUNNERS, "Runners"],
  [STORAGE, "Storage"],
  [auditLink(), "Audit trail"],
];

/**
 * @param {PageContext} context
 * @param {string} title
 * @param {() => Promise<Child[]>} content Called once the organizer is signed in.
 */
export async function organizerPage(context, title, content) {
  document.title = `${title} · Organizer · Fogline`;
  const again = () => organizerPage(context, title, content);
  const leave = el(
    "button",
    { class: "button", onclick: () => (signOut(), again()) },
    "Forget the token",
  );
  const links = tabs(
    "Organizer",
    PAGES.map(([link, text]) => [link, text, text === title]),
  );
  const body = isOrganizer() ? await content() : [card("Sign in", signInForm(again))];
  context.signal.throwIfAborted();
  const heading = el("h1", {}, "Organizer");
  const head = el("header", { class: "page-head" }, heading, isOrganizer() && leave);
  fill(context.root, el("div", { class: "stack slim" }, head, links, body));
}

// The bar above every page: navigation, the way back to one's match, the theme, and who one is.

import { el, fill, icon, refill } from "./dom.js";
import { signIn } from "./sign-in.js";
import { ACCOUNT, HOME, matchLink } from "./routes.js";
import { loadSession, myName, sessionEvents } from "./session.js";
import { listen } from "./socket.js";

/** @import { Message } from "./socket.js" */

const THEME_KEY = "fogline.theme";

/**
 * @param {[link: string, text: string][]} navigation
 */
export function siteHeader(navigation) {
  const links = el("nav", { "aria-label": "Site" });
  const ongoing = el("div", { class: "ongoing", "aria-live": "polite" });
  const person = el("div", { class: "person" });
  document.querySelector(".site-header")?.append(links, ongoing, themeButton(), person);

  /** @type {Map<string, boolean>} The person's live matches, and whether it is their turn. */
  const matches = new Map();
  let listening = false;

  /** @param {Message} message */
  function receive({ type, match, seat, player }) {
    if (type === "welcome") matches.clear();
    if (type === "welcome" && player !== myName()) loadSession();
    if (type === "start" && seat !== null) matches.set(match, false);
    if (type === "end") matches.delete(match);
    if (["turn", "view"].includes(type) && matches.has(match)) matches.set(match, type === "turn");
    drawOngoing();
  }

  function drawOngoing() {
    const elsewhere = [...matches].filter(([id]) => !location.hash.startsWith(matchLink(id)));
    const [id, waits] = elsewhere.find(([, turn]) => turn) ?? elsewhere[0] ?? [];
    const text = waits ? "Your turn" : "Your match";
    refill(ongoing, id && el("a", { href: matchLink(id) }, icon("play"), text));
  }

  function draw() {
    const here = location.hash.split("?")[0] || HOME;
    refill(
      links,
      navigation.map(([href, text]) =>
        el("a", { href, "aria-current": href === here ? "page" : undefined }, text),
      ),
    );
    const name = myName();
    fill(
      person,
      name === null
        ? el("button", { class: "button", onclick: () => signIn() }, "Sign in")
        : el("a", { class: "button", href: ACCOUNT, title: "Your account" }, el("span", {}, name)),
    );
    if (name === null) matches.clear();
    else if (!listening) {
      listening = true;
      listen(new AbortController().signal, receive);
    }
    drawOngoing();
  }

  addEventListener("hashchange", draw);
  sessionEvents.addEventListener("change", draw);
}

/** Follows the system until it is pressed, and again once it is pressed back. */
export function themeButton() {
  const { dataset } = document.documentElement;
  const system = () => (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  dataset.theme = localStorage.getItem(THEME_KEY) ?? "";
  function toggle() {
    const next = (dataset.theme || system()) === "dark" ? "light" : "dark";
    dataset.theme = next === system() ? "" : next;
    localStorage.setItem(THEME_KEY, dataset.theme);
  }
  const label = "Switch between light and dark";
  return el(
    "button",
    { class: "theme", "aria-label": label, title: label, onclick: toggle },
    icon("theme"),
  );
}

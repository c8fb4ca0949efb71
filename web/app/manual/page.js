// A page of the manual. The server makes it from docs/, which holds no user's text.

import { get, queryString } from "../api.js";
import { copyButton } from "../controls.js";
import { el, fill, fold } from "../dom.js";
import { MANUAL, manualLink, siteAddress } from "../routes.js";

/** @import { PageContext } from "../routes.js" */

/** In the manual's commands, this stands for the site that they are read on. */
const ANY_SITE = "https://fogline.example";
const WIDE = "(width >= 900px)";

/**
 * @param {PageContext} context
 * @param {string} [page]
 */
export async function showManual({ root, query, signal }, page = "start") {
  const { title, html } = await get(`manual${queryString({ page })}`, signal);
  document.title = `${title} · Manual · Fogline`;
  const parsed = new DOMParser().parseFromString(html, "text/html");
  const article = el("article", { class: "card" }, [...parsed.body.childNodes]);
  for (const table of article.querySelectorAll("table")) {
    const scroller = el("div", { class: "scroll-card", tabindex: 0 });
    table.replaceWith(scroller);
    scroller.append(table);
  }
  for (const block of article.querySelectorAll("pre")) {
    const code = block.textContent.replaceAll(ANY_SITE, siteAddress());
    const isInput = block.querySelector(".language-sh, .language-python");
    const copy = isInput && copyButton("Copy", () => code);
    const kind = block.querySelector(".language-sh") ? "commands" : undefined;
    const shown = el("pre", { class: kind, tabindex: 0 }, code);
    block.replaceWith(el("div", { class: "code" }, shown, copy));
  }
  const headings = [...article.querySelectorAll("h2")].map(({ id, textContent }) =>
    el("li", {}, el("a", { href: manualLink(page, id) }, textContent)),
  );
  const contents = el(
    "nav",
    { class: "stack", "aria-label": "Manual" },
    el("ul", {}, headings),
    el(
      "ul",
      {},
      el("li", {}, el("a", { href: MANUAL }, "Start here")),
      el("li", {}, el("a", { href: manualLink("about", "the-manual") }, "All pages")),
    ),
  );
  fill(root, el("div", { class: "manual" }, fold("Contents", contents, matchMedia(WIDE).matches), article));
  article.querySelector(`[id="${CSS.escape(query.get("at") ?? "")}"]`)?.scrollIntoView();
}

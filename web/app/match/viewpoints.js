import { el, fill, seatMark } from "../dom.js";
import { viewerName } from "../wording.js";
import { whenItOpens } from "./details.js";

/** @import { Match, Viewer } from "../types.js" */

const MAX_BUTTONS = 6;

/**
 * All of a match's viewpoints, open or not, in the order in which they are offered.
 * @param {Match} match
 * @returns {Viewer[]}
 */
export const allViewpoints = (match) => ["full", ...match.players.keys(), "public"];

/**
 * The choice of viewpoint: buttons, or a menu at a large table.
 * @param {Match} match
 * @param {(viewer: Viewer) => void} choose
 */
export function viewpointChooser(match, choose) {
  const viewers = allViewpoints(match);
  const menu =
    viewers.length > MAX_BUTTONS ? el("select", { "aria-label": "Viewpoint" }) : undefined;
  const element = menu
    ? el("div")
    : el("div", { class: "segments", role: "group", "aria-label": "Viewpoint" });
  const choices = viewers.map((viewer) =>
    menu
      ? el("option", {}, viewerName(match, viewer))
      : el(
          "button",
          { onclick: () => choose(viewer) },
          typeof viewer === "number" && seatMark(viewer),
          viewerName(match, viewer),
        ),
  );
  fill(menu ?? element, choices);
  if (menu) {
    menu.onchange = () => choose(viewers[menu.selectedIndex]);
    fill(element, menu);
  }

  /**
   * @param {Viewer[]} open
   * @param {Viewer} chosen
   */
  function update(open, chosen) {
    choices.forEach((choice, index) => {
      choice.disabled = !open.includes(viewers[index]);
      choice.title = choice.disabled ? `Opens ${whenItOpens(match)}` : "";
      if (choice instanceof HTMLOptionElement) choice.selected = viewers[index] === chosen;
      else choice.ariaPressed = String(viewers[index] === chosen);
    });
  }

  return { element, update };
}

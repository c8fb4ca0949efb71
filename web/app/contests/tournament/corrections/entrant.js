// The organizer's remedies for one entrant.

import { field, taskButton } from "../../../controls.js";
import { el } from "../../../dom.js";
import { playerName } from "../../../wording.js";
import { post, request, tournamentPath } from "../organizer.js";
import { askThen, rule } from "./dialogs.js";

/** @import { Entrant, TabContext } from "../../types.js" */

/**
 * @param {TabContext} context
 * @param {Entrant} entrant
 */
export function entrantRemedies({ tournament, refresh }, entrant) {
  const { name, takes_part, joining, disqualified, withdrawn } = entrant;
  const path = tournamentPath(tournament.id, "entrants", name);
  const [early, shown] = [tournament.status === "scheduled", playerName(name)];
  /**
   * @param {string} label
   * @param {() => Promise<unknown>} step
   */
  const button = (label, step) =>
    taskButton(
      { "data-key": label + name, "aria-label": `${label}: ${name}` },
      () => step().then(refresh),
      label,
    );
  const stays = el("p", {}, "It leaves the list. Its player, if it has one, stays registered.");
  const mayJoin = !early && !takes_part && !joining && !disqualified && !tournament.entries_closed;
  return [
    mayJoin && button("Admit", () => post(`${path}/admit`)),
    (disqualified || (withdrawn && !tournament.ended_at)) &&
      button("Reinstate", () => post(`${path}/reinstate`)),
    button("Edit", () => edit(path, entrant, early)),
    early &&
      button("Remove", () =>
        askThen(`Remove ${shown}?`, "Remove", [stays], () => request("DELETE", path)),
      ),
    takes_part &&
      !disqualified &&
      button("Disqualify", () => rule(`${path}/disqualify`, `Disqualify ${shown}?`, "Disqualify")),
  ];
}

/**
 * @param {string} path
 * @param {Entrant} entrant
 * @param {boolean} early
 */
function edit(path, entrant, early) {
  const name = el("input", { required: true, value: playerName(entrant.name) });
  const baseline = el("input", { type: "checkbox", checked: entrant.baseline });
  const everywhere = entrant.kind === "house" ? "" : "This renames the player everywhere.";
  const content = [
    field("Name", name, everywhere),
    early && field("Baseline", baseline, "Everyone plays it, and it takes no rank."),
  ];
  return askThen(`Edit ${playerName(entrant.name)}`, "Save", content, () =>
    request("PATCH", path, {
      name: name.value === playerName(entrant.name) ? undefined : name.value,
      baseline: baseline.checked,
    }),
  );
}

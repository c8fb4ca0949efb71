// The buttons by which a person commands the fleet.

import { menu } from "../../app/controls.js";
import { el, fill, icon, setText } from "../../app/dom.js";
import { MAX_ENERGY, SLOTS } from "./world.js";

/** @import { Order, Plan, StandingOrders } from "./orders.js" */

/** @typedef {"sap" | "rally" | "box" | null} Aim What the next press on the board is for. */

/**
 * @typedef {object} Commands
 * @property {() => void} run
 * @property {() => void} step
 * @property {(stepsPerSecond: number) => void} pace
 * @property {(id: number, adding: boolean) => void} choose
 * @property {() => void} chooseAll
 * @property {() => void} chooseNone
 * @property {(kind: "explore" | "collect" | "hold") => void} order
 * @property {(aim: Aim) => void} aim
 * @property {(kind: "explore" | "collect" | "hold") => void} orderNewUnits
 * @property {(on: boolean) => void} fireAtWill
 */

export const DEFAULT_PACE = 3;

const PACES = [1, DEFAULT_PACE, 6, 20];
/** @type {Record<Order["kind"], string>} */
const TASKS = { explore: "Explore", collect: "Collect", hold: "Hold", go: "Go", sap: "Sap" };

/** @param {Commands} commands */
export function fleetControls(commands) {
  /**
   * @param {string} label
   * @param {string} title
   * @param {() => void} onclick
   */
  const button = (label, title, onclick) =>
    el("button", { class: "button", title, onclick }, label);

  const run = el("button", { class: "button primary", title: "Space", onclick: commands.run });
  const step = button("Step", "One step (N)", commands.step);
  const pace = menu(
    PACES.map((it) => [String(it), `${it} / s`]),
    String(DEFAULT_PACE),
    { "aria-label": "Steps a second" },
  );
  pace.onchange = () => commands.pace(Number(pace.value));

  const chips = Array.from({ length: SLOTS }, (_, id) =>
    el("button", {
      onclick: (event) => commands.choose(id, event.shiftKey || event.pointerType === "touch"),
    }),
  );
  const sap = button("Sap", "Then click a tile (S)", () => commands.aim("sap"));
  const orders = [
    button("Explore", "Scout what has gone unseen (E)", () => commands.order("explore")),
    button("Collect", "Find point tiles and stand on them (C)", () => commands.order("collect")),
    sap,
    button("Hold", "Stay put (H)", () => commands.order("hold")),
  ];
  const box = button("Box", "Then drag around units", () => commands.aim("box"));
  const selection = [
    button("Select all", "A", commands.chooseAll),
    button("None", "Esc", commands.chooseNone),
    box,
  ];

  const newUnits = menu([
    ["explore", TASKS.explore],
    ["collect", TASKS.collect],
    ["hold", TASKS.hold],
    ["go", "Go to a tile…"],
  ]);
  newUnits.onchange = () => {
    const kind = /** @type {"explore" | "collect" | "hold" | "go"} */ (newUnits.value);
    if (kind === "go") commands.aim("rally");
    else commands.orderNewUnits(kind);
  };
  const fire = el("input", { type: "checkbox" });
  fire.onchange = () => commands.fireAtWill(fire.checked);

  const element = el(
    "section",
    { class: "card fleet-controls", "aria-label": "Fleet" },
    el("div", { class: "time" }, run, step, pace),
    el("header", {}, el("h2", {}, "Units"), selection),
    el("div", { class: "roster" }, chips),
    el("div", { class: "orders" }, orders),
    el("label", {}, "New units", newUnits),
    el("label", { title: "Units that stand still sap enemies in range" }, "Fire at will", fire),
  );

  /** @param {{ plans: Plan[], chosen: Set<number>, standing: StandingOrders, running: boolean, aim: Aim }} state */
  function update({ plans, chosen, standing, running, aim }) {
    const label = running ? "Pause" : "Run";
    if (run.textContent !== label) fill(run, icon(running ? "pause" : "play"), label);
    chips.forEach((chip, id) => {
      const plan = plans.find(({ unit }) => unit.id === id);
      const arrived = plan?.order.kind === "go" && plan.route.length === 1;
      const task = plan ? TASKS[arrived ? "hold" : plan.order.kind] : "";
      setText(chip, task);
      chip.disabled = !plan;
      chip.ariaPressed = String(chosen.has(id));
      chip.title = chip.ariaLabel = plan
        ? `Unit ${id}: ${task}, ${plan.unit.energy} energy`
        : `Unit ${id}: none`;
      chip.dataset.id = String(id);
      chip.style.setProperty("--charge", `${(100 * (plan?.unit.energy ?? 0)) / MAX_ENERGY}%`);
    });
    for (const order of orders) order.ariaDisabled = String(chosen.size === 0);
    sap.ariaPressed = String(aim === "sap");
    box.ariaPressed = String(aim === "box");
    const kind = aim === "rally" ? "go" : standing.forNewUnits.kind;
    if (newUnits.value !== kind) newUnits.value = kind;
    fire.checked = standing.fireAtWill;
  }

  return { element, update };
}

import { classes, el, fill, fold, keyList, onKeys, setText } from "../app/dom.js";
import { orderBar, promptFor, readoutFor } from "./hexwar/bar.js";
import { holdMs } from "./hexwar/events.js";
import { same } from "./hexwar/hexes.js";
import { logLines } from "./hexwar/log.js";
import { battleMap } from "./hexwar/map.js";
import { Orders } from "./hexwar/orders.js";
import { forces, legend, terrainTable, unitCard } from "./hexwar/panels.js";
import { places } from "./hexwar/places.js";
import { hasAllies, unitAt } from "./hexwar/world.js";

/** @import { GameScript, Scene, Table } from "../app/types.js" */
/** @import { Hex } from "./hexwar/hexes.js" */
/** @import { Choice, Config, Unit, View } from "./hexwar/world.js" */

/** @type {GameScript<View>} */
export default {
  rules: [
    "Destroy every enemy unit before the turn limit, or it is a draw.",
    "Each unit acts once a turn: it moves or fires, never both.",
    "A hit takes the weapon's damage, less the target's defense. There are no dice.",
    "You see only what your side's units see. Stealth lets an enemy come closer unseen.",
    "Moving into a hidden enemy stops you one hex short.",
    "End the turn beside a supplier, such as a truck, to refill. There you may switch weapons.",
    "Carriers move other units, which can act once released. All aboard die with their carrier.",
  ],
  holdMs,
  places,
  caption: (view) => (view.done_reason ? "Over" : `Turn ${view.turn + 1}`),
  scores: (view) => (Array.isArray(view.accum_reward) ? view.accum_reward : null),
  scoreName: "Damage dealt",
  toAct: (view) => (view.to_act === null ? [] : [view.to_act]),
  mount,
};

/** @type {Parameters<typeof keyList>[0]} */
const KEYS = [
  ["Next unit", "N"],
  ["Deselect", "Esc"],
  ["End turn", "E"],
  ["Zoom", "+", "−"],
];

/** @param {Table} table */
function mount(table) {
  const { root, side, names, signal } = table;
  const config = /** @type {Config} */ (table.match.config);
  /** @type {Scene<View> | undefined} */
  let scene;
  /** @type {Hex | null} The hex under the mouse, or the one last tapped. */
  let pointed = null;

  const orders = new Orders(table, showOrders);
  const map = battleMap(config, { point, pick }, signal);
  const counter = el("p", { class: "turn-count" });
  const readout = el("p", { class: "readout" });
  const secret = el(
    "p",
    { class: "secret" },
    "Units are hidden from spectators until the match is over.",
  );
  const bar = el("div", { class: "bar", role: "group", "aria-label": "Orders" });
  const teams = el("section", { class: "card forces" });
  const unit = el("section", { class: "card unit" });
  const log = el("ol", { class: "log", tabindex: 0, "aria-label": "Events" });
  const keys = fold("Keys", keyList(KEYS));
  const terrains = new Set([...map.tiles.values()].map((tile) => tile.terrain));
  const game = classes("hexwar", hasAllies(config) && "allied");
  const strip = el("div", { class: "strip" }, counter, readout, map.buttons);
  map.element.append(secret);
  root.append(el("div", { class: `${game} card` }, strip, map.element, bar));
  side.append(
    el(
      "div",
      { class: `${game} slot` },
      teams,
      unit,
      fold("Events", log, true),
      fold("Terrain", terrainTable(terrains, config)),
      keys,
    ),
  );
  keys.classList.add("keys");
  onKeys(signal, () => scene?.playing ?? false, {
    n: next,
    e: (event) => event.repeat || orders.endTurn(),
    escape: () => orders.cancel(),
    "+": () => map.zoom(1),
    "=": () => map.zoom(1),
    "-": () => map.zoom(-1),
  });

  /** @param {Hex | null} hex */
  function point(hex) {
    if (same(hex, pointed)) return;
    pointed = hex;
    showAim();
  }

  /**
   * A finger cannot hover, so its first tap shows what a second would do.
   * @param {Hex} hex
   * @param {boolean} byTouch
   */
  function pick(hex, byTouch) {
    const unconfirmed = byTouch && orders.choiceAt(hex) && !same(hex, pointed);
    point(hex);
    if (unconfirmed) table.prompt("Tap again to confirm.");
    else orders.pick(hex);
  }

  function next() {
    orders.selectNext();
    if (orders.selected) map.reveal(orders.selected.pos);
  }

  /** @param {Unit} chosen */
  function select(chosen) {
    orders.select(chosen);
    map.reveal(chosen.pos);
  }

  /** @param {Choice} [offered] The choice of a button that the mouse is on. */
  function showAim(offered) {
    if (!scene) return;
    const { view } = scene;
    const tile = map.tiles.get(String(offered?.des ?? pointed));
    const choice = offered ?? orders.choiceAt(pointed);
    const shown = unitAt(view, pointed) ?? orders.selected;
    const inspected = orders.onHexes.length === 0 || shown !== orders.selected;
    const gunner = inspected && !choice && !shown?.carried_by ? shown : undefined;
    setText(readout, tile ? readoutFor(view, tile.hex, tile.terrain, choice) : "");
    map.showAim(tile?.hex ?? null, orders.selected?.pos, choice, gunner);
    fill(unit, shown ? unitCard(shown, view, names) : legend(scene.playing));
  }

  function showOrders() {
    if (!scene) return;
    const { view, turn, playing } = scene;
    map.showOrders(orders);
    fill(teams, forces(view, config, names, orders, select));
    if (playing) fill(bar, orderBar(orders, view, turn !== null, { next, preview: showAim }));
    if (turn) table.prompt(promptFor(orders));
    bar.ariaBusy = String(orders.asking);
    showAim();
  }

  return (/** @type {Scene<View>} */ shown) => {
    const { view, playing } = shown;
    const limit = config.max_episode_steps;
    bar.hidden = keys.hidden = !playing;
    unit.hidden = !view.units;
    secret.hidden = !unit.hidden;
    // A turn that opens or closes must not cut its view's animation short.
    if (view !== scene?.view) {
      map.showView(shown);
      fill(log, logLines(shown, names));
      fill(counter, "Turn ", el("b", {}, Math.min(view.turn + 1, limit)), ` of ${limit}`);
    }
    scene = shown;
    orders.follow(shown);
  };
}

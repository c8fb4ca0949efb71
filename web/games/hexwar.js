import { classes, el, fill, fold, keyList, onKeys, setText } from "../app/dom.js";
import { orderBar, promptFor, readoutFor } from "./hexwar/bar.js";
import { holdMs } from "./hexwar/events.js";
import { same, stepOn } from "./hexwar/hexes.js";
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
  afterTimeout: "your turn was ended",
  mount,
};

/** @type {Parameters<typeof keyList>[0]} */
const KEYS = [
  ["Next unit", "N"],
  ["Point at a hex", "←", "↑", "→", "↓"],
  ["Next target, or free hex", "T"],
  ["Pick that hex", "Enter"],
  ["Board, release, switch", "Tab"],
  ["Deselect", "Esc"],
  ["End turn", "E"],
  ["Zoom", "+", "−"],
];

const NO_UNITS = "The public viewpoint has no units. Choose a player's, or Everything.";

/** @param {Table} table */
function mount(table) {
  const { root, side, names, signal } = table;
  const config = /** @type {Config} */ (table.match.config);
  /** @type {Scene<View> | undefined} */
  let scene;
  /** @type {Hex | null} The hex under the mouse, or the one last tapped or reached by keys. */
  let pointed = null;
  /** @type {Choice | undefined} What the last tap showed, and one more would do. */
  let previewed;

  const orders = new Orders(table, showOrders);
  const map = battleMap(config, { point, pick }, signal);
  const counter = el("p", { class: "turn-count" });
  const readout = el("p", { class: "readout" });
  const announcer = el("p", { class: "visually-hidden", "aria-live": "polite" });
  const secret = el("p", { class: "secret" });
  const bar = el("div", { class: "bar", role: "group", "aria-label": "Orders" });
  const teams = el("section", { class: "card forces" });
  const unit = el("section", { class: "card unit" });
  const log = el("ol", { class: "log", tabindex: 0, "aria-label": "Events" });
  const keys = fold("Keys", keyList(KEYS));
  const terrains = new Set([...map.tiles.values()].map((tile) => tile.terrain));
  const game = classes("hexwar", hasAllies(config) && "allied");
  const strip = el("div", { class: "strip" }, counter, readout, map.buttons);
  map.element.append(secret);
  root.append(el("div", { class: `${game} card` }, strip, map.element, bar, announcer));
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
    n: () => pointByKey(next()?.pos),
    t: () => pointByKey(orders.hexAfter(pointed)),
    arrowleft: () => step(-1, 0),
    arrowright: () => step(1, 0),
    arrowup: () => step(0, -1),
    arrowdown: () => step(0, 1),
    enter: pickByKey,
    " ": pickByKey,
    e: (event) => event.repeat || orders.endTurn(),
    escape: () => orders.cancel(),
    ...map.zoomKeys,
  });

  /** @param {Hex | null} hex */
  function point(hex) {
    if (same(hex, pointed)) return;
    [pointed, previewed] = [hex, undefined];
    showAim();
  }

  /**
   * The focus moves to the map, so that Enter picks the hex and does not press a button.
   * @param {Hex | undefined} hex
   */
  function pointByKey(hex) {
    if (!hex) return;
    map.focus();
    map.reveal(hex);
    point(hex);
    setText(announcer, readout.textContent);
  }

  /**
   * @param {number} across
   * @param {number} down
   */
  function step(across, down) {
    const from = pointed ?? (orders.selected ?? orders.ready.at(0))?.pos ?? map.hexes[0];
    pointByKey(stepOn(map.hexes, from, across, down));
  }

  /** @param {KeyboardEvent} event */
  function pickByKey(event) {
    if (pointed && !event.repeat) orders.pick(pointed);
  }

  /**
   * A finger cannot hover, so its first tap shows what a second would do.
   * @param {Hex} hex
   * @param {boolean} byTouch
   */
  function pick(hex, byTouch) {
    const choice = orders.choiceAt(hex);
    point(hex);
    if (!byTouch || !choice || choice === previewed) return orders.pick(hex);
    previewed = choice;
    table.prompt("Tap again to confirm.");
  }

  function next() {
    select(orders.nextReady);
    return orders.selected;
  }

  /** @param {Unit | undefined} chosen */
  function select(chosen) {
    point(null);
    orders.select(chosen);
    if (chosen) map.reveal(chosen.pos);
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
    previewed = undefined;
    map.showOrders(orders);
    fill(teams, forces(view, config, names, orders, select));
    if (playing) fill(bar, orderBar(orders, view, turn !== null, { next, preview: showAim }));
    if (turn) table.prompt(promptFor(orders));
    bar.ariaBusy = String(orders.asking);
    showAim();
  }

  return (/** @type {Scene<View>} */ shown) => {
    const { view, playing, fullOpens } = shown;
    const limit = config.max_episode_steps;
    bar.hidden = keys.hidden = !playing;
    unit.hidden = !view.units;
    secret.hidden = !unit.hidden;
    setText(secret, fullOpens ? `Units are hidden. They are shown ${fullOpens}.` : NO_UNITS);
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

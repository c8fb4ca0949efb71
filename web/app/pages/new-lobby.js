import { call, get, getGame } from "../api.js";
import { field, menu, taskForm } from "../controls.js";
import { card, el, fill, fold, seatMark } from "../dom.js";
import { ensurePlayer } from "../identity.js";
import { HOME, enter } from "../routes.js";
import { pictureOf } from "../scripts.js";
import { myName } from "../session.js";
import { HOUSE, playerName } from "../wording.js";
import { optionFields } from "./options.js";
import { setupEditor } from "./setup.js";

/** @import { Visit } from "../routes.js" */
/** @import { Clock, GameFacts } from "../types.js" */

// No player's name has a colon.
const [ME, OPEN] = [":me", ":open"];
const [SECOND, MINUTE, HOUR] = [1000, 60_000, 3_600_000];

/** @type {Record<string, Partial<Clock> | null>} */
const CLOCKS = {
  Standard: null,
  "Fast: 10 s a move, 1 min in reserve": { move_ms: 10 * SECOND, bank_ms: MINUTE },
  "Slow: 5 min a move, 1 h in reserve": { move_ms: 5 * MINUTE, bank_ms: HOUR, first_move_ms: HOUR },
  "A day a move": { move_ms: 24 * HOUR, bank_ms: 24 * HOUR, first_move_ms: 24 * HOUR },
};

/**
 * @param {GameFacts} game
 * @param {string} title
 * @param {string} detail
 */
export const gameHeading = (game, title, detail) =>
  el(
    "header",
    { class: "game-heading" },
    pictureOf(game),
    el("div", {}, el("h1", {}, title), el("p", {}, detail)),
  );

/** @param {AbortSignal} signal */
export async function ownBots(signal) {
  /** @type {{ name: string }[]} */
  const bots = myName() ? await get("bots", signal) : [];
  return bots.map(({ name }) => name);
}

/**
 * @param {Visit} visit
 * @param {string} name
 */
export async function showNewLobby({ root, signal }, name) {
  const game = await getGame(name, signal);
  document.title = `New lobby · ${game.title} · Fogline`;
  const seats = seatFields(game, await ownBots(signal));
  const setup = await setupEditor(game, {}, signal);
  const options = optionFields(game.config_schema);
  const clock = menu(Object.keys(CLOCKS).map((label) => [label, label]));
  const [rated, openView] = [el("input", { type: "checkbox" }), el("input", { type: "checkbox" })];
  const seed = el("input", { placeholder: "Drawn by the server", spellcheck: "false" });

  async function create() {
    const terms = {
      game: game.name,
      config: await options.read(),
      clock: CLOCKS[clock.value],
      rated: rated.checked,
      open_view: openView.checked,
      seed: seed.value.trim() || null,
      setup: seats.read().includes(ME) ? await setup?.read() : null,
    };
    if (!(await ensurePlayer("Create lobby"))) return;
    const players = seats.read().map((it) => (it === ME ? myName() : it === OPEN ? null : it));
    enter(await call("POST", "lobbies", { ...terms, seats: players }, signal));
  }

  const common = [
    ...options.common,
    field("Clock", clock, "The standard clock gives people more time than bots."),
  ];
  const rare = [
    field("Rated", rated, "The result counts towards ratings."),
    field("Open view", openView, "Anyone may see everything while the match is live."),
    field("Seed", seed, "32 hex digits that decide all chance."),
    ...options.rare,
  ];
  const more = fold("More options", el("div", { class: "fields" }, rare));
  const form = taskForm(
    create,
    gameHeading(game, `New ${game.title} lobby`, game.summary),
    card("Seats", seats.element),
    card("Options", el("div", { class: "fields" }, common)),
    more,
    setup?.element,
    el(
      "div",
      { class: "row end" },
      el("a", { class: "button large", href: HOME }, "Cancel"),
      el("button", { class: "button primary large" }, "Create lobby"),
    ),
  );
  // A browser cannot point at a faulty field that is folded away.
  more.addEventListener("invalid", () => (more.open = true), { capture: true });
  form.classList.add("slim");
  fill(root, form);
}

/**
 * @param {GameFacts} game
 * @param {string[]} bots
 */
function seatFields(game, bots) {
  const house = game.house_bots.toReversed().map((bot) => HOUSE + bot);
  /** @type {[string, string][]} */
  const choices = [
    [ME, "You"],
    [OPEN, "Open: anyone may join"],
  ];
  for (const bot of house) choices.push([bot, `House: ${playerName(bot)}`]);
  for (const bot of bots) choices.push([bot, `Your bot: ${bot}`]);

  /** @type {HTMLSelectElement[]} Kept when their number falls, in case it rises again. */
  const menus = [];
  const list = el("div", { class: "fields" });
  const { min, max } = game.seats;
  /** @type {[string, string][]} */
  const counts = Array.from({ length: max - min + 1 }, (_, n) => [`${min + n}`, `${min + n}`]);
  const count = menu(counts, String(game.seats.default), { onchange: resize });
  const shown = () => menus.slice(0, Number(count.value));

  /**
   * A player holds one seat at most, so choosing one moves it.
   * @param {Event} event
   */
  function moved({ target }) {
    const { value } = /** @type {HTMLSelectElement} */ (target);
    if (value !== ME && !bots.includes(value)) return;
    for (const other of menus) if (other !== target && other.value === value) other.value = OPEN;
  }

  function resize() {
    while (menus.length < Number(count.value)) {
      menus.push(menu(choices, menus.length ? OPEN : ME, { onchange: moved }));
    }
    fill(
      list,
      shown().map((choice, seat) => {
        const element = field(`Seat ${seat + 1}`, choice);
        element.querySelector("span")?.prepend(seatMark(seat));
        return element;
      }),
    );
  }

  function fillWithHouse() {
    for (const choice of shown()) if (choice.value === OPEN) choice.value = house[0];
  }

  resize();
  const label = "Fill open seats with house bots";
  const shortcut = el("button", { type: "button", class: "link", onclick: fillWithHouse }, label);
  const note =
    bots.length > 0 && el("small", {}, "Connect a bot of yours before its match begins.");
  const counter = min < max && el("div", { class: "fields" }, field("Players", count));
  return {
    element: el(
      "div",
      { class: "stack" },
      counter,
      list,
      el("div", { class: "row" }, shortcut, note),
    ),
    read: () => shown().map(({ value }) => value),
  };
}

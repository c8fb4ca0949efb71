// Who sits where in a new lobby, and what each brings.

import { field, menu, offer } from "../controls.js";
import { el, fill, seatMark } from "../dom.js";
import { SetupCard } from "../setups/editor.js";
import { HOUSE, UPLOADED, playerName } from "../wording.js";

/** @import { GameFacts, GameScript, SeatRange } from "../types.js" */

// No player's name has a colon.
export const [ME, OPEN] = [":me", ":open"];

/**
 * @param {GameFacts} game
 * @param {GameScript} script
 * @param {{ own: string[], uploaded: string[] }} bots Those that the person may seat.
 * @param {(count: number) => void} onCount
 * @param {AbortSignal} signal
 */
export function seatFields(game, script, { own, uploaded }, onCount, signal) {
  const house = game.house_bots.toReversed().map((bot) => HOUSE + bot);
  /** @type {[string, string][]} */
  const choices = [
    [ME, "You"],
    [OPEN, "Open: anyone may join"],
  ];
  for (const bot of house) choices.push([bot, `House: ${playerName(bot)}`]);
  for (const bot of own) choices.push([bot, `Your bot: ${bot}`]);
  for (const bot of uploaded) choices.push([UPLOADED + bot, `Uploaded bot: ${bot}`]);

  /** @type {HTMLSelectElement[]} Kept when their number falls, in case it rises again. */
  const menus = [];
  const list = el("div", { class: "fields" });
  const count = menu([], null, { onchange: resize });
  const counter = el("div", { class: "fields" }, field("Players", count));
  const shown = () => menus.slice(0, Number(count.value));

  const setups = el("div", { class: "stack", hidden: !script.setup });
  const ownSetup = new SetupCard(game, script, "What you bring", true, signal);
  /** @type {SetupCard[]} By seat, for the bots. */
  const botSetups = [];
  /** @type {Record<string, any> | null} */
  let config = null;

  /** @param {number} seat */
  function setupOf(seat) {
    const { value } = menus[seat];
    if (value === OPEN || value.startsWith(UPLOADED)) return null;
    if (value === ME) return ownSetup;
    const heading = `What the bot in seat ${seat + 1} brings`;
    return (botSetups[seat] ??= new SetupCard(game, script, heading, false, signal));
  }

  function showSetups() {
    const cards = shown().flatMap((_, seat) => setupOf(seat) ?? []);
    for (const card of cards) if (config) card.configure(config);
    const elements = cards.map(({ element }) => element);
    // Putting the same cards back would take the focus from one of them.
    if (elements.some((it, index) => it !== setups.children[index])) fill(setups, elements);
    while (setups.children.length > elements.length) setups.lastChild?.remove();
  }

  /**
   * A player holds one seat at most, so choosing one moves it.
   * @param {Event} event
   */
  function moved({ target }) {
    const { value } = /** @type {HTMLSelectElement} */ (target);
    const player = (/** @type {string} */ choice) => choice.replace(UPLOADED, "");
    if (!house.includes(value)) {
      const same = menus.filter(
        (other) => other !== target && player(other.value) === player(value),
      );
      for (const other of same) other.value = OPEN;
    }
    showSetups();
  }

  function resize() {
    while (menus.length < Number(count.value)) {
      menus.push(menu(choices, menus.length ? OPEN : ME, { onchange: moved }));
    }
    // Someone whose seat has gone still means to play.
    const unseated = menus.slice(Number(count.value)).find(({ value }) => value === ME);
    if (unseated) [unseated.value, menus[0].value] = [menus[0].value, ME];
    fill(
      list,
      shown().map((choice, seat) => {
        choice.dataset.key = `seat ${seat}`;
        const element = field(`Seat ${seat + 1}`, choice);
        element.querySelector("span")?.prepend(seatMark(seat));
        return element;
      }),
    );
    onCount(shown().length);
    showSetups();
  }

  /** @param {SeatRange} range */
  function allow({ min, max, default: usual }) {
    /** @type {[string, string][]} */
    const counts = Array.from({ length: max - min + 1 }, (_, n) => [`${min + n}`, `${min + n}`]);
    const before = count.value;
    offer(count, counts, String(usual));
    counter.hidden = min === max;
    if (count.value === before) showSetups();
    else resize();
  }

  function fillWithHouse() {
    const bot = HOUSE + game.default_house_bot;
    for (const choice of shown()) if (choice.value === OPEN) choice.value = bot;
    showSetups();
  }

  allow(game.seats);
  const label = "Fill open seats with house bots";
  const shortcut = el("button", { type: "button", class: "link", onclick: fillWithHouse }, label);
  const note = own.length > 0 && el("small", {}, "Connect a bot of yours before its match begins.");
  const foot = el("div", { class: "row" }, shortcut, note);
  return {
    element: el("div", { class: "stack" }, counter, list, foot),
    setups,
    /**
     * @param {SeatRange} range
     * @param {Record<string, any>} options The public ones.
     */
    configure(range, options) {
      config = options;
      allow(range);
    },
    /** @param {string} opponent Takes the second seat, and house bots any others. */
    oppose(opponent) {
      if (shown().length > 1) menus[1].value = opponent;
      fillWithHouse();
    },
    read: () => shown().map(({ value }) => value),
    /** One's own goes apart, since a rated lobby takes no other. */
    async readSetups() {
      const brought = await Promise.all(shown().map((_, seat) => setupOf(seat)?.read()));
      const mine = shown().findIndex(({ value }) => value === ME);
      const others = brought.map((setup, seat) => (seat === mine ? null : (setup ?? null)));
      return { setup: brought[mine], setups: others.some((it) => it !== null) ? others : [] };
    },
  };
}

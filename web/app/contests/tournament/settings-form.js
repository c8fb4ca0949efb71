// The form for a tournament's settings, whether it is new or is being changed.

import { call } from "../../api.js";
import { attempt, field, menu, taskForm } from "../../controls.js";
import { card, el, fill, fold } from "../../dom.js";
import { optionFields } from "../../pages/options.js";
import { spelledOut } from "../../wording.js";
import { ENTRY_CHECKS } from "./rules.js";

/** @import { Attributes } from "../../dom.js" */
/** @import { GameFacts } from "../../types.js" */

/** @typedef {Record<string, any>} Settings */

const CLOCK_LABELS = {
  move_ms: "Seconds for each move",
  bank_ms: "Seconds in the bank",
  first_move_ms: "Seconds for the first move",
};

/** @param {Attributes} attributes */
const count = (attributes) => el("input", { type: "number", min: 1, ...attributes });

/** @param {HTMLInputElement} input */
const given = (input) => (input.value && !input.disabled ? input.valueAsNumber : undefined);

/** @param {string[]} names */
const choices = (names) => menu(names.map((name) => [name, spelledOut(name)]));

/**
 * As a `datetime-local` input takes it.
 * @param {string | null} time
 */
function localTime(time) {
  const date = new Date(time ?? NaN);
  if (Number.isNaN(date.getTime())) return "";
  return new Date(date.getTime() - 60_000 * date.getTimezoneOffset()).toISOString().slice(0, 16);
}

/**
 * A schema whose defaults are the options as they are set, so that its fields start from those.
 * @param {Settings} schema
 * @param {Settings} config
 */
function startingFrom(schema, config) {
  const properties = Object.entries(schema.properties ?? {}).map(([name, property]) => {
    const isSet = name in config && typeof config[name] !== "object";
    return [name, isSet ? { ...property, default: config[name] } : property];
  });
  return { ...schema, properties: Object.fromEntries(properties) };
}

/**
 * @param {GameFacts[]} games
 * @param {string} verb
 * @param {(settings: Settings) => unknown} submit Given all of a new one's, or else the changes.
 * @param {{ current?: Settings, hasStarted?: boolean }} [existing]
 */
export async function settingsForm(games, verb, submit, { current, hasStarted } = {}) {
  const name = el("input", { required: true, maxlength: 80 });
  const game = menu(games.map(({ name, title }) => [name, title]));
  const seats = count({ required: true });
  const format = choices(["round_robin", "swiss", "knockout", "tables"]);
  const [rounds, legs, bestOf] = [{ placeholder: "As needed" }, { value: 1 }, { value: 3 }].map(
    count,
  );
  const [groups, knockoutOf, baselineGames] = [
    { value: 1 },
    { min: 2, placeholder: "None" },
    { placeholder: "One from each seat" },
  ].map(count);
  const start = el("input", { type: "datetime-local" });
  const deadline = el("input", { type: "datetime-local" });
  const atDeadline = el("input", { type: "checkbox" });
  const atDeadlineField = field("Begin by itself, once the hand-ins are frozen", atDeadline);
  const whenReady = el("input", { type: "checkbox" });
  const whenReadyField = field("Begin by itself, once everyone is ready", whenReady);
  const checkIn = count({ placeholder: "None", min: 0, step: "any" });
  const entryCheck = menu(Object.entries(ENTRY_CHECKS));
  const [atOnce, grace] = [
    { value: 1, max: 64 },
    { value: 120, min: 0, step: "any" },
  ].map(count);
  const seeding = choices(["roster", "rating", "random"]);
  const rated = el("input", { type: "checkbox", checked: true });
  const sealed = el("input", { type: "checkbox", checked: true });
  const clock = Object.entries(CLOCK_LABELS).map(([key, label]) => {
    const input = count({ min: 0, step: "any", placeholder: "The game's" });
    return { key, label, input };
  });
  const optionList = el("div", { class: "fields" });
  let options = optionFields({});

  /** @type {[HTMLElement, HTMLInputElement, string[]][]} */
  const byFormat = [
    [field("Rounds", rounds), rounds, ["swiss", "tables"]],
    [field("Matches each time two meet", legs), legs, ["round_robin", "swiss"]],
    [field("Groups", groups), groups, ["round_robin"]],
    [field("Then a knockout of the best", knockoutOf), knockoutOf, ["round_robin", "swiss"]],
    [field("Best of", bestOf), bestOf, ["knockout"]],
  ];

  const setOptions = () => (current && current.game === game.value ? current.config : {});

  async function readOptions() {
    const typed = Object.entries(await options.read()).filter(([, value]) => value !== undefined);
    return { ...setOptions(), ...Object.fromEntries(typed) };
  }

  function fitToGame() {
    const { seats: range, config_schema } = games[game.selectedIndex];
    options = optionFields(startingFrom(config_schema, setOptions()));
    fill(optionList, options.common, options.rare);
    offerSeats(range);
  }

  /** A scenario, for one, decides how many seats there are. */
  async function fitToOptions() {
    const asked = options;
    const answer = await call("POST", `games/${game.value}/preview`, {
      config: await readOptions(),
    });
    if (asked === options) offerSeats(answer.seats, seats.valueAsNumber);
  }

  /** @param {GameFacts["seats"]} range */
  function offerSeats({ min, max, default: usual }, wanted = usual) {
    Object.assign(seats, { min, max, value: min <= wanted && wanted <= max ? wanted : usual });
    fitToSeats();
  }

  function fitToSeats() {
    if (seats.validity.valid) options.setSeats(seats.valueAsNumber);
    for (const each of format.options)
      each.disabled = (each.value === "tables") === (seats.value === "2");
    if (format.selectedOptions[0].disabled)
      format.value = seats.value === "2" ? "round_robin" : "tables";
    for (const [element, input, formats] of byFormat) {
      const ofKnockout = input === bestOf && given(knockoutOf) !== undefined;
      element.hidden = input.disabled = !formats.includes(format.value) && !ofKnockout;
    }
  }

  function fitToTimes() {
    atDeadlineField.hidden = !deadline.value || Boolean(start.value);
    whenReadyField.hidden = Boolean(deadline.value || start.value);
  }

  /** @param {Settings} settings */
  function show(settings) {
    /** @type {[HTMLInputElement | HTMLSelectElement, unknown][]} */
    const values = [
      [name, settings.name],
      [seats, settings.seats],
      [format, settings.format],
      [rounds, settings.rounds],
      [legs, settings.games],
      [groups, settings.groups],
      [knockoutOf, settings.knockout_of],
      [bestOf, settings.best_of],
      [baselineGames, settings.baseline_games],
      [start, localTime(settings.start)],
      [deadline, localTime(settings.deadline)],
      [checkIn, settings.check_in_s && settings.check_in_s / 60],
      [entryCheck, settings.entry_check],
      [atOnce, settings.matches_at_once],
      [grace, settings.grace_s],
      [seeding, settings.seeding],
    ];
    for (const [control, value] of values) control.value = String(value ?? "");
    atDeadline.checked = whenReady.checked = settings.start === "when_ready";
    rated.checked = settings.rated;
    sealed.checked = settings.sealed;
    for (const { key, input } of clock) {
      input.value = key in settings.clock ? String(settings.clock[key] / 1000) : "";
    }
    fitToSeats();
  }

  /** @returns {Promise<Settings>} */
  async function read() {
    const untimed = (deadline.value ? atDeadline : whenReady).checked ? "when_ready" : "manual";
    const times = clock.map(({ key, input }) => [
      key,
      input.value ? Math.round(1000 * input.valueAsNumber) : undefined,
    ]);
    return {
      name: name.value,
      game: game.value,
      config: await readOptions(),
      seats: given(seats),
      format: format.value,
      rounds: given(rounds) ?? null,
      games: given(legs) ?? 1,
      groups: given(groups) ?? 1,
      knockout_of: given(knockoutOf) ?? null,
      best_of: given(bestOf) ?? 1,
      baseline_games: given(baselineGames) ?? null,
      start: start.value ? new Date(start.value).toISOString() : untimed,
      deadline: deadline.value ? new Date(deadline.value).toISOString() : null,
      check_in_s: Math.round(60 * checkIn.valueAsNumber) || null,
      entry_check: entryCheck.value,
      matches_at_once: given(atOnce),
      grace_s: given(grace),
      seeding: seeding.value,
      rated: rated.checked,
      sealed: sealed.checked,
      clock: { ...current?.clock, ...Object.fromEntries(times) },
    };
  }

  async function send() {
    const now = await read();
    if (!atFirst || now.game !== atFirst.game) return submit(now);
    const differs = (/** @type {string} */ key) =>
      JSON.stringify(now[key]) !== JSON.stringify(atFirst[key]);
    return submit(Object.fromEntries(Object.entries(now).filter(([key]) => differs(key))));
  }

  game.onchange = fitToGame;
  optionList.onchange = () => attempt(optionList, fitToOptions);
  seats.oninput = knockoutOf.oninput = format.onchange = fitToSeats;
  deadline.oninput = start.oninput = fitToTimes;
  if (current && games.some(({ name }) => name === current.game)) game.value = current.game;
  fitToGame();
  if (current) show(current);
  fitToTimes();
  const atFirst = current && (await read());
  const pace = [
    field("Matches at once, for each bot", atOnce),
    field("Seconds before a no-show forfeits", grace),
  ];
  const button = el("div", { class: "row end" }, el("button", { class: "button primary large" }, verb));
  if (hasStarted) {
    const open = el("div", { class: "fields" }, field("Name", name), pace);
    const rest = el("p", { class: "muted" }, "The other settings were fixed at the start.");
    return taskForm(send, card("Settings", el("div", { class: "stack" }, open, rest)), button);
  }
  const what = [
    field("Name", name),
    field("Game", game),
    field("Seats", seats),
    field("Format", format),
  ];
  const how = [
    field(
      "Hand-in deadline",
      deadline,
      "In your time zone. With one, bots are uploaded, and the site needs a runner.",
    ),
    field("Start", start, "In your time zone. Without one, it starts when you say."),
    atDeadlineField,
    whenReadyField,
    field("Check-in, in minutes before the start", checkIn, "Whoever misses it is left out."),
    field("Entry check", entryCheck, "Each bot first plays the house, and is told of its faults."),
    ...pace,
    field("Matches against each baseline", baselineGames),
    field("Seeding", seeding),
    field("Rated", rated, "Results count on the game's ladder."),
    field("Sealed", sealed, "Matches that would give away a deck open only at the end."),
  ];
  const more = fold("The game's options", optionList);
  more.addEventListener("invalid", () => (more.open = true), { capture: true });
  return taskForm(
    send,
    card(
      "The tournament",
      el(
        "div",
        { class: "fields" },
        what,
        byFormat.map(([element]) => element),
      ),
    ),
    card("Running it", el("div", { class: "fields" }, how)),
    fold("The clock", el("div", { class: "fields" }, clock.map((it) => field(it.label, it.input)))),
    more,
    button,
  );
}

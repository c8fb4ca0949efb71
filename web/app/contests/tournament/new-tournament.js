import { call, getGames } from "../../api.js";
import { attempt, field, menu, taskForm } from "../../controls.js";
import { card, el, fill, fold } from "../../dom.js";
import { organizerPage } from "../../organizer/frame.js";
import { optionFields } from "../../pages/options.js";
import { TOURNAMENTS, tournamentLink } from "../../routes.js";
import { spelledOut } from "../../wording.js";
import { post } from "./organizer.js";
import { ENTRY_CHECKS } from "./rules.js";

/** @import { Attributes } from "../../dom.js" */
/** @import { PageContext } from "../../routes.js" */
/** @import { GameFacts } from "../../types.js" */

/** @param {PageContext} context */
export async function showOrganizer(context) {
  await organizerPage(context, "New tournament", async () => [
    el(
      "p",
      { class: "muted" },
      "While you are signed in here, the page of each ",
      el("a", { href: TOURNAMENTS }, "tournament"),
      " has its controls.",
    ),
    tournamentForm(await getGames(context.signal)),
  ]);
}

/** @param {Attributes} attributes */
const count = (attributes) => el("input", { type: "number", min: 1, ...attributes });

/** @param {HTMLInputElement} input */
const given = (input) => (input.value && !input.disabled ? input.valueAsNumber : undefined);

/** @param {string[]} names */
const choices = (names) => menu(names.map((name) => [name, spelledOut(name)]));

/** @param {GameFacts[]} games */
function tournamentForm(games) {
  const name = el("input", { required: true, maxlength: 80 });
  const game = menu(games.map(({ name, title }) => [name, title]));
  const seats = count({ required: true });
  const format = choices(["round_robin", "swiss", "knockout", "tables"]);
  const [rounds, legs, bestOf] = [{ placeholder: "As needed" }, { value: 1 }, { value: 3 }].map(
    count,
  );
  const start = el("input", { type: "datetime-local" });
  const deadline = el("input", { type: "datetime-local" });
  const atDeadline = el("input", { type: "checkbox" });
  const atDeadlineField = field("Begin by itself, once the hand-ins are frozen", atDeadline);
  const checkIn = count({ placeholder: "None" });
  const entryCheck = menu(Object.entries(ENTRY_CHECKS));
  const [atOnce, grace] = [
    { value: 1, max: 64 },
    { value: 120, min: 0 },
  ].map(count);
  const seeding = choices(["roster", "rating", "random"]);
  const rated = el("input", { type: "checkbox", checked: true });
  const optionList = el("div", { class: "fields" });
  let options = optionFields({});

  /** @type {[HTMLElement, HTMLInputElement, string[]][]} */
  const byFormat = [
    [field("Rounds", rounds), rounds, ["swiss", "tables"]],
    [field("Matches each time two meet", legs), legs, ["round_robin", "swiss"]],
    [field("Best of", bestOf), bestOf, ["knockout"]],
  ];

  function fitToGame() {
    const { seats: range, config_schema } = games[game.selectedIndex];
    options = optionFields(config_schema);
    fill(optionList, options.common, options.rare);
    offerSeats(range);
  }

  /** A scenario, for one, decides how many seats there are. */
  async function fitToOptions() {
    const asked = options;
    const answer = await call("POST", `games/${game.value}/preview`, {
      config: await asked.read(),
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
      element.hidden = input.disabled = !formats.includes(format.value);
    }
  }

  function fitToTimes() {
    atDeadlineField.hidden = !deadline.value || Boolean(start.value);
  }

  async function create() {
    if (new Date(deadline.value) < new Date()) throw new Error("The deadline has already passed.");
    const untimed = deadline.value && atDeadline.checked ? "when_ready" : "manual";
    const { id } = await post("tournaments", {
      name: name.value,
      game: game.value,
      config: await options.read(),
      seats: given(seats),
      format: format.value,
      rounds: given(rounds),
      games: given(legs),
      best_of: given(bestOf),
      start: start.value ? new Date(start.value).toISOString() : untimed,
      deadline: deadline.value ? new Date(deadline.value).toISOString() : null,
      check_in_s: checkIn.value ? 60 * checkIn.valueAsNumber : null,
      entry_check: entryCheck.value,
      matches_at_once: given(atOnce),
      grace_s: given(grace),
      seeding: seeding.value,
      rated: rated.checked,
    });
    location.assign(tournamentLink(id));
  }

  game.onchange = fitToGame;
  optionList.onchange = () => attempt(optionList, fitToOptions);
  seats.oninput = format.onchange = fitToSeats;
  deadline.oninput = start.oninput = fitToTimes;
  fitToTimes();
  fitToGame();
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
    field("Check-in, in minutes before the start", checkIn, "Whoever misses it is left out."),
    field("Entry check", entryCheck, "Each bot first plays the house, and is told of its faults."),
    field("Matches at once, for each bot", atOnce),
    field("Seconds before a no-show forfeits", grace),
    field("Seeding", seeding),
    field("Rated", rated, "Results count on the game's ladder."),
  ];
  const more = fold("The game's options", optionList);
  more.addEventListener("invalid", () => (more.open = true), { capture: true });
  return taskForm(
    create,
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
    more,
    el(
      "div",
      { class: "row end" },
      el("button", { class: "button primary large" }, "Create tournament"),
    ),
  );
}

import { Refusal, call, gamePath, get, getGame } from "../api.js";
import { afterClick, field, menu, taskForm } from "../controls.js";
import { card, el, fill, fold, setText } from "../dom.js";
import { gameLinks } from "../manual/links.js";
import { ensurePlayer } from "../sign-in.js";
import { HOME, enter } from "../routes.js";
import { loadScript, pictureOf } from "../scripts.js";
import { myName } from "../session.js";
import { uploadedBots } from "../submissions/parts.js";
import { UPLOADED, sentence } from "../wording.js";
import { optionFields } from "./options.js";
import { ME, OPEN, seatFields } from "./seats.js";
import { warmingNote } from "./warming.js";

/** @import { PageContext } from "../routes.js" */
/** @import { Clock, GameFacts } from "../types.js" */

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
 * @param {PageContext} context
 * @param {string} name
 */
export async function showNewLobby({ root, query, signal }, name) {
  const game = await getGame(name, signal);
  document.title = `New lobby · ${game.title} · Fogline`;
  const [own, uploaded, script] = await Promise.all([
    ownBots(signal),
    uploadedBots(game.name, signal),
    loadScript(game),
  ]);
  const options = optionFields(game.config_schema);
  const seats = seatFields(game, script, { own, uploaded }, options.setSeats, signal);
  const problem = el("p", { class: "problem", role: "alert" });
  const clock = menu(Object.keys(CLOCKS).map((label) => [label, label]));
  const [rated, openView] = [el("input", { type: "checkbox" }), el("input", { type: "checkbox" })];
  const seed = el("input", { placeholder: "Drawn by the server", spellcheck: "false" });

  /** @param {AbortSignal} wanted */
  async function preview(wanted) {
    const config = await options.read();
    const path = `${gamePath(game.name)}/preview`;
    const answer = await call("POST", path, { config }, wanted).catch((error) => {
      throw error instanceof Refusal ? new Error(options.explain(error.message)) : error;
    });
    await afterClick();
    wanted.throwIfAborted();
    // The options decide how many seats there are, and what a seat may bring.
    seats.configure(answer.seats, answer.config);
    return config;
  }

  let checking = new AbortController();
  async function checkOptions() {
    checking.abort();
    checking = new AbortController();
    const wanted = AbortSignal.any([signal, checking.signal]);
    const fault = await preview(wanted).then(
      () => "",
      (error) => sentence(error.message),
    );
    await afterClick();
    if (wanted.aborted) return;
    setText(problem, fault);
    // What the last press of the button found was about other options.
    for (const stale of form.querySelectorAll(":scope > .problem")) {
      if (stale !== problem) setText(stale, "");
    }
  }
  for (const option of [...options.common, ...options.rare]) {
    option.addEventListener("change", checkOptions);
  }

  async function create() {
    checking.abort();
    // The form shows the same fault beside its button.
    setText(problem, "");
    const proposal = {
      game: game.name,
      config: await preview(signal),
      clock: CLOCKS[clock.value],
      rated: rated.checked,
      open_view: openView.checked,
      seed: seed.value.trim() || null,
      ...(await seats.readSetups()),
    };
    if (!(await ensurePlayer("Create lobby"))) return;
    const players = seats.read().map((it) => (it === ME ? myName() : it === OPEN ? null : it));
    enter(await call("POST", "lobbies", { ...proposal, seats: players }, signal));
  }

  const common = [
    ...options.common,
    field("Clock", clock, "The standard clock gives people more time than bots."),
  ];
  const rare = [
    field("Rated", rated, "It counts only with the usual options and clock, and no house bot."),
    field("Open view", openView, "Anyone may see everything while the match is live."),
    field("Seed", seed, "32 hex digits that decide all chance."),
    ...options.rare,
  ];
  const more = fold("More options", el("div", { class: "fields" }, rare));
  const against = query.get("against");
  const closed = `${against} has no submission in this game that you may play against.`;
  const form = taskForm(
    create,
    gameHeading(game, `New ${game.title} lobby`, game.summary),
    gameLinks(game),
    warmingNote(game, signal),
    against && !uploaded.includes(against) && el("p", { class: "notice" }, closed),
    card("Options", el("div", { class: "fields" }, common)),
    more,
    problem,
    card("Seats", seats.element),
    seats.setups,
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
  await checkOptions();
  if (against && uploaded.includes(against)) seats.oppose(UPLOADED + against);
  signal.throwIfAborted();
  fill(root, form);
}

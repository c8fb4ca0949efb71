import { Refusal, call, get, getGame, getMatch, ignoreAbort, poll } from "../api.js";
import { attempt, copyButton, menu, taskButton } from "../controls.js";
import { card, definitions, el, fill, placard, refill, seatMark, setText } from "../dom.js";
import { gameLinks } from "../manual/links.js";
import { ensurePlayer } from "../sign-in.js";
import { HOME, absolute, lobbyLink, manualLink, matchLink } from "../routes.js";
import { loadScript } from "../scripts.js";
import { myName } from "../session.js";
import { SetupCard } from "../setups/editor.js";
import { listen } from "../socket.js";
import { HOUSE, counted, declinedText, duration, optionEntries, playerAnchor } from "../wording.js";
import { gameHeading, ownBots } from "./new-lobby.js";

/** @import { PageContext } from "../routes.js" */
/** @import { Clock, GameFacts, Lobby } from "../types.js" */

/**
 * @param {PageContext} context
 * @param {string} id
 */
export async function showLobby({ root, signal }, id) {
  const path = `lobbies/${encodeURIComponent(id)}`;
  /** @type {Lobby} */
  const first = await get(path, signal);
  const game = await getGame(first.game, signal);
  const bots = await ownBots(signal);
  const script = await loadScript(game);
  const earlier = first.rematch_of ? await playersOf(first.rematch_of, signal) : [];
  signal.throwIfAborted();
  const setup = script.setup && new SetupCard(game, script, "What you bring", true, signal);
  setup?.configure(first.config);
  document.title = `Lobby · ${game.title} · Fogline`;

  const seats = el("ol", { class: "seats" });
  const progress = el("p", { class: "muted", role: "status" });
  const problem = el("p", { class: "problem", role: "alert" });
  const declined = el("p", { class: "notice", role: "status" });
  const actions = el("div", { class: "row end" });
  const invitation = inviteCard(id);
  const left = new AbortController();
  /** Counts updates, so that a slow answer to a poll does not undo a newer one. */
  let updates = 0;
  let hasRunner = true;

  /**
   * @param {string} verb
   * @param {object} body
   */
  const change = async (verb, body) => show(await call("POST", `${path}/${verb}`, body, signal));

  /**
   * @param {number} seat
   * @param {string} [player] One's own bot.
   */
  async function join(seat, player) {
    const brought = await setup?.read();
    if (await ensurePlayer("Take the seat")) await change("join", { seat, player, setup: brought });
  }

  /**
   * @param {HTMLElement} control
   * @param {() => Promise<void>} task
   */
  function run(control, task) {
    setText(problem, "");
    attempt(control, task, (text) => setText(problem, text));
  }

  /**
   * @param {string} label
   * @param {number} seat
   * @param {() => Promise<void>} task
   */
  function button(label, seat, task, kind = "button") {
    const made = el("button", { type: "button", class: kind, "data-key": `seat ${seat}` }, label);
    made.onclick = () => run(made, task);
    return made;
  }

  /**
   * @param {Lobby} lobby
   * @param {number} seat
   */
  function seatRow({ seats: names, reserved, uploaded }, seat) {
    const [name, me] = [names[seat], myName()];
    const isUploaded = uploaded.includes(seat);
    const waiting = reserved.includes(seat) && !isUploaded;
    const mine = name !== null && !isUploaded && (name === me || bots.includes(name));
    const player = name !== null && name !== me ? name : undefined;
    const spare = name === null ? bots.filter((bot) => !names.includes(bot)) : [];
    /** @type {[string, string][]} */
    const offers = spare.map((bot) => [bot, bot]);
    const botMenu = menu([["", "Seat a bot of yours…"], ...offers], "", {
      "aria-label": "Seat a bot",
    });
    botMenu.onchange = () => {
      const bot = botMenu.value;
      botMenu.value = "";
      run(botMenu, () => join(seat, bot));
    };
    const free = name === null && (me === null || !names.includes(me));
    return el(
      "li",
      { class: name === null || waiting ? "vacant" : "taken" },
      el("b", {}, seatMark(seat), name === null ? "Open seat" : playerAnchor(name)),
      name !== null && name === me && el("span", { class: "badge" }, "You"),
      waiting && el("span", { class: "badge" }, "Invited"),
      isUploaded && el("span", { class: "badge" }, "Uploaded bot"),
      el(
        "div",
        { class: "row" },
        spare.length > 0 && botMenu,
        (free || (mine && waiting)) &&
          button("Take this seat", seat, () => join(seat, player), "button primary"),
        mine && button(waiting ? "Decline" : "Leave", seat, () => change("leave", { player })),
      ),
    );
  }

  /** @param {Lobby} lobby */
  function show(lobby) {
    updates += 1;
    if (left.signal.aborted || signal.aborted) return;
    if (lobby.status !== "open") left.abort();
    // Replacing keeps the back button from bouncing off a lobby that has started.
    if (lobby.match) return location.replace(matchLink(lobby.match));
    if (lobby.status === "closed") {
      const back = el("a", { class: "button", href: HOME }, "Back to the games");
      return fill(root, placard("This lobby is closed", back));
    }
    const me = myName() ?? "";
    const seated = lobby.seats.includes(me) && !lobby.reserved.includes(lobby.seats.indexOf(me));
    setText(progress, progressText(lobby, hasRunner));
    setText(declined, declinedText(earlier, lobby));
    refill(
      seats,
      lobby.seats.map((_, seat) => seatRow(lobby, seat)),
    );
    invitation.hidden = lobby.awaits_runner || (!seated && lobby.creator !== me);
    if (setup) setup.element.hidden = lobby.awaits_runner || (seated && bots.length === 0);
    refill(actions, lobby.creator === me && taskButton({}, close, "Close the lobby"));
  }

  async function close() {
    await call("DELETE", path, undefined, signal);
    location.assign(HOME);
  }

  const host = first.creator === null ? "Opened by the organizer" : `Opened by ${first.creator}`;
  const page = el(
    "form",
    { class: "stack slim", onsubmit: (event) => event.preventDefault() },
    gameHeading(game, `${game.title} ${first.rematch_of ? "rematch" : "lobby"}`, host),
    gameLinks(game),
    // Above the seats, since taking the last one starts the match.
    setup?.element,
    card("Seats", el("div", { class: "stack" }, seats, problem, declined, progress)),
    invitation,
    card("Settings", lobbySettings(first, game)),
    actions,
  );
  fill(root, page);
  show(first);

  const open = AbortSignal.any([signal, left.signal]);
  listen(open, (message) => {
    if (message.type === "lobby" && message.id === id) show(/** @type {any} */ (message));
  });
  await poll(open, async () => {
    const before = updates;
    const lobby = await get(path, open);
    if (lobby.awaits_runner) hasRunner = (await get("uploads", open)).connected;
    if (updates === before) show(lobby);
  }).catch(ignoreAbort);
}

/**
 * @param {Lobby} lobby
 * @param {boolean} hasRunner
 */
function progressText({ seats, reserved, uploaded, awaits_runner }, hasRunner) {
  if (awaits_runner) {
    const what = hasRunner
      ? "Waiting for a runner to have a free slot."
      : "Waiting for a runner: none is connected just now.";
    return `${what} The match begins only while its people have this site open and its other bots are connected, and once its creator has no other such match.`;
  }
  const missing = seats.filter((name) => name === null).length + reserved.length - uploaded.length;
  return `The match begins when ${counted(missing, "more seat is", "more seats are")} taken.`;
}

/**
 * None, if the match has been deleted.
 * @param {string} id
 * @param {AbortSignal} signal
 */
const playersOf = (id, signal) =>
  getMatch(id, signal).then(
    ({ players }) => players,
    (error) => (error instanceof Refusal ? [] : Promise.reject(error)),
  );

/** @param {Lobby} lobby */
function ratedText({ rated, creator, seats }) {
  if (!rated || creator === null) return rated ? "Yes" : "No";
  if (seats.some((name) => name?.startsWith(HOUSE))) return "Will not count: a house bot plays";
  const href = manualLink("organizing/ladders", "which-matches-count");
  return el("a", { href, target: "_blank" }, "If it meets the conditions");
}

/** @param {string} id */
function inviteCard(id) {
  const link = absolute(lobbyLink(id));
  const text = el("input", { readonly: true, value: link, "aria-label": "Invite link" });
  text.onfocus = () => text.select();
  return card(
    "Invite someone",
    el(
      "div",
      { class: "row inline" },
      text,
      copyButton("Copy link", () => link),
    ),
  );
}

/** @param {Clock} clock */
const clockText = ({ move_ms, bank_ms }) =>
  `${duration(move_ms)} a move, ${duration(bank_ms)} in reserve`;

/**
 * @param {Lobby} lobby
 * @param {GameFacts} game
 */
function lobbySettings(lobby, game) {
  /** @type {[string, boolean][]} What a player should know before sitting down. */
  const cautions = [
    ["Anyone may see everything", lobby.open_view],
    ["Seed chosen by the creator", lobby.seed_chosen],
    ["Hidden options set by the creator", lobby.hidden_config_set],
  ];
  /** @type {[string, string][]} */
  const raised = cautions.filter(([, holds]) => holds).map(([term]) => [term, "Yes"]);
  return definitions([
    ["People's clock", clockText(lobby.people_clock)],
    ["Bots' clock", clockText(lobby.clock)],
    ["Rated", ratedText(lobby)],
    ...raised,
    ...optionEntries(lobby.config, game.config_schema),
  ]);
}

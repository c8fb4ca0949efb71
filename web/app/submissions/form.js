// Handing a bot in.

import { Unreachable, queryString, upload } from "../api.js";
import { organizerToken } from "../contests/tournament/organizer.js";
import { field, menu, offer, taskForm, toast } from "../controls.js";
import { card, el, setText } from "../dom.js";
import { sentence } from "../wording.js";
import { fileSize } from "./parts.js";
import { filePicker } from "./picker.js";
import { setupField } from "./setup.js";

/** @import { BotContext, Entry, Submission, SubmissionPage, Uploads } from "./types.js" */

const MAX_NOTE_LENGTH = 500;
const LOST = "The connection was lost. If the submission does not appear below, hand it in again.";

/** @type {Record<string, string>} */
const OUTCOMES = { passed: "passed the entry check", failed: "failed the entry check" };

/**
 * @param {BotContext} context
 * @param {URLSearchParams} query May name the `game` or the `tournament`.
 */
export function uploadForm(context, query) {
  const { path, games, signal, refresh } = context;
  const picker = filePicker(signal, () => report(""));
  const game = menu(
    games.map(({ name, title }) => [name, title]),
    null,
    { onchange: aim },
  );
  const tournament = menu([], null, { onchange: aim });
  const note = el("input", { maxlength: MAX_NOTE_LENGTH, autocomplete: "off" });
  const className = el("input", {
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
  });
  const setup = setupField(context, (task) => {
    report("");
    task().catch((error) => error.name === "AbortError" || report(sentence(error.message)));
  });
  const refusal = el("p", { class: "notice", role: "status" });
  const status = el("p", { class: "upload-status", role: "status" });
  const bar = el("progress", { "aria-label": "Upload" });
  const sent = el("small");
  let sending = new AbortController();
  const stop = el(
    "button",
    { type: "button", class: "button", onclick: () => sending.abort() },
    "Cancel",
  );
  const progress = el("div", { class: "row upload-progress", hidden: true }, bar, sent, stop);
  const tournamentField = field(
    "Tournament",
    tournament,
    "For the check's settings. One that is in time counts either way.",
  );

  /** @type {{ page: SubmissionPage, uploads: Uploads }} */
  let latest;
  /** @type {Entry[]} */
  let offered = [];
  /** @type {number | null} The submission that was handed in from this form. */
  let followed = null;

  const chosenEntry = () => offered.find(({ id }) => id === tournament.value);

  function aim() {
    const entry = chosenEntry();
    if (entry) game.value = entry.game;
    game.disabled = entry !== undefined;
    setup.aim(games[game.selectedIndex], entry);
  }

  /** @param {string} text */
  function report(text) {
    setText(/** @type {HTMLElement} */ (form.querySelector(":scope > .problem")), text);
  }

  async function handIn() {
    followed = null;
    setText(status, "");
    if (latest.page.refusal) throw new Error(`${latest.page.refusal}.`);
    const about = { game: game.value, tournament: tournament.value, note: note.value };
    const file = await picker.read(latest.uploads);
    await setup.save();
    const names = { filename: file.name, class_name: className.value.trim() };
    followed = (await send(`${path}/submissions${queryString({ ...about, ...names })}`, file))
      .number;
    picker.clear();
    note.value = "";
    await refresh();
  }

  /**
   * @param {string} route
   * @param {File} file
   * @returns {Promise<Submission>}
   */
  async function send(route, file) {
    /** @param {number} bytes */
    function show(bytes) {
      Object.assign(bar, { max: file.size || 1, value: bytes });
      setText(
        sent,
        bytes < file.size ? `${fileSize(bytes)} of ${fileSize(file.size)}` : "Storing…",
      );
    }
    sending = new AbortController();
    const over = new AbortController();
    addEventListener("beforeunload", (event) => event.preventDefault(), { signal: over.signal });
    show(0);
    progress.hidden = false;
    try {
      // It outlives this page, so that a look at another one does not miss a deadline.
      return await upload(route, file, show, sending.signal, organizerToken());
    } catch (error) {
      if (sending.signal.aborted) setText(status, "The upload was cancelled.");
      const shown = error instanceof Unreachable ? new Error(LOST) : error;
      if (signal.aborted && shown instanceof Error) toast(`${file.name}: ${shown.message}`);
      throw shown;
    } finally {
      progress.hidden = true;
      over.abort();
    }
  }

  /**
   * @param {SubmissionPage} page
   * @param {Uploads} uploads
   */
  function update(page, uploads) {
    const isFirst = latest === undefined;
    const wanted = isFirst ? query.get("tournament") : tournament.value;
    latest = { page, uploads };
    setText(refusal, page.refusal ? `${sentence(page.refusal)}.` : "");
    const own = page.submissions.find(({ number }) => number === followed);
    if (own) {
      setText(status, `Submission ${own.number} ${OUTCOMES[own.status] ?? "is handed in"}.`);
      status.dataset.status = own.status;
    } else delete status.dataset.status;

    // A chosen tournament stays so when it closes, so that a late upload is told that it is late.
    const entries = page.tournaments.filter(
      (entry) =>
        entry.id === wanted || (takesHandIns(entry) && games.some((it) => it.name === entry.game)),
    );
    if (!isFirst && String(entries.map(({ id }) => id)) === String(offered.map(({ id }) => id)))
      return;
    offered = entries;
    const asked = entries.find(({ id }) => id === wanted);
    const usual = asked ?? (query.has("game") ? undefined : entries[0]);
    /** @type {[string, string][]} */
    const choices = entries.map(({ id, name }) => [id, name]);
    offer(tournament, [...choices, ["", "None"]], "");
    tournamentField.hidden = entries.length === 0;
    if (!isFirst) return;
    tournament.value = usual?.id ?? "";
    const name = query.get("game") ?? page.submissions[0]?.game;
    game.selectedIndex = Math.max(
      0,
      games.findIndex((it) => it.name === name),
    );
    aim();
  }

  const form = taskForm(
    handIn,
    refusal,
    picker.element,
    el(
      "div",
      { class: "fields" },
      field("Game", game),
      tournamentField,
      field("Note", note, "For your own list."),
      field("Class", className, "Only if the file has several Bot classes."),
    ),
    setup.element,
    progress,
    el("div", { class: "row end" }, status, el("button", { class: "button primary" }, "Hand in")),
  );
  return { element: card("New submission", form), update };
}

/** @param {Entry} entry */
const takesHandIns = ({ status, withdrawn, hand_in }) =>
  status === "scheduled" && !withdrawn && !hand_in?.frozen;

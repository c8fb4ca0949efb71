import { call } from "../api.js";
import { attempt, filePicker } from "../controls.js";
import { el, fill, icon, placard, setText } from "../dom.js";
import { matchLink } from "../routes.js";

/** @import { PageContext } from "../routes.js" */

/** @param {PageContext} context */
export async function showReplayOpener({ root, signal }) {
  document.title = "Open a replay · Fogline";
  const problem = el("p", { class: "problem", role: "alert" });
  const picker = filePicker({ hidden: true }, ([file]) => open(file));
  const choose = el(
    "button",
    { class: "button primary large", onclick: () => picker.click() },
    icon("upload"),
    "Choose a file",
  );

  /** @param {File | undefined} file */
  function open(file) {
    if (!file) return;
    setText(problem, "");
    const upload = async () => {
      const { id } = await call("POST", "replays", file, signal);
      location.assign(matchLink(id));
    };
    attempt(choose, upload, (text) => setText(problem, `${file.name}: ${text}`));
  }

  addEventListener("dragover", (event) => event.preventDefault(), { signal });
  addEventListener(
    "drop",
    (event) => {
      event.preventDefault();
      open(event.dataTransfer?.files[0]);
    },
    { signal },
  );

  const about =
    "Choose a .fogline file, or drop it here. The server plays its moves again to verify it. " +
    "It appears in no list.";
  const zone = placard("Study a saved match", el("p", {}, about), choose, picker, problem);
  zone.classList.add("drop-zone");
  const heading = el("header", { class: "page-head" }, el("h1", {}, "Open a replay"));
  fill(root, el("div", { class: "stack slim" }, heading, zone));
}

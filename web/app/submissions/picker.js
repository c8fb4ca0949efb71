// Choosing what to hand in: a file, several, or a folder, by a dialog or by dropping them.

import { attempt } from "../controls.js";
import { el, icon, setText } from "../dom.js";
import { counted } from "../wording.js";
import { tarGz } from "./archive.js";
import { MB, fileSize } from "./parts.js";

/** @import { Member } from "./archive.js" */
/** @import { Uploads } from "./types.js" */

const NOTHING = "Drop a .py file, a .zip, a .tar.gz or the bot's folder here.";
const MAX_FOLDER_NAME_LENGTH = 40;

/**
 * As `fogline submit` does: hidden files often hold secrets, and no bot needs its caches.
 * @param {string} name
 */
const isLeftOut = (name) => name.startsWith(".") || ["__pycache__", "__MACOSX"].includes(name);

/** @param {Member[]} members */
function needed(members) {
  const marks = members.filter(({ path }) => path.endsWith("/pyvenv.cfg"));
  const environments = marks.map(({ path, file }) => path.slice(0, -file.name.length));
  return members.filter(
    ({ path }) =>
      !path.split("/").some(isLeftOut) && !environments.some((it) => path.startsWith(it)),
  );
}

/**
 * @param {FileSystemEntry} entry
 * @param {string} path
 * @returns {Promise<Member[]>}
 */
async function filesIn(entry, path) {
  if (entry.isFile) {
    const found = /** @type {FileSystemFileEntry} */ (entry);
    return [{ path, file: await new Promise((...settle) => found.file(...settle)) }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {Member[][]} */
  const members = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((...settle) => reader.readEntries(...settle));
    if (batch.length === 0) return members.flat();
    for (const inner of batch.filter(({ name }) => !isLeftOut(name))) {
      members.push(await filesIn(inner, path ? `${path}/${inner.name}` : inner.name));
    }
  }
}

/** @param {Member[]} members */
const sizeOf = (members) => members.reduce((sum, { file }) => sum + file.size, 0);

/**
 * @param {AbortSignal} signal
 * @param {() => void} onChosen
 */
export function filePicker(signal, onChosen) {
  /** @type {{ name: string, members: Member[], isFolder: boolean } | null} */
  let chosen = null;
  const about = el("p", { role: "status" }, NOTHING);
  const files = el("input", { type: "file", multiple: true, hidden: true, "aria-label": "File" });
  const folder = el("input", {
    type: "file",
    webkitdirectory: true,
    hidden: true,
    "aria-label": "Folder",
  });
  /** @type {(input: HTMLInputElement, label: string) => HTMLElement} */
  const opener = (input, label) =>
    el("button", { type: "button", class: "button", onclick: () => input.click() }, label);
  const element = el(
    "div",
    { class: "file-picker" },
    icon("upload"),
    about,
    el("div", { class: "row" }, opener(files, "Choose a file"), opener(folder, "Choose a folder")),
    files,
    folder,
  );

  /**
   * @param {Member[]} members
   * @param {string} [folderName]
   */
  function choose(members, folderName) {
    const isFolder = folderName !== undefined || members.length > 1;
    const kept = isFolder ? needed(members) : members;
    const name = folderName ?? (isFolder ? "bot" : members[0].path);
    chosen = { name, members: kept, isFolder };
    const skipped = isFolder && "hidden files and caches are left out";
    const facts = [name, isFolder && counted(kept.length, "file"), fileSize(sizeOf(kept)), skipped];
    setText(about, facts.filter(Boolean).join(" · "));
    element.classList.add("filled");
    onChosen();
  }

  files.onchange = () => {
    const members = [...(files.files ?? [])].map((file) => ({ path: file.name, file }));
    if (members.length > 0) choose(members);
    files.value = ""; // or the same file, once mended, could not be chosen again
  };
  folder.onchange = () => {
    const found = [...(folder.files ?? [])];
    const name = found[0]?.webkitRelativePath.split("/")[0];
    const below = (/** @type {File} */ file) => file.webkitRelativePath.slice(name.length + 1);
    if (found.length > 0)
      choose(
        found.map((file) => ({ path: below(file), file })),
        name,
      );
    folder.value = "";
  };

  /** @param {DataTransfer} dropped */
  async function take(dropped) {
    const items = [...dropped.items].filter(({ kind }) => kind === "file");
    // Both must be asked for before the event is over.
    const found = items.map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
    const [{ entry: first }] = found;
    if (found.length === 1 && first?.isDirectory)
      return choose(await filesIn(first, ""), first.name);
    const members = found.map(({ entry, file }) =>
      entry?.isDirectory ? filesIn(entry, entry.name) : file ? [{ path: file.name, file }] : [],
    );
    choose((await Promise.all(members)).flat());
  }

  /** @param {DragEvent} event */
  function onDrag(event) {
    const { type, target, dataTransfer } = event;
    // A setup's editor may take a file of its own.
    const isTaken = target instanceof Element && target.matches("[type=file]");
    if (isTaken || !dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    element.classList.toggle("dragged-over", type === "dragover");
    if (type === "drop") attempt(element, () => take(dataTransfer));
  }
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    addEventListener(type, onDrag, { signal });
  }

  /**
   * The one file to send.
   * @param {Uploads} uploads
   */
  async function read({ upload_mb, environment }) {
    if (!chosen) throw new Error("Choose a file or a folder first.");
    const { name, members, isFolder } = chosen;
    if (members.length === 0) throw new Error(`There are no files in “${name}”.`);
    /** @type {(size: number, limitMb: number, how: string) => void} */
    const checkSize = (size, limitMb, how) => {
      if (size <= limitMb * MB) return;
      throw new Error(`“${name}” is ${fileSize(size)}${how}; a submission may be ${limitMb} MB.`);
    };
    if (isFolder) checkSize(sizeOf(members), environment?.limits.size_mb ?? Infinity, " unpacked");
    // A browser will not read a file that was saved again after it was chosen.
    const stale = () => Promise.reject(new Error(`“${name}” has changed. Choose it again.`));
    let [{ file }] = members;
    if (isFolder) {
      const stem = [...name].slice(0, MAX_FOLDER_NAME_LENGTH).join("");
      file = new File([await tarGz(members).catch(stale)], `${stem}.tar.gz`);
    } else await file.slice(0, 1).arrayBuffer().catch(stale);
    checkSize(file.size, upload_mb, isFolder ? " when packed" : "");
    return file;
  }

  function clear() {
    chosen = null;
    setText(about, NOTHING);
    element.classList.remove("filled");
  }

  return { element, read, clear };
}

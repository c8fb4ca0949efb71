// An option whose value comes from JSON files. The server reads them, as the commands would.

import { Gzipped, call, queryString } from "../api.js";
import { filePicker } from "../controls.js";
import { el, fill } from "../dom.js";

/** @import { Input } from "./options.js" */

/**
 * The files take the place of `scalar` once they are chosen. Several may come one at a time.
 * @param {string} label
 * @param {Input | null} scalar
 * @param {Record<string, string>} [parts] For a value of several files, each key's file name.
 * @returns {Input}
 */
export function jsonInput(label, scalar, parts) {
  /** @type {Map<string, { name: string, read: () => Promise<unknown> }>} By the part's key. */
  const chosen = new Map();
  const names = Object.values(parts ?? {}).join(", ");
  const attributes = { accept: ".json", multiple: Boolean(parts), "aria-label": `${label}, as JSON` };
  const picker = filePicker({ ...attributes, class: "unnamed" }, (files) => {
    // A file of the wrong name stays only until the next choice.
    for (const key of chosen.keys()) if (parts && !(key in parts)) chosen.delete(key);
    for (const file of files) chosen.set(keyOf(file.name), { name: file.name, read: reader(file) });
    draw();
  });
  const list = el("ul", { class: "row chosen-files" });

  /** @param {string} file */
  function keyOf(file) {
    const isNamed = (/** @type {string} */ key) => parts?.[key].toLowerCase() === file.toLowerCase();
    return parts ? (Object.keys(parts).find(isNamed) ?? `/${file}`) : "";
  }

  function draw() {
    scalar?.control.toggleAttribute("disabled", chosen.size > 0);
    const items = [...chosen].map(([key, { name }]) => {
      function onclick() {
        chosen.delete(key);
        draw();
        picker.dispatchEvent(new Event("change", { bubbles: true }));
      }
      const remove = { type: "button", class: "link", "aria-label": `Remove ${name}`, onclick };
      return el("li", {}, name, " ", el("button", remove, "Remove"));
    });
    fill(list, items);
  }

  async function read() {
    if (chosen.size === 0) return scalar?.read();
    const entries = [...chosen].map(async ([key, { name, read }]) => {
      try {
        if (parts && !(key in parts)) throw new Error(`${name} is none of ${names}.`);
        return [key, await read()];
      } catch (error) {
        throw new Error(`${label}: ${/** @type {Error} */ (error).message}`);
      }
    });
    const values = Object.fromEntries(await Promise.all(entries));
    return parts ? values : values[""];
  }

  const hasFiles = () => chosen.size > 0;
  if (!scalar) return { control: picker, extra: list, read, hasFiles };
  const hint = el("small", {}, parts ? `Or your own ${names}:` : "Or your own:");
  const extra = el("div", { class: "row" }, hint, picker, list);
  return { control: scalar.control, extra, read, hasFiles };
}

/**
 * Gives the file's contents as they were when it was chosen.
 * @param {File} file
 */
function reader(file) {
  const bytes = Gzipped.of(file).catch(() => null);
  /** @type {unknown} */
  let contents;
  return async () => {
    const body = await bytes;
    if (!body) throw new Error(`${file.name} cannot be opened; choose it again.`);
    const path = `option-files${queryString({ filename: file.name })}`;
    return (contents ??= await call("POST", path, body));
  };
}

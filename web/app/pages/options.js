// A form for a game's options, made from its config schema.

import { field, menu } from "../controls.js";
import { el } from "../dom.js";
import { spelledOut } from "../wording.js";

/** @typedef {Record<string, any>} Schema */

/**
 * `read` gives undefined for what is left at its default, and throws for what cannot be read.
 * @typedef {{ control: HTMLElement, extra?: HTMLElement, read: () => unknown }} Input
 */

/**
 * Options with no default of their own are for the few, so they come apart from the `common` ones.
 * @param {Schema} schema
 */
export function optionFields(schema) {
  const options = Object.entries(schema.properties ?? {}).map(([name, property]) => {
    const label = spelledOut(name);
    const { control, extra, read } = inputFor(label, property, alternatives(property, schema));
    const element = field(label, control, property.description);
    if (extra) element.append(extra);
    const common = (property.default ?? null) !== null && typeof property.default !== "object";
    return { name, element, read, common };
  });
  return {
    common: options.filter(({ common }) => common).map(({ element }) => element),
    rare: options.filter(({ common }) => !common).map(({ element }) => element),
    async read() {
      const values = await Promise.all(options.map(({ read }) => read()));
      return Object.fromEntries(options.map(({ name }, index) => [name, values[index]]));
    },
  };
}

/**
 * The forms that a value may take, null aside.
 * @param {Schema} property
 * @param {Schema} root
 * @returns {Schema[]}
 */
function alternatives(property, root) {
  if (property.$ref) return [root.$defs?.[property.$ref.split("/").at(-1)] ?? {}];
  const choices = property.anyOf ?? property.oneOf;
  if (!choices) return property.type === "null" ? [] : [property];
  return choices.flatMap((/** @type {Schema} */ choice) => alternatives(choice, root));
}

/**
 * @param {string} label
 * @param {Schema} property
 * @param {Schema[]} forms
 * @returns {Input}
 */
function inputFor(label, property, forms) {
  const whole = forms.filter(({ type }) => ["object", "array", undefined].includes(type));
  const scalars = forms.filter((form) => !whole.includes(form) || form.enum);
  if (scalars.length === 0) return jsonInput(label, null);
  const scalar = scalarInput(property, scalars);
  if (scalars.length === forms.length) return scalar;
  // Such as a scenario: one that is built in, by name, or one's own, from a file.
  return jsonInput(label, scalar);
}

/**
 * @param {Schema} property
 * @param {Schema[]} forms
 * @returns {Input}
 */
function scalarInput(property, forms) {
  const usual = property.default ?? null;
  /** @param {unknown} value */
  const unlessUsual = (value) => (value === usual ? undefined : value);
  const form = { ...property, ...forms[0] };

  if (form.type === "boolean" && usual !== null) {
    const control = el("input", { type: "checkbox", checked: usual });
    return { control, read: () => unlessUsual(control.checked) };
  }
  const listed = forms.flatMap(
    (each) => each.enum ?? (each.type === "boolean" ? [true, false] : (each.const ?? [])),
  );
  const suggested = listed.length > 0 ? listed : form.type === "string" && property.examples;
  if (suggested) {
    const values = [...new Set([usual, ...suggested])];
    const control = menu(values.map((it) => [String(it), spelledOut(String(it ?? "default"))]));
    return { control, read: () => unlessUsual(values[control.selectedIndex]) };
  }
  const numeric = ["integer", "number"].includes(form.type);
  const limits = {
    min: form.minimum,
    max: form.maximum,
    step: form.type === "integer" ? 1 : "any",
  };
  const control = el("input", {
    value: usual ?? "",
    placeholder: usual ?? "Default",
    ...(numeric ? { type: "number", ...limits } : {}),
  });
  const typed = () => (numeric ? control.valueAsNumber : control.value.trim());
  return { control, read: () => (control.value.trim() ? unlessUsual(typed()) : undefined) };
}

/**
 * A value from a JSON file, which takes the place of `scalar` once it is chosen.
 * @param {string} label
 * @param {Input | null} scalar
 * @returns {Input}
 */
function jsonInput(label, scalar) {
  const picker = el("input", { type: "file", accept: ".json", "aria-label": `${label}, as JSON` });
  const forget = el("button", { type: "button", class: "link", hidden: true }, "Remove the file");
  function changed() {
    forget.hidden = !picker.value;
    scalar?.control.toggleAttribute("disabled", Boolean(picker.value));
  }
  picker.onchange = changed;
  forget.onclick = () => {
    picker.value = "";
    changed();
  };
  async function read() {
    const file = picker.files?.[0];
    if (!file) return scalar?.read();
    const text = await file.text();
    try {
      return JSON.parse(text);
    } catch (error) {
      throw new Error(`${label}: ${file.name} is not JSON in UTF-8. ${error}`);
    }
  }
  if (!scalar) return { control: picker, extra: forget, read };
  const extra = el("div", { class: "row" }, el("small", {}, "Or your own:"), picker, forget);
  return { control: scalar.control, extra, read };
}

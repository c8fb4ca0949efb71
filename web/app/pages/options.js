// A form for a game's options, made from its config schema.

import { field, menu, offer } from "../controls.js";
import { el } from "../dom.js";
import { optionLabel, spelledOut } from "../wording.js";
import { jsonInput } from "./option-files.js";

/** @typedef {Record<string, any>} Schema */

/**
 * `read` gives undefined for what is left at its default, and throws for what cannot be read.
 * @typedef {object} Input
 * @property {HTMLElement} control
 * @property {() => unknown} read
 * @property {HTMLElement} [extra]
 * @property {(count: number) => void} [setSeats]
 * @property {() => boolean} [hasFiles]
 */

/**
 * Options with no default of their own are for the few, so they come apart from the `common` ones.
 * @param {Schema} schema
 */
export function optionFields(schema) {
  const options = Object.entries(schema.properties ?? {}).map(([name, property]) => {
    const label = optionLabel(name, schema);
    const common = (property.default ?? null) !== null && typeof property.default !== "object";
    if (property["x-bits"]) return { name, common, ...bitsField(label, property) };
    const input = inputFor(label, property, alternatives(property, schema));
    // A seat option's description gives its numbers, which the menu hides.
    const element = field(label, input.control, input.setSeats ? "" : property.description);
    if (input.extra) element.append(input.extra);
    return { name, common, element, ...input };
  });
  return {
    common: options.filter(({ common }) => common).map(({ element }) => element),
    rare: options.filter(({ common }) => !common).map(({ element }) => element),
    /** @param {number} count */
    setSeats(count) {
      for (const option of options) if ("setSeats" in option) option.setSeats?.(count);
    },
    /** @param {string} fault As the server words it, by the options' names. */
    explain(fault) {
      const label = (/** @type {string} */ name) =>
        Object.hasOwn(schema.properties ?? {}, name) ? `“${optionLabel(name, schema)}”` : name;
      const [, first, rest] = /^(?:bad \S+ config: )?(\w+(?=: ))?(.*)/s.exec(fault) ?? [];
      // What a file holds, or the person typed, may be called as an option is.
      const inFile = options.some((it) => it.name === first && "hasFiles" in it && it.hasFiles?.());
      const names = /(?<!\w)'[^']*'|\b[a-z]+(_[a-z]+)+\b/g;
      return (first ? label(first) : "") + (inFile ? rest : rest.replace(names, label));
    },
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
  if (property["x-seat"]) return seatInput(property);
  if (forms.length === 1 && forms[0].type === "array" && isText(forms[0].items)) return listInput();
  const whole = forms.filter(({ type }) => ["object", "array", undefined].includes(type));
  const scalars = forms.filter((form) => !whole.includes(form) || form.enum);
  if (scalars.length === 0) return jsonInput(label, null, property["x-files"]);
  const scalar = scalarInput(property, scalars);
  if (scalars.length === forms.length) return scalar;
  // Such as a scenario: one that is built in, by name, or one's own, from a file.
  return jsonInput(label, scalar, property["x-files"]);
}

/** @param {Schema} [form] */
const isText = (form) =>
  (form?.anyOf ?? [form]).some((/** @type {Schema} */ each) => each?.type === "string");

/** @returns {Input} */
function listInput() {
  const control = el("input", { placeholder: "Separated by commas", spellcheck: "false" });
  function read() {
    const items = control.value.split(",").map((item) => item.trim());
    return items.some(Boolean) ? items.filter(Boolean) : undefined;
  }
  return { control, read };
}

/**
 * A number that is the sum of what is ticked.
 * @param {string} label
 * @param {Schema} property
 */
function bitsField(label, property) {
  /** @type {[number, string][]} */
  const bits = property["x-bits"];
  const boxes = bits.map(([bit]) =>
    el("input", { type: "checkbox", checked: Boolean(property.default & bit) }),
  );
  const choices = bits.map(([, text], index) => el("label", {}, boxes[index], text));
  return {
    element: el("fieldset", { class: "field check" }, el("legend", {}, label), choices),
    read: () => bits.reduce((sum, [bit], index) => sum + (boxes[index].checked ? bit : 0), 0),
  };
}

/**
 * @param {Schema} property
 * @returns {Input}
 */
function seatInput(property) {
  const control = menu([]);
  /** @param {number} count */
  function setSeats(count) {
    /** @type {[string, string][]} */
    const seats = Array.from({ length: count }, (_, seat) => [`${seat}`, `Seat ${seat + 1}`]);
    offer(control, [...Object.entries(property["x-seat"]), ...seats], String(property.default));
  }
  return { control, setSeats, read: () => (control.value ? Number(control.value) : undefined) };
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

// The painter's choice of tool, ground and building. The server draws the buttons, and may draw
// them again after a save.

import { find } from "./staff-page.js";

/** @typedef {"tool" | "ground" | "building"} Group */

const painter = find("#painter", HTMLElement);

/** @type {Partial<Record<string, string>>} */
const picked = {};

/** @param {Group} group */
const buttons = (group) => [...painter.querySelectorAll("input")].filter(({ name }) => name === group);

/** @param {Group} group */
export const choice = (group) => buttons(group).find(({ checked }) => checked);

/**
 * Returns how each ground or building is called and drawn, by its symbol or key.
 * @param {Group} group
 */
export function looks(group) {
  return new Map(
    buttons(group).map(({ value, dataset: { name = "", glyph = "", color = "" } }) => [value, { name, glyph, color }]),
  );
}

/** Whether the chosen tool lays ground. */
export const paints = () => ["pencil", "rectangle", "fill"].includes(choice("tool")?.value ?? "");

export function ground() {
  const button = choice("ground");
  return button && { symbol: button.value, key: button.dataset.name ?? "" };
}

/**
 * @param {Group} group
 * @param {string | undefined} value
 */
export function pick(group, value) {
  const button = buttons(group).find((b) => b.value === value);
  if (!button) return;
  [button.checked, picked[group]] = [true, value];
}

/** Checks again what was chosen, or else the first. */
export function restore() {
  for (const group of /** @type {Group[]} */ (["ground", "building"])) {
    pick(group, picked[group]);
    if (!choice(group)) pick(group, buttons(group)[0]?.value);
  }
}

// A click, and not a change, so that the ground that is already chosen takes up the pencil too.
painter.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLInputElement) || target.type !== "radio") return;
  picked[target.name] = target.value;
  if (target.name === "ground" && !paints()) pick("tool", "pencil");
});

painter.addEventListener("keydown", ({ key, target, ctrlKey, metaKey, altKey }) => {
  if (ctrlKey || metaKey || altKey || (target instanceof HTMLInputElement && target.type !== "radio")) return;
  pick("tool", buttons("tool").find((b) => b.ariaKeyShortcuts === key.toUpperCase() && b.checkVisibility())?.value);
});

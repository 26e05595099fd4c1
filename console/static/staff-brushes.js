// A painter's choice of tool, and of what it lays: each a group of radio buttons. The server draws
// them, and may draw them again after a save.

import { find } from "./staff-page.js";

const painter = find("#painter", HTMLElement);

/** @type {Partial<Record<string, string>>} */
const picked = {};

const radios = () => [...painter.querySelectorAll("input")].filter(({ type }) => type === "radio");

/** @param {string} group */
export const buttons = (group) => radios().filter(({ name }) => name === group);

/** @param {string} group */
export const choice = (group) => buttons(group).find(({ checked }) => checked);

/** Whether the chosen tool lays ground. */
export const paints = () => ["pencil", "rectangle", "fill"].includes(choice("tool")?.value ?? "");

/**
 * @param {string} group
 * @param {string | undefined} value
 */
export function pick(group, value) {
  const button = buttons(group).find((b) => b.value === value);
  if (!button) return;
  [button.checked, picked[group]] = [true, value];
}

/** Checks again what was chosen, or else the first. */
export function restore() {
  for (const group of new Set(radios().map(({ name }) => name))) {
    if (!choice(group)) pick(group, picked[group]);
    if (!choice(group)) pick(group, buttons(group)[0]?.value);
  }
}

// A click, and not a change, so that the brush that is already chosen takes up its tool too.
painter.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLInputElement) || target.type !== "radio") return;
  picked[target.name] = target.value;
  if (target.name === "ground" && !paints()) pick("tool", "pencil");
  else pick("tool", target.name);
});

painter.addEventListener("keydown", ({ key, target, ctrlKey, metaKey, altKey }) => {
  if (ctrlKey || metaKey || altKey || (target instanceof Element && target.matches("select, input:not([type=radio])"))) return;
  pick("tool", buttons("tool").find((b) => b.ariaKeyShortcuts === key.toUpperCase() && b.checkVisibility())?.value);
});

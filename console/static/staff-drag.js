// Reorders a list by dragging an item's number. Its arrow buttons do the same from the keyboard.

import { press } from "./staff-save.js";

/** @type {{item: HTMLElement, action: string} | undefined} */
let dragged;

/**
 * Returns the item of the same list that an event is over.
 * @param {DragEvent} event
 */
function under({ target }) {
  return [...(dragged?.item.parentElement?.children ?? [])].find((item) => target instanceof Node && item.contains(target));
}

/** @param {Element} item */
const position = (item) => [...(item.parentElement?.children ?? [])].indexOf(item);

function unmark() {
  document.querySelector("[data-drop]")?.removeAttribute("data-drop");
}

document.addEventListener("dragstart", ({ target, dataTransfer }) => {
  if (!(target instanceof HTMLElement) || !target.dataset.move || !target.parentElement) return;
  dragged = { item: target.parentElement, action: target.dataset.move };
  dataTransfer?.setData("application/x-waystone-item", dragged.action);
  dataTransfer?.setDragImage(dragged.item, 12, 12);
});

document.addEventListener("dragover", (event) => {
  const over = under(event);
  unmark();
  if (!dragged || !over || over === dragged.item) return;
  event.preventDefault();
  over.setAttribute("data-drop", position(over) < position(dragged.item) ? "before" : "after");
});

document.addEventListener("drop", (event) => {
  const over = under(event);
  if (!dragged || !over) return;
  event.preventDefault();
  press({ do: dragged.action, to: String(position(over)) });
});

document.addEventListener("dragend", () => {
  dragged = undefined;
  unmark();
});

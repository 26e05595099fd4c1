// Brings a document's other pages into its editor: its uses and history beside the form, and
// Rename and Delete as dialogs. Each is a page of its own to a browser with no script.

import { find, load } from "./staff-page.js";

/** @param {string} address */
async function panelAt(address) {
  const answer = await load(address).catch(() => undefined);
  return answer?.page.querySelector(".panel");
}

/** @param {Element} slot */
async function fill(slot) {
  const panel = await panelAt(slot.getAttribute("data-panel") ?? "");
  if (!panel) return; // Its link is still there.
  const count = document.getElementById(`${slot.id}-count`);
  if (count) count.textContent = panel.getAttribute("data-count");
  slot.replaceChildren(panel);
}

for (const slot of document.querySelectorAll("[data-panel]")) {
  const refill = () => slot.checkVisibility() && fill(slot);
  if (slot.matches("#uses")) fill(slot);
  else {
    refill();
    document.addEventListener("saved", refill);
    document.querySelector(".tabs")?.addEventListener("change", refill);
  }
}

/**
 * Shows the page at an address as a dialog, or else goes there.
 * @param {string} address
 */
export async function openDialog(address) {
  const panel = await panelAt(address);
  if (!panel) return location.assign(address);
  const dialog = find("#dialog", HTMLDialogElement);
  dialog.replaceChildren(panel);
  panel.querySelector(".cancel")?.addEventListener("click", (event) => {
    event.preventDefault();
    dialog.close();
  });
  dialog.showModal();
  panel.querySelector("input[autofocus]")?.closest("input")?.select();
}

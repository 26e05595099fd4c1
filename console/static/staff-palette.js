// Ctrl+K: shows the search page's hits in a dialog, as the author types.

import { Choices } from "./staff-choices.js";
import { find } from "./staff-page.js";

const opener = document.getElementById("open-palette");

if (opener instanceof HTMLAnchorElement) {
  const dialog = find("#palette", HTMLDialogElement);
  const choices = new Choices(dialog, { address: () => opener.href, list: "hits", note: "hits-note" });
  const open = (/** @type {Event} */ event) => {
    event.preventDefault();
    if (dialog.open) return dialog.close();
    dialog.showModal();
    choices.begin();
  };
  opener.addEventListener("click", open);
  document.addEventListener("keydown", (event) => {
    if ((event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "k") open(event);
  });
  dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
}

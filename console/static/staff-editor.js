// Makes the document editor quick. The page works without this: the server draws the same HTML
// either way.

import "./staff-drag.js";
import "./staff-leave.js";
import "./staff-picker.js";
import { openDialog } from "./staff-panels.js";
import { autosaves, edited, flush, form, press, travel } from "./staff-save.js";

const root = document.documentElement;

form.addEventListener("submit", (event) => {
  const action = event.submitter instanceof HTMLButtonElement ? event.submitter.value : "save";
  if (action === "save" && !autosaves()) return;
  event.preventDefault();
  if (action !== "save") return void press({ do: action });
  edited();
  flush();
});

form.addEventListener("input", ({ target }) => {
  if (!(target instanceof HTMLElement) || !target.closest(".controls")) return;
  if (target.matches("[data-steers]")) return void press({ do: "redraw" });
  // A slider or a colour well stands beside the text that is posted.
  const [aid, text] = target.closest(".compound")?.querySelectorAll("input") ?? [];
  if (aid && text) {
    if (target === aid) text.value = aid.value;
    else aid.value = text.value || text.placeholder;
  }
  edited((text ?? target).id);
});

// An answer that is on its way will replace the controls, and anything entered meanwhile with them.
for (const type of ["beforeinput", "click"]) {
  form.addEventListener(type, (event) => {
    if (!root.ariaBusy) return;
    event.preventDefault();
    event.stopPropagation();
  });
}

document.addEventListener("click", async (event) => {
  const target = event.target instanceof Element ? event.target.closest("#undo, #redo, [data-dialog], a[href^='#at']") : null;
  if (!target || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (target.id === "undo" || target.id === "redo") return travel(target.id);
  const popover = target.closest("[popover]");
  if (popover instanceof HTMLElement) popover.hidePopover();
  const address = target.getAttribute("href") ?? "";
  if (address.startsWith("#")) return reveal(document.getElementById(address.slice(1)));
  await flush();
  await openDialog(address);
});

/** @param {HTMLElement | null} control */
function reveal(control) {
  for (const fold of form.querySelectorAll("details")) fold.open ||= fold.contains(control);
  control?.scrollIntoView({ block: "center" });
  control?.focus();
}

document.addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || document.querySelector("dialog[open]")) return;
  const key = event.key.toLowerCase();
  // Within text, these keys are the browser's own.
  const inText = event.target instanceof Element && event.target.matches("textarea, [type=text]");
  if (key === "s") document.getElementById("save")?.click();
  else if (key === "z" && !inText) travel(event.shiftKey ? "redo" : "undo");
  else return;
  event.preventDefault();
});

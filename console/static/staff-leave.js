// Sees that leaving the editor loses nothing. A link or another form waits for the save. A tab
// that closes sends it on the way out, and leaves a copy that the next visit sends again.

import { flash } from "./staff-page.js";
import { autosaves, currentDocument, fields, flush, form, pending, resend, stuck } from "./staff-save.js";

const stash = `unsaved ${form.dataset.author} ${form.action}`;

/** Set while the author is leaving their work on purpose, or sending it. */
let leaving = false;

document.addEventListener("click", async (event) => {
  const link = event.target instanceof Element ? event.target.closest("a[href]:not([href^='#'], [target], [data-dialog])") : null;
  if (!(link instanceof HTMLAnchorElement) || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
  leaving = link.id === "discard";
  if (leaving || !autosaves() || !pending()) return;
  event.preventDefault();
  await flush();
  location.assign(link.href);
});

window.addEventListener("submit", async (event) => {
  const { target, submitter } = event;
  if (event.defaultPrevented || !(target instanceof HTMLFormElement)) return;
  leaving = target === form;
  if (leaving || !autosaves() || !pending() || stuck()) return;
  event.preventDefault();
  await flush();
  setTimeout(() => target.requestSubmit(submitter));
});

window.addEventListener("beforeunload", (event) => {
  if (!leaving && stuck()) event.preventDefault();
});

window.addEventListener("pagehide", () => {
  if (leaving || !autosaves() || !(pending() || stuck())) return;
  const body = fields();
  // A browser refuses to send more than 64 KiB this way, which leaves it to the copy.
  fetch(form.action, { method: "POST", body, keepalive: true }).catch(() => undefined);
  localStorage.setItem(stash, String(body));
});

async function recover() {
  const body = localStorage.getItem(stash);
  const opened = currentDocument();
  if (!body || !(await resend(new URLSearchParams(body)))) return;
  localStorage.removeItem(stash);
  if (currentDocument() !== opened) flash(["The changes that you left here are back."]);
}

recover();

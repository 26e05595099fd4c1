// Has NPCs' lines written without leaving the editor: a dialog waits for them, and then shows them.

import { complaint, find, flash, load } from "./staff-page.js";
import { autosaves, flush, refresh } from "./staff-save.js";

const dialog = find("#dialog", HTMLDialogElement);

document.addEventListener("submit", async (event) => {
  const { target } = event;
  if (!(target instanceof HTMLFormElement) || !target.matches(".lines-request")) return;
  event.preventDefault();
  const body = new FormData(target);
  dialog.replaceChildren(find("#writing-lines", HTMLTemplateElement).content.cloneNode(true));
  dialog.showModal();
  await flush(); // They are written for the NPC as it is on the page.
  // A model may take a minute for each NPC, so only the server limits the wait.
  const answer = await load(target.action, { method: "POST", body, signal: null }).catch(() => undefined);
  const panel = answer?.page.querySelector(".panel");
  if (!panel) {
    dialog.close();
    return flash(answer ? complaint(answer.page) : ["The server is out of reach. Any lines that it wrote are in the draft."], true);
  }
  const done = find(".cancel", HTMLAnchorElement, panel);
  done.addEventListener("click", (click) => {
    click.preventDefault();
    dialog.close();
  });
  dialog.replaceChildren(panel);
  dialog.addEventListener("close", () => (autosaves() ? refresh(true) : location.assign(done.href)), { once: true });
  if (!dialog.open) dialog.showModal();
  done.focus();
});

// Reviews a map again after each choice, without leaving the page, which would let go of its files.

import { complaint, find, flash, load } from "./staff-page.js";

const form = find("form#map", HTMLFormElement);
const review = find("#review", HTMLElement);

/** Counts reviews, so that a slow answer cannot replace a later one. */
let latest = 0;

// Enter in a box is a change too.
form.addEventListener("submit", (event) => event.submitter?.id === "apply" || event.preventDefault());

form.addEventListener("change", async ({ target }) => {
  // The choices were about other files.
  if (target instanceof Element && target.matches("#files, #path")) for (const part of review.querySelectorAll(".matching")) part.remove();
  if (target instanceof Element && target.matches("#files")) review.replaceChildren();
  if (!form.checkValidity()) return;
  const mine = ++latest;
  review.ariaBusy = "true";
  const answer = await load(form.action, { method: "POST", body: new FormData(form) }).catch(() => undefined);
  if (mine !== latest) return;
  review.ariaBusy = null;
  const next = answer?.page.getElementById("review");
  if (!next) return flash(answer ? complaint(answer.page) : ["The files could not be sent. If they have changed, choose them again."], true);
  document.querySelector(".flash.bad")?.remove();
  const [focused, { scrollY }] = [document.activeElement?.id, window];
  review.replaceChildren(...next.childNodes);
  window.scrollTo(0, scrollY);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
});

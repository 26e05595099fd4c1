// Makes the document editor quick. Every page works without this: the server draws the same
// HTML either way, and here it replaces the page in place, so the scroll and the focus stay.

const root = document.documentElement;

/** Set while a form is leaving the page on purpose. */
let leaving = false;

function editor() {
  return document.querySelector("form#editor");
}

/** @param {...(Node | string)} words */
function warn(...words) {
  const flash = document.createElement("p");
  flash.className = "flash bad";
  flash.role = "alert";
  flash.append(...words);
  document.querySelector(".flash")?.remove();
  document.body.append(flash);
}

/**
 * @param {Document} page
 * @param {boolean} saving
 */
function replaceWith(page, saving) {
  const { activeElement } = document;
  const caret = activeElement instanceof HTMLInputElement || activeElement instanceof HTMLTextAreaElement;
  const selection = caret ? activeElement.selectionStart : null;
  const { scrollY } = window;
  const wanted = page.querySelector("[autofocus]")?.id;

  document.title = page.title;
  document.body.replaceWith(page.body);
  window.scrollTo(0, scrollY);

  const next = document.getElementById(wanted ?? activeElement?.id ?? "");
  next?.focus({ preventScroll: !wanted });
  if (!wanted && selection !== null && (next instanceof HTMLInputElement || next instanceof HTMLTextAreaElement)) {
    next.setSelectionRange(selection, selection);
  }
  if (saving && !wanted) document.querySelector("#notices .bad")?.scrollIntoView({ block: "nearest" });
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} button
 */
async function send(form, button) {
  const body = new URLSearchParams();
  for (const [name, value] of new FormData(form, button)) body.append(name, String(value));
  const response = await fetch(form.action, { method: "POST", body });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (page.getElementById("editor")) {
    if (response.redirected) history.replaceState(null, "", response.url);
    replaceWith(page, response.redirected || !response.ok);
  } else {
    warn(...(page.querySelector("main p")?.childNodes ?? [response.statusText]));
  }
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || form !== editor()) {
    leaving = form instanceof HTMLElement && form.matches(".confirm");
    return;
  }
  event.preventDefault();
  if (root.ariaBusy === "true") return;
  root.ariaBusy = "true";
  try {
    await send(form, event.submitter);
  } catch {
    warn("The server is out of reach. Your changes are still here, so try again.");
  } finally {
    root.ariaBusy = null;
  }
});

// The answer to a form replaces it, so anything typed while it is on its way would vanish.
document.addEventListener("beforeinput", (event) => {
  if (root.ariaBusy === "true") event.preventDefault();
});

/** @param {HTMLSelectElement} select */
function preview(select) {
  const { picture, link } = select.selectedOptions[0]?.dataset ?? {};
  const thumb = select.parentElement?.querySelector("img");
  if (thumb) {
    thumb.hidden = !picture;
    if (picture) thumb.src = picture;
  }
  const open = select.parentElement?.querySelector("a");
  if (open) {
    open.hidden = !link;
    if (link) open.href = link;
  }
}

document.addEventListener("input", ({ target }) => {
  editor()?.toggleAttribute("data-unsaved", true);
  if (target instanceof HTMLSelectElement) preview(target);
});

document.addEventListener("keydown", (event) => {
  const save = document.getElementById("save");
  if (save && event.key === "s" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    save.click();
  }
});

window.addEventListener("beforeunload", (event) => {
  if (!leaving && editor()?.hasAttribute("data-unsaved")) event.preventDefault();
});

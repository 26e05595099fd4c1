// The search that a reference or a picture is picked from. One popover serves every picker.

import { complaint, find, load } from "./staff-page.js";
import { press } from "./staff-save.js";

const PAUSE_MS = 120;
const GAP = 4;

const finder = find("#finder", HTMLElement);
const query = find("[role=combobox]", HTMLInputElement, finder);
const results = find("[role=listbox]", HTMLElement, finder);
const note = find("[role=status]", HTMLElement, finder);
const file = find("[type=file]", HTMLInputElement, finder);

/** @type {HTMLElement} */
let picker;
/** Counts searches, so that a slow answer cannot replace a later one. */
let latest = 0;
let timer = 0;
/** @type {Promise<void> | undefined} The search for what is typed, once it has begun. */
let searching;

const held = () => find("input", HTMLInputElement, picker);
const options = () => [...results.querySelectorAll("li")];

/** @param {HTMLElement} button */
function open(button) {
  picker = button.parentElement ?? button;
  finder.classList.toggle("pictures", picker.matches(".picture"));
  query.value = "";
  results.replaceChildren();
  note.textContent = "Searching…";
  finder.showPopover();
  place();
  query.focus({ preventScroll: true });
  searching = search();
}

function place() {
  if (!finder.matches(":popover-open")) return;
  const { top, bottom, left } = picker.getBoundingClientRect();
  const below = innerHeight - bottom > top;
  finder.style.left = `${Math.max(GAP, Math.min(left, innerWidth - finder.offsetWidth - 4 * GAP))}px`;
  finder.style.top = below ? `${bottom + GAP}px` : "auto";
  finder.style.bottom = below ? "auto" : `${innerHeight - top + GAP}px`;
  finder.style.maxHeight = `${Math.min(440, (below ? innerHeight - bottom : top) - 3 * GAP)}px`;
}

async function search() {
  const mine = ++latest;
  const address = new URL(picker.dataset.search ?? "", location.href);
  address.searchParams.set("q", query.value);
  const answer = await load(address.href).catch(() => undefined);
  if (mine !== latest) return;
  const found = answer?.page.getElementById("found");
  results.replaceChildren(...(found?.children ?? []));
  note.replaceChildren(...(answer?.page.getElementById("found-note")?.childNodes ?? ["The search failed. Type to try again."]));
  highlight(options().find((o) => !query.value && o.dataset.value === held().value) ?? options()[0]);
}

/** @param {HTMLElement | undefined} option */
function highlight(option) {
  for (const o of options()) o.ariaSelected = String(o === option);
  query.setAttribute("aria-activedescendant", option?.id ?? "");
  option?.scrollIntoView({ block: "nearest" });
}

/** @param {string} value */
function choose(value) {
  finder.hidePopover();
  held().value = value;
  find(".pick > span", HTMLElement, picker).textContent = value || "None";
  find(".pick", HTMLElement, picker).focus();
  press({ do: "redraw" });
}

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof Element)) return;
  const [button, option] = [target.closest(".pick"), target.closest("#finder [data-value]")];
  if (button instanceof HTMLElement) open(button);
  if (option instanceof HTMLElement) choose(option.dataset.value ?? "");
});

query.addEventListener("input", () => {
  clearTimeout(timer);
  searching = undefined;
  timer = setTimeout(() => {
    searching = search();
  }, PAUSE_MS);
});

query.addEventListener("keydown", async (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const current = () => options().findIndex((o) => o.ariaSelected === "true");
  if (step) {
    event.preventDefault();
    highlight(options().at((current() + step) % options().length));
  } else if (event.key === "Enter" && !event.isComposing) {
    event.preventDefault();
    clearTimeout(timer);
    await (searching ?? search());
    options()[current()]?.click();
  }
});

finder.addEventListener("focusout", ({ relatedTarget }) => {
  if (relatedTarget instanceof Node && !finder.contains(relatedTarget)) setTimeout(() => finder.hidePopover());
});

file.addEventListener("change", async () => {
  const body = new FormData();
  body.append("picture", file.files?.[0] ?? "");
  body.append("folder", file.dataset.folder ?? "");
  file.value = "";
  note.textContent = "Uploading…";
  const answer = await load(picker.dataset.search ?? "", { method: "POST", body }).catch(() => undefined);
  const uploaded = answer?.page.querySelector("#found li");
  if (uploaded instanceof HTMLElement) choose(uploaded.dataset.value ?? "");
  else note.replaceChildren(...(answer ? complaint(answer.page) : ["The server is out of reach. Try again."]));
});

window.addEventListener("scroll", place);
window.addEventListener("resize", place);

// The search that a reference, a picture or a sound is picked from. One popover serves every picker.

import { Choices } from "./staff-choices.js";
import { complaint, find, load } from "./staff-page.js";
import { press } from "./staff-save.js";

const GAP = 4;

const finder = find("#finder", HTMLElement);
const file = find("[type=file]", HTMLInputElement, finder);
const sample = new Audio();

/** @type {HTMLElement} */
let picker;

const held = () => find("input", HTMLInputElement, picker);
const choices = new Choices(finder, {
  address: () => picker.dataset.search ?? "",
  list: "found",
  note: "found-note",
  held: (option) => option.dataset.value === held().value,
});
const { note } = choices;

/** @param {HTMLElement} button */
function open(button) {
  picker = button.parentElement ?? button;
  finder.classList.toggle("pictures", picker.matches(".picture"));
  finder.classList.toggle("sounds", picker.matches(".sound"));
  file.accept = file.dataset[picker.matches(".sound") ? "sounds" : "pictures"] ?? "";
  finder.showPopover();
  choices.begin();
  place();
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

/** @param {Element | null | undefined} button Plays its sound, or stops it. */
function listen(button) {
  const url = button?.getAttribute("data-sound");
  if (!url) return;
  if (!sample.paused && sample.getAttribute("src") === url) return sample.pause();
  sample.src = url;
  sample.play().catch(() => undefined);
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
  if (target.closest("#finder [data-sound]")) listen(target.closest("[data-sound]"));
  else if (option instanceof HTMLElement) choose(option.dataset.value ?? "");
});

finder.addEventListener("keydown", (event) => {
  if (!event.altKey || event.code !== "KeyP") return;
  event.preventDefault();
  const active = finder.querySelector("[aria-activedescendant]")?.getAttribute("aria-activedescendant");
  listen(document.getElementById(active ?? "")?.querySelector("[data-sound]"));
});
finder.addEventListener("toggle", () => sample.pause());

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

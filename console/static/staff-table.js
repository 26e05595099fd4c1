// Makes a list quick: search while typing, numbers edited in place, and rows chosen in runs.

import { complaint, find, flash, load, update } from "./staff-page.js";

const PAUSE_MS = 150;

const rowBoxes = () => [...document.querySelectorAll("tbody [name=key]:enabled")].filter((box) => box instanceof HTMLInputElement);

function unlock() {
  for (const cell of document.querySelectorAll("[data-field]")) cell.removeAttribute("readonly");
  count();
}

function count() {
  const boxes = rowBoxes();
  const chosen = boxes.filter((box) => box.checked).length;
  const all = document.getElementById("choose-all");
  if (!(all instanceof HTMLInputElement)) return;
  all.checked = chosen > 0 && chosen === boxes.length;
  all.indeterminate = chosen > 0 && !all.checked;
  find("#chosen", HTMLElement).textContent = `${chosen} chosen`;
}

let timer = 0;
/** Counts searches, so that a slow answer cannot replace a later one. */
let latest = 0;

/** @param {string} text */
async function search(text) {
  const mine = ++latest;
  const address = new URL(location.href);
  address.searchParams.set("q", text);
  address.searchParams.delete("page");
  const answer = await load(address.href).catch(() => undefined);
  if (mine !== latest) return;
  if (!answer?.page.getElementById("results")) return flash(["The search failed. Type to try again."], true);
  for (const id of ["#filters", "#results"]) find(id, HTMLElement).replaceWith(find(id, HTMLElement, answer.page));
  history.replaceState(null, "", address);
  unlock();
}

/** Saves go one at a time, so that each starts from the last. */
let saving = Promise.resolve();

/** @param {HTMLInputElement} cell */
async function save(cell) {
  const row = cell.closest("tr");
  const [key = "", field = "", value] = [row?.dataset.key, cell.dataset.field, cell.value];
  const body = new URLSearchParams({ key, field, value, verb: "set", was: cell.defaultValue });
  const answer = await load(location.href, { method: "POST", body, keepalive: true }).catch(() => undefined);
  const line = answer?.page.querySelector(".flash");
  if (!answer || !line) {
    cell.ariaInvalid = "true";
    return flash(["Not saved. ", ...(answer ? complaint(answer.page) : ["The server is out of reach."])], true);
  }
  const refused = line.matches(".bad");
  flash([...line.childNodes], refused);
  update(answer.page);

  // The row stays where it is, even if it would now sort elsewhere or not match.
  const fresh = answer.page.querySelector(`tr[data-key="${CSS.escape(key)}"]`);
  const twin = fresh?.querySelector(`[data-field="${CSS.escape(field)}"]`);
  const untouched = cell.value === value;
  cell.defaultValue = twin?.getAttribute("value") ?? (refused ? cell.defaultValue : value.trim());
  if (untouched) cell.value = cell.defaultValue;
  cell.ariaInvalid = twin?.ariaInvalid ?? null;
  cell.title = twin?.getAttribute("title") ?? "";
  if (fresh) row?.querySelector(".badges")?.replaceWith(find(".badges", HTMLElement, fresh));
}

document.addEventListener("input", ({ target }) => {
  if (!(target instanceof HTMLInputElement) || target.id !== "q") return;
  clearTimeout(timer);
  timer = setTimeout(search, PAUSE_MS, target.value);
});

document.addEventListener("change", ({ target }) => {
  if (target instanceof HTMLInputElement && target.dataset.field) saving = saving.then(() => save(target));
});

/** @type {HTMLInputElement | undefined} */
let lastChosen;

document.addEventListener("click", ({ target, shiftKey }) => {
  if (!(target instanceof HTMLInputElement) || !target.closest(".sheet") || target.type !== "checkbox") return;
  const boxes = rowBoxes();
  const ends = [target, shiftKey && lastChosen?.isConnected ? lastChosen : target].map((box) => boxes.indexOf(box));
  const run = target.id === "choose-all" ? boxes : boxes.slice(Math.min(...ends), Math.max(...ends) + 1);
  for (const box of run) box.checked = target.checked;
  lastChosen = target.name ? target : undefined;
  count();
});

document.addEventListener("keydown", (event) => {
  const cell = event.target;
  if (!(cell instanceof HTMLInputElement) || !cell.dataset.field) return;
  if (event.key === "Escape") cell.value = cell.defaultValue;
  const step = { ArrowDown: 1, Enter: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  const column = [...document.querySelectorAll(`[data-field="${CSS.escape(cell.dataset.field)}"]`)];
  const next = column[column.indexOf(cell) + step];
  if (!(next instanceof HTMLInputElement)) return;
  event.preventDefault();
  next.focus();
  next.select();
});

unlock();

// The player's hand: the verb, the item picked up, the ring, and the status line that tells of them.
// All of it ends in pressing a button of the form.

import { playing } from "./play-scene-cues.js";
import { all, one, picture, shapeOf, stroll } from "./play-scene-stage.js";
import { announce } from "./play-screen.js";

/** @type {HTMLButtonElement | undefined} What the open ring is about. */
let ringed;

function held() {
  return /** @type {HTMLSelectElement} */ (document.querySelector("[name=with]"));
}

/** @param {string} [id] with none, the one that is selected */
function verb(id) {
  return /** @type {HTMLInputElement} */ (one(id ? `[name=verb][value="${id}"]` : "[name=verb]:checked"));
}

function free() {
  return !playing() && one(".theatre").dataset.mode === "play";
}

/**
 * Returns the button of a hotspot or an item.
 * @param {EventTarget | null} target it, or its shape
 */
function buttonAt(target) {
  const found = target instanceof Element ? target.closest("[data-target], [data-label]") : null;
  const value = found?.getAttribute("data-target") ?? found?.getAttribute("value");
  const button = all("[data-label]:enabled").find((each) => each.getAttribute("value") === value);
  return /** @type {HTMLButtonElement | undefined} */ (button);
}

/**
 * @param {HTMLButtonElement | undefined} target
 * @param {HTMLInputElement} chosen
 */
function sentence(target, chosen) {
  const [label, item] = [target?.dataset.label ?? "", held().selectedOptions[0]];
  if (item.value)
    return `Use ${item.text} ${target?.value === `item:${item.value}` ? "by itself" : `on ${label || "…"}`}`;
  if (chosen.value === "use" && target?.matches("[data-exit]")) return `Go: ${label}`;
  return `${chosen.dataset.phrase} ${label}`;
}

/**
 * Says what a click would do.
 * @param {HTMLButtonElement} [target]
 */
export function showHand(target, chosen = verb()) {
  if (one("#ring").hidden) ringed = undefined;
  one("#status").textContent = sentence(target, chosen);
  for (const shape of all(".aimed")) shape.classList.remove("aimed");
  if (target) shapeOf(target.value)?.classList.add("aimed");
  for (const item of all("#inventory button"))
    item.ariaPressed = String(item.getAttribute("value") === `item:${held().value}`);
}

/** @param {HTMLButtonElement} [item] with none, the hand is emptied */
function pickUp(item) {
  held().value = item?.value.slice("item:".length) ?? "";
  one("#in-hand").replaceChildren(...(item?.cloneNode(true).childNodes ?? []));
  showHand();
  if (item)
    announce(`${item.dataset.label} is in hand. Choose what to use it on, or choose it again to use it by itself.`);
}

/**
 * @param {HTMLElement} element in the cursor's layer
 * @param {{x: number, y: number}} at in the viewport
 */
function place(element, { x, y }) {
  const room = one("[data-layer=cursor]").getBoundingClientRect();
  element.style.setProperty("--x", `${x - room.x}px`);
  element.style.setProperty("--y", `${y - room.y}px`);
}

/** @param {MouseEvent} event */
function openRing(event) {
  if (!(event.target instanceof Element) || !event.target.closest(".theatre") || event.target.closest("a")) return;
  event.preventDefault();
  const target = buttonAt(event.target);
  closeRing();
  pickUp();
  if (!target || !free()) return;
  ringed = target;
  // A key opens it too, on a button that may be out of sight.
  const box = target.contains(event.target) && shapeOf(target.value)?.getBoundingClientRect();
  place(one("#ring"), box ? { x: box.x + box.width / 2, y: box.y + box.height / 2 } : event);
  one("#ring").hidden = false;
  one("#ring").ariaLabel = target.dataset.label ?? "";
  one(`#ring [data-verb="${verb().value}"]`).focus({ preventScroll: true });
}

function closeRing() {
  const target = ringed;
  ringed = undefined;
  one("#ring").hidden = true;
  target?.focus({ preventScroll: true });
  return target;
}

/** @param {MouseEvent} event */
function clickRing(event) {
  if (!ringed) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  const id = event.target instanceof Element && event.target.closest("[data-verb]")?.getAttribute("data-verb");
  const [target, selected] = [closeRing(), verb()];
  if (!id) return;
  verb(id).checked = true;
  target?.click();
  selected.checked = true;
}

/** @type {Record<string, number | undefined>} The verbs lie clockwise from the top. */
const COMPASS = { ArrowUp: 0, ArrowRight: 1, ArrowDown: 2, ArrowLeft: 3 };

/** @param {KeyboardEvent} event */
function steer(event) {
  const way = COMPASS[event.key];
  if (ringed && way !== undefined) all("#ring button")[way].focus();
  else if (ringed && /^[1-4]$/.test(event.key)) all("#ring button")[Number(event.key) - 1].click();
  else if (ringed && (event.key === "Escape" || event.key === "Tab")) closeRing();
  else if (event.key === "Escape" && held().value && free()) pickUp();
  else return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** @param {MouseEvent} event */
function click(event) {
  const target = buttonAt(event.target);
  if (!(event.target instanceof Element) || !free()) return;
  if (target?.matches("#inventory *") && verb().value === "use" && !held().value) {
    event.preventDefault();
    pickUp(target);
  } else if (event.target.closest("#picture")) {
    if (target) return target.click();
    pickUp();
    stroll(new DOMPoint(event.x, event.y).matrixTransform(picture().getScreenCTM()?.inverse()));
  }
}

/** @param {Event} event */
function aim({ target }) {
  if (playing()) return;
  const id = target instanceof Element && target.closest("[data-verb]")?.getAttribute("data-verb");
  if (!ringed) showHand(buttonAt(target));
  else if (id) showHand(ringed, verb(id));
}

export function lendHand() {
  addEventListener("click", clickRing, { capture: true });
  addEventListener("keydown", steer, { capture: true });
  document.addEventListener("contextmenu", openRing);
  document.addEventListener("click", click);
  document.addEventListener("change", () => pickUp());
  document.addEventListener("pointerover", aim);
  document.addEventListener("focusin", aim);
  document.addEventListener("pointermove", (event) => place(one("#in-hand"), event));
}

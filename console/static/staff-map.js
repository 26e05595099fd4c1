// The realm's map: selecting, moving and adding places, and drawing routes between them.

import { ARROWS, follow, listenForZoom } from "./staff-gesture.js";
import {
  chart,
  fit,
  held,
  layOut,
  middle,
  onChart,
  pan,
  positionAt,
  positionOf,
  reveal,
  scale,
  shifted,
  zoom,
} from "./staff-map-chart.js";
import { change, flushMove, move, travel } from "./staff-map-save.js";
import { find, load } from "./staff-page.js";

/** @import { Point } from "./staff-map-chart.js" */

/** The pixels that an arrow key moves a place, or the view. Shift makes it five times as far. */
const [NUDGE, SCROLL] = [8, 48];

const inspector = find("#inspector", HTMLElement);
const prompt = find("#chart-prompt", HTMLElement);
const rubber = find("#rubber", SVGElement);
const dialog = find("#dialog", HTMLDialogElement);
const name = find("#place-name", HTMLInputElement);
const editable = "editable" in chart.dataset;

/** The id of what is selected, or "". */
let chosen = "";
/** @type {SVGElement | undefined} The place that a route is being drawn from. */
let origin;
/** Where the place that is being named will stand. */
let site = { x: 0, y: 0 };
/** It settles once the inspector is about what is selected. */
let inspected = Promise.resolve();

/** @param {EventTarget | null} target */
function shapeOf(target) {
  const shape = target instanceof Element ? target.closest(".place, .route") : null;
  return shape instanceof SVGElement ? shape : undefined;
}

const chosenShape = () => shapeOf(document.getElementById(chosen));

/** @param {string} id */
function choose(id) {
  chart.querySelector("[aria-current]")?.removeAttribute("aria-current");
  chosen = document.getElementById(id) ? id : "";
  chosenShape()?.setAttribute("aria-current", "true");
  inspected = inspect(chosen);
}

/** @param {string} id */
async function inspect(id) {
  inspector.inert = inspector.dataset.of !== id;
  const answer = id ? await load(`${location.pathname}/${id}`).catch(() => undefined) : undefined;
  if (id !== chosen) return;
  const panel = answer?.page.querySelector(".panel");
  if (!panel?.isEqualNode(inspector.firstChild)) inspector.replaceChildren(...(panel ? [panel] : []));
  [inspector.inert, inspector.dataset.of] = [false, id];
}

async function openForm() {
  await Promise.all([flushMove(), inspected]);
  document.getElementById("open-form")?.click();
}

/** @param {SVGElement | undefined} place With none, the route is given up. */
function routeFrom(place) {
  origin = editable && place?.matches(".place") ? place : undefined;
  chart.classList.toggle("routing", !!origin);
  prompt.textContent = origin ? "Choose the place at the route's other end. Esc gives it up." : "";
  rubber.removeAttribute("d");
}

/** @param {Point} position */
function stretch(position) {
  const [a, b] = [onChart(positionOf(origin?.id)), onChart(position)];
  if (origin) rubber.setAttribute("d", `M${a.x} ${a.y}L${b.x} ${b.y}`);
}

/** @param {SVGElement | undefined} place */
function routeTo(place) {
  const [from, to] = [origin?.dataset.key, place?.matches(".place") && place.dataset.key];
  if (from && to && from !== to) change({ do: "join", from, to });
  routeFrom(undefined);
}

function cut() {
  const { key, etag } = chosenShape()?.dataset ?? {};
  if (!editable || !key || !etag) return;
  chart.focus();
  change({ do: "cut", key, etag });
}

/** @param {Point} point */
function askName(point) {
  [site, name.value] = [positionAt(point), ""];
  if (editable) dialog.showModal();
}

/**
 * @param {SVGElement} place
 * @param {PointerEvent} down
 */
function dragPlace(place, down) {
  const start = positionOf(place.id);
  const under = (/** @type {Point} */ { x, y }) => shifted(start, { x: x - down.x, y: y - down.y });
  let abandoned = false;
  follow(down, {
    move(event) {
      abandoned = true;
      held.set(place.id, under(event));
      layOut();
    },
    drop(event) {
      abandoned = false;
      move(place, under(event));
      flushMove();
    },
    end() {
      if (abandoned) held.delete(place.id);
      layOut();
    },
  });
}

chart.addEventListener("pointerdown", (down) => {
  const shape = shapeOf(down.target);
  if (origin) return routeTo(shape);
  if (down.target instanceof Element && down.target.closest(".handle")) {
    follow(down, {
      move: () => origin || routeFrom(shape),
      drop: ({ x, y }) => routeTo(shapeOf(document.elementFromPoint(x, y))),
      click: () => routeFrom(shape),
    });
  } else if (editable && shape?.matches(".place")) dragPlace(shape, down);
  else {
    let last = down;
    follow(down, {
      move(event) {
        pan({ x: event.x - last.x, y: event.y - last.y });
        last = event;
      },
      click: () => shape || choose(""),
    });
  }
});
chart.addEventListener("pointermove", (event) => origin && stretch(positionAt(event)));
chart.addEventListener("dblclick", (event) => (shapeOf(event.target) ? openForm() : askName(event)));
chart.addEventListener(
  "wheel",
  (event) => event.ctrlKey || event.metaKey || pan({ x: -event.deltaX, y: -event.deltaY }),
  { passive: true },
);

chart.addEventListener("focusin", ({ target }) => {
  const shape = shapeOf(target);
  if (!shape) return;
  if (shape.matches(":focus-visible")) reveal(shape);
  if (shape.matches(".place")) stretch(positionOf(shape.id));
  if (shape.id !== chosen) choose(shape.id);
});

chart.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const [shape, step, stride] = [shapeOf(event.target), ARROWS[event.key], event.shiftKey ? 5 : 1];
  if (step && editable && !origin && shape?.matches(".place")) {
    const pixels = Math.max(NUDGE, scale()) * stride;
    move(shape, shifted(positionOf(shape.id), { x: step.x * pixels, y: step.y * pixels }));
    reveal(shape);
  } else if (step) pan({ x: -step.x * SCROLL * stride, y: -step.y * SCROLL * stride });
  else if ((event.key === "Enter" || event.key === " ") && shape) origin ? routeTo(shape) : openForm();
  else if (event.key.toLowerCase() === "r") routeFrom(shape);
  else if (event.key === "Delete" || event.key === "Backspace") cut();
  else return;
  event.preventDefault();
});

chart.addEventListener("redraw", (event) => {
  const made = event instanceof CustomEvent && event.detail;
  choose(made || chosen);
  if (made) chosenShape()?.focus();
});

document.addEventListener("click", (event) => {
  const target = event.target instanceof Element ? event.target.closest("button, [data-choose]") : null;
  const id = target?.id;
  if (id === "undo" || id === "redo") travel(id);
  else if (id === "add-place") askName(middle());
  else if (id === "cut-route") cut();
  else if (id === "draw-route") {
    routeFrom(chosenShape());
    origin?.focus();
  } else if (target?.matches(".cancel")) dialog.close();
  else if (target?.matches("[data-choose]") && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    const shape = shapeOf(document.getElementById(target.getAttribute("data-choose") ?? ""));
    shape?.focus();
    if (shape) reveal(shape);
  }
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") routeFrom(undefined);
  if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z" || document.querySelector("dialog[open]"))
    return;
  event.preventDefault();
  travel(event.shiftKey ? "redo" : "undo");
});

dialog.addEventListener("submit", () => change({ do: "add", name: name.value, x: String(site.x), y: String(site.y) }));
listenForZoom(chart, zoom);
fit();

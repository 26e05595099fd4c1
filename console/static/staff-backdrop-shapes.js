// Shows the shapes of a scene as the author has them, which is ahead of the server's drawing while
// a gesture lasts and until it is saved.

import { middle, MOST_CORNERS } from "./staff-outline.js";
import { find } from "./staff-page.js";
import { press } from "./staff-save.js";

/** @typedef {import("./staff-outline.js").Outline} Outline */
/** @typedef {import("./staff-outline.js").Point} Point */

const HANDLE_PIXELS = 5;
const BUSY_MS = 20;

export const svg = find("#backdrop", SVGSVGElement);
/** @type {Point} */
export const size = [svg.viewBox.baseVal.width, svg.viewBox.baseVal.height];
const shapes = find("#shapes", SVGElement);
const handles = find("#handles", SVGElement);

/** @type {Map<string, Outline>} What the server has yet to draw, by pointer. */
const ahead = new Map();
/** @type {string | undefined} The same for the shape that is open. */
let opening;
let queue = Promise.resolve();

/** The pointer of the shape that is open, or "". */
export const open = () => opening ?? shapes.querySelector("[aria-current=true]")?.getAttribute("data-shape") ?? "";

/** @param {string} pointer */
export const shapeAt = (pointer) => document.getElementById(`shape${pointer}`);

/**
 * @param {string} pointer
 * @returns {Outline}
 */
export function outlineOf(pointer) {
  const shape = shapeAt(pointer);
  const corners = [...(shape?.querySelector("polygon")?.points ?? [])];
  return ahead.get(pointer) ?? { rect: Boolean(shape?.hasAttribute("data-rect")), corners: corners.map(({ x, y }) => [x, y]) };
}

/**
 * Opens a shape, with another outline if one is given. Nothing is sent until {@link commit}.
 * @param {string} pointer
 * @param {Outline} [outline]
 */
export function show(pointer, outline) {
  opening = pointer;
  if (outline) ahead.set(pointer, outline);
  paint();
}

/** Sends what {@link show} was last given. */
export function commit() {
  const pointer = opening;
  if (pointer === undefined) return;
  const outline = ahead.get(pointer);
  send(outline ? { do: "reshape", open: pointer, ...posted(outline) } : { do: "redraw", open: pointer }, () => {
    if (ahead.get(pointer) !== outline) return;
    ahead.delete(pointer);
    if (opening === pointer) opening = undefined;
  });
}

/** @param {string} pointer Goes back to the outline that the server has. */
export function abandon(pointer) {
  ahead.delete(pointer);
  commit();
}

/** @param {Outline} outline */
export function posted({ corners, rect }) {
  return { corners: JSON.stringify(corners), ...(rect && { rect: "on" }) };
}

/**
 * Presses a button once the editor is free, which would otherwise drop it.
 * @param {Record<string, string>} action
 * @param {() => void} [then]
 */
export function send(action, then) {
  queue = queue.then(async () => {
    while (document.documentElement.ariaBusy) await new Promise((wake) => setTimeout(wake, BUSY_MS));
    await press(action);
    then?.();
    paint();
  });
}

function paint() {
  const pointer = open();
  for (const shape of shapes.querySelectorAll("[data-shape]")) {
    const at = shape.getAttribute("data-shape") ?? "";
    const { corners } = ahead.get(at) ?? {};
    shape.ariaCurrent = String(at === pointer);
    if (!corners) continue;
    shape.querySelector("polygon")?.setAttribute("points", corners.join(" "));
    shape.querySelector("text")?.setAttribute("x", `${Math.min(...corners.map(([x]) => x)) + 3}`);
    shape.querySelector("text")?.setAttribute("y", `${Math.min(...corners.map(([, y]) => y)) + 11}`);
  }
  paintHandles(outlineOf(pointer));
}

/** @param {Outline} outline */
function paintHandles(outline) {
  const { corners } = outline;
  const radius = HANDLE_PIXELS / (svg.getScreenCTM()?.a || 1);
  const edges = corners.length < MOST_CORNERS ? corners.map((_, i) => middle(outline, i)) : [];
  const kept = new Set([
    ...edges.map((at, i) => handle("edge", i, at, radius * 0.7)),
    ...corners.map((at, i) => handle("corner", i, at, radius)),
  ]);
  for (const old of [...handles.children]) if (!kept.has(old)) old.remove();
}

/**
 * Moves the handle that is there already, which keeps the focus.
 * @param {"corner" | "edge"} kind
 * @param {number} i
 * @param {Point} at
 * @param {number} radius
 * @returns {Element}
 */
function handle(kind, i, [cx, cy], radius) {
  const id = `${kind}-${i}`;
  const dot = svg.getElementById(id) ?? handles.appendChild(document.createElementNS(svg.namespaceURI, "circle"));
  const spoken = kind === "corner" && { tabindex: 0, role: "button", "aria-label": `Corner ${i + 1}, at ${cx}, ${cy}` };
  for (const [name, value] of Object.entries({ id, cx, cy, r: radius, [`data-${kind}`]: i, ...spoken })) {
    dot.setAttribute(name, String(value));
  }
  return dot;
}

new MutationObserver(paint).observe(shapes, { childList: true });
new ResizeObserver(paint).observe(svg.parentElement ?? svg);

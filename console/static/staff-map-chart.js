// Fits the realm's places and routes to the window. Zooming spreads the places out, and leaves
// their pictures and names the size that they are.

import { find } from "./staff-page.js";

/** @typedef {{x: number, y: number}} Point */

/** In pixels: the room around the outermost places, between those with no position, and between two routes with the same ends. */
const [MARGIN, PARKING, LANE] = [80, 120, 36];
/** The scale for a map that is too small to have one of its own, and the ends of zooming. */
const [USUAL, FARTHEST, NEAREST] = [1, 0.002, 400];

export const chart = find("#chart", HTMLElement);
const most = Number(chart.dataset.most);

/** A position of the pack is drawn at this point, plus itself times the scale. */
const view = { x: 0, y: 0, scale: USUAL };
/** @type {Map<string, Point>} By element id: where places have been moved to, until the server has it. */
export const held = new Map();
/** @type {Map<string, Point>} Where those with no position wait. */
const parked = new Map();

/** @param {string} kind */
const all = (kind) => [...chart.querySelectorAll(kind)].filter((shape) => shape instanceof SVGElement);

/**
 * Returns the position that the pack gives a place.
 * @param {SVGElement} place
 */
function stored(place) {
  const [x, y] = (place.dataset.at ?? "").split(" ").map(Number);
  return place.dataset.at ? { x, y } : undefined;
}

/**
 * Returns where a place is drawn, in the pack's units.
 * @param {string | undefined} id
 * @returns {Point}
 */
export function positionOf(id = "") {
  const place = document.getElementById(id);
  return held.get(id) ?? (place instanceof SVGElement ? stored(place) : undefined) ?? parked.get(id) ?? { x: 0, y: 0 };
}

/** @param {Point} position */
export const onChart = ({ x, y }) => ({ x: view.x + x * view.scale, y: view.y + y * view.scale });

/**
 * Returns the position at a point of the window.
 * @param {Point} point
 */
export function positionAt({ x, y }) {
  const box = chart.getBoundingClientRect();
  return shifted({ x: 0, y: 0 }, { x: x - box.x - view.x, y: y - box.y - view.y });
}

/**
 * Returns the nearest position that a place may have, some pixels from another.
 * @param {Point} position
 * @param {Point} pixels
 */
export function shifted({ x, y }, pixels) {
  const allowed = (/** @type {number} */ n) => Math.max(0, Math.min(Math.round(n), most));
  return { x: allowed(x + pixels.x / view.scale), y: allowed(y + pixels.y / view.scale) };
}

/** The pixels in one of the pack's units. */
export const scale = () => view.scale;

export function layOut() {
  park();
  const ground = find(".ground", SVGElement, chart);
  for (const [name, value] of Object.entries({
    x: view.x,
    y: view.y,
    width: most * view.scale,
    height: most * view.scale,
  })) {
    ground.setAttribute(name, String(value));
  }
  for (const place of all(".place")) {
    const { x, y } = onChart(positionOf(place.id));
    place.setAttribute("transform", `translate(${x} ${y})`);
  }
  for (const route of all(".route")) drawRoute(route);
}

/** @param {SVGElement} route */
function drawRoute(route) {
  const { from = "", to = "", lane } = route.dataset;
  const [a, b] = [onChart(positionOf(from)), onChart(positionOf(to))];
  const angle = Math.atan2(b.y - a.y, b.x - a.x);
  // Lanes lie to either side in turn, whichever way each runs. A loop stands clear of its place.
  const turn = Number(lane) + (from === to ? 3 : 0);
  const aside = Math.ceil(turn / 2) * LANE * (turn % 2 ? 1 : -1) * (from < to ? 1 : -1);
  const [across, down] = [-Math.sin(angle) * aside, Math.cos(angle) * aside];
  const middle = { x: (a.x + b.x) / 2 + across, y: (a.y + b.y) / 2 + down };
  const curve = `M${a.x} ${a.y}Q${middle.x + across} ${middle.y + down} ${b.x} ${b.y}`;
  for (const path of route.querySelectorAll(":scope > path")) path.setAttribute("d", curve);
  route.lastElementChild?.setAttribute(
    "transform",
    `translate(${middle.x} ${middle.y}) rotate(${(angle * 180) / Math.PI})`,
  );
}

/** @param {Point[]} points */
function bounds(points) {
  const [xs, ys] = points.length ? [points.map((p) => p.x), points.map((p) => p.y)] : [[PARKING], [0]];
  return { left: Math.min(...xs), top: Math.min(...ys), right: Math.max(...xs), bottom: Math.max(...ys) };
}

/** Stands the places that have no position in rows, beneath those that have one. */
function park() {
  const waiting = all(".place.unplaced").filter(({ id }) => !parked.has(id));
  if (!waiting.length) return;
  const { left, right, top, bottom } = bounds([
    ...all(".place").flatMap((place) => stored(place) ?? []),
    ...parked.values(),
  ]);
  const step = Math.max(right - left, bottom - top) / 7 || PARKING;
  const abreast = Math.max(8, Math.ceil(Math.sqrt(waiting.length)));
  for (const [i, { id }] of waiting.entries()) {
    parked.set(id, { x: left + (i % abreast) * step, y: bottom + Math.floor(1 + i / abreast) * step });
  }
}

export function fit() {
  park();
  const places = all(".place");
  const { left, top, right, bottom } = bounds(places.map(({ id }) => positionOf(id)));
  const { width, height } = chart.getBoundingClientRect();
  // A few places keep to the middle, which leaves room for the next.
  const share = Math.min(1, places.length / 8);
  const fitting = share * Math.min((width - 2 * MARGIN) / (right - left), (height - 2 * MARGIN) / (bottom - top));
  view.scale = Number.isFinite(fitting) && fitting > 0 ? fitting : USUAL;
  // The pack has no positions above or left of 0, so little of the window is spent there.
  view.x = Math.min(MARGIN, width / 2 - ((left + right) / 2) * view.scale);
  view.y = Math.min(MARGIN, height / 2 - ((top + bottom) / 2) * view.scale);
  layOut();
}

/** @param {Point} pixels */
export function pan({ x, y }) {
  [view.x, view.y] = [view.x + x, view.y + y];
  layOut();
}

/** Returns the point of the window at the chart's middle. */
export function middle() {
  const { x, y, width, height } = chart.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

/**
 * @param {number} factor At 0, all of the map shows.
 * @param {Point} fixed The point of the window that stays where it is.
 */
export function zoom(factor, fixed = middle()) {
  if (!factor) return fit();
  const box = chart.getBoundingClientRect();
  const by = Math.max(FARTHEST, Math.min(view.scale * factor, NEAREST)) / view.scale;
  view.scale *= by;
  pan({ x: (view.x + box.x - fixed.x) * (by - 1), y: (view.y + box.y - fixed.y) * (by - 1) });
}

/** @param {Element} shape A place or a route, to be brought into view. */
export function reveal(shape) {
  const [inner, outer] = [shape.getBoundingClientRect(), chart.getBoundingClientRect()];
  const beyond = (/** @type {number} */ at, /** @type {number} */ size) =>
    Math.min(at - MARGIN / 2, Math.max(0, at + MARGIN / 2 - size));
  const [x, y] = [
    beyond(inner.x + inner.width / 2 - outer.x, outer.width),
    beyond(inner.y + inner.height / 2 - outer.y, outer.height),
  ];
  if (x || y) pan({ x: -x, y: -y });
}

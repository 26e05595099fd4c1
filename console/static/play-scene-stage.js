// The picture: its look, and the figures that walk in it.

import { route } from "./play-scene-floor.js";
import { move, skip } from "./play-scene-time.js";

/** @typedef {import("./play-scene-floor.js").Point} Point */

/** How long it takes to walk the picture's width. */
const CROSSING_MS = 3200;
/** A walk to what was clicked goes faster rather than take longer than this. */
const ERRAND_MS = 1100;

/**
 * Finds an element that the screen always has.
 * @param {string} selector
 */
export function one(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/**
 * @param {string} selector
 * @param {ParentNode} [parent]
 */
export function all(selector, parent = document) {
  return /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);
}

export function picture() {
  return /** @type {SVGSVGElement} */ (document.querySelector("#picture"));
}

/** @param {string} id */
export function actor(id) {
  return all("[data-actor]").find((figure) => figure.dataset.actor === id);
}

/**
 * @param {string | null} text that holds "x,y"
 * @returns {Point}
 */
function pointOf(text) {
  const [x, y] = (text?.match(/-?[\d.]+/g) ?? []).map(Number);
  return { x, y };
}

/** @param {Element} figure */
function feetOf(figure) {
  return pointOf(figure.getAttribute("transform"));
}

/** @param {string} properties as JSON */
export function setLook(properties) {
  for (const [name, value] of Object.entries(JSON.parse(properties))) {
    document.documentElement.style.setProperty(`--${name}`, String(value));
  }
}

/** @param {HTMLElement} line */
export function tint(line) {
  line.style.color = line.dataset.color ?? "";
}

/**
 * Does what markup alone may not, and uncovers the stand-in of each picture that fails to load.
 * @param {HTMLElement} [part] with none, the whole screen
 */
export function dress(part) {
  if (!part) setLook(one(".theatre").dataset.look ?? "{}");
  all(".spoken", part).forEach(tint);
  for (const art of all("image, img", part)) {
    const probe = Object.assign(new Image(), { src: art.getAttribute("href") ?? art.getAttribute("src") });
    probe.decode().then(
      () => {
        // Not every browser gives an SVG image its own size.
        if (!art.matches(".body > *")) return;
        art.setAttribute("width", String(probe.naturalWidth));
        art.setAttribute("height", String(probe.naturalHeight));
      },
      () => art.remove(),
    );
  }
}

/**
 * Leaves figures where they stand, unless the server has moved them. It knows nothing of walks to what was clicked.
 * @param {HTMLElement} old
 * @param {HTMLElement} next
 */
export function keepPlaces(old, next) {
  if (all(".set", old)[0].dataset.scene !== all(".set", next)[0].dataset.scene) return;
  for (const figure of all("[data-actor]", next)) {
    const was = actor(figure.dataset.actor ?? "");
    if (!was || was.dataset.home !== figure.dataset.home) continue;
    figure.classList.toggle("leftwards", was.classList.contains("leftwards"));
    stand(figure, feetOf(was));
  }
}

/**
 * @param {Element} figure
 * @param {Point} at
 */
function stand(figure, at) {
  figure.setAttribute("transform", `translate(${at.x.toFixed(1)},${at.y.toFixed(1)})`);
  const nearer = [...(figure.parentElement?.children ?? [])].find(
    (other) => other !== figure && feetOf(other).y > at.y,
  );
  if ((nearer ?? null) !== figure.nextElementSibling) figure.parentElement?.insertBefore(figure, nearer ?? null);
}

/**
 * Walks a figure as near to a point as the floor allows.
 * @param {HTMLElement | undefined} figure
 * @param {Point} goal
 * @param {boolean} [scripted] it takes its time, and needs no floor
 */
async function walk(figure, goal, scripted = false) {
  const floor = all("polygon.ground").map((box) => (box.getAttribute("points") ?? "").split(" ").map(pointOf));
  if (!figure || (floor.length === 0 && !scripted)) return;
  const path = floor.length > 0 ? route(floor, feetOf(figure), goal) : [feetOf(figure), goal];
  const legs = path
    .slice(1)
    .map((to, i) => ({ from: path[i], to, length: Math.hypot(to.x - path[i].x, to.y - path[i].y) }));
  const length = legs.reduce((sum, leg) => sum + leg.length, 0);
  const ms = (CROSSING_MS * length) / picture().viewBox.baseVal.width;

  figure.classList.add("walking");
  await move(scripted ? ms : Math.min(ms, ERRAND_MS), (share) => {
    let left = share * length;
    for (const { from, to, length } of legs) {
      if (left > length && to !== path.at(-1)) {
        left -= length;
        continue;
      }
      const along = length > 0 ? Math.min(1, left / length) : 1;
      if (Math.abs(to.x - from.x) > 2) figure.classList.toggle("leftwards", to.x < from.x);
      return stand(figure, { x: from.x + (to.x - from.x) * along, y: from.y + (to.y - from.y) * along });
    }
  });
  figure.classList.remove("walking");
}

/**
 * Walks an actor to where a drawing of it stands. One who is not in the scene comes in from the nearer side.
 * @param {HTMLElement} drawing
 */
export function direct(drawing) {
  const [goal, figure] = [feetOf(drawing), actor(drawing.dataset.actor ?? "") ?? drawing];
  if (figure === drawing) {
    const { x, width } = picture().viewBox.baseVal;
    document.querySelector(".actors")?.append(drawing);
    dress(drawing);
    stand(drawing, { x: goal.x < x + width / 2 ? x : x + width, y: goal.y });
  }
  figure.dataset.home = drawing.dataset.home;
  return walk(figure, goal, true);
}

/** @type {Promise<void>} */
let strolling = Promise.resolve();

/**
 * Sends the player somewhere, in place of wherever they were going.
 * @param {Point} goal
 */
export function stroll(goal) {
  const player = actor(one(".theatre").dataset.player ?? "");
  const from = player && feetOf(player);
  skip();
  strolling = strolling.then(() => {
    if (player && from) stand(player, from);
    return walk(player, goal);
  });
  return strolling;
}

/** @param {string} value that of a hotspot's button */
export function shapeOf(value) {
  return document.querySelector(`[data-target="${CSS.escape(value)}"]`);
}

/**
 * Walks the player into an exit, or up to the near side of any other hotspot.
 * @param {string} value that of the button pressed
 */
export async function approach(value) {
  const [shape, player] = [shapeOf(value), actor(one(".theatre").dataset.player ?? "")];
  const box = shape?.querySelector("polygon")?.getBBox();
  if (!shape || !box || !player) return;
  const [middle, from] = [box.x + box.width / 2, feetOf(player)];
  if (shape.matches("[data-side=left], [data-side=right]")) return stroll({ x: middle, y: from.y });
  if (shape.matches("[data-exit]")) return stroll({ x: middle, y: box.y + box.height });
  const reach = box.width / 2 + picture().viewBox.baseVal.width / 36;
  await stroll({ x: middle + (from.x < middle ? -reach : reach), y: box.y + box.height });
  player.classList.toggle("leftwards", middle < feetOf(player).x);
}

// Draws, moves and reshapes a scene's hotspots, exits and walkboxes. The server makes every change.

import { abandon, commit, open, outlineOf, posted, send, shapeAt, show, size, svg } from "./staff-backdrop-shapes.js";
import { ARROWS, follow } from "./staff-gesture.js";
import { MOST_CORNERS, moved, rectangle, split, withCornerAt, within, withoutCorner } from "./staff-outline.js";
import { find } from "./staff-page.js";

/** @typedef {import("./staff-outline.js").Outline} Outline */
/** @typedef {import("./staff-outline.js").Point} Point */

const LONG_STEP = 10;
/** How near to a corner a click must be to close the polygon. */
const CLOSING = 6;
const HINTS = {
  idle: "Drag a shape or its corners, or use the arrows. A dot on an edge makes a new corner.",
  drawing: "Drag for a rectangle. For a polygon, click each corner and then the first again.",
  exits: "Click a side's strip, drag for a rectangle, or click each corner of a polygon.",
};

const pens = [...document.querySelectorAll(".pens > button")];
const sketch = find("#sketch", SVGPolylineElement);

/** The list that is being drawn for, or "". */
let pen = "";
/** @type {Point[]} Those of the polygon that is being drawn. */
let corners = [];
let nudged = false;

/** @param {string} list */
function takePen(list) {
  [pen, corners] = [list, []];
  svg.dataset.pen = pen;
  for (const button of pens) button.ariaPressed = String(button.getAttribute("value") === pen);
  find("#drawing-hint", HTMLElement).textContent = pen === "exits" ? HINTS.exits : pen ? HINTS.drawing : HINTS.idle;
  trace([]);
}

/** @param {Point[]} points */
const trace = (points) => sketch.setAttribute("points", points.join(" "));

/** @param {Record<string, string>} place */
function add(place) {
  send({ do: "draw", list: pen, ...place }, () => {
    if (document.activeElement instanceof HTMLInputElement) document.activeElement.select();
  });
  takePen("");
}

/** @param {MouseEvent} event */
function pointOf(event) {
  const { x, y } = new DOMPoint(event.x, event.y).matrixTransform(svg.getScreenCTM()?.inverse());
  return within([x, y], size);
}

/**
 * @param {PointerEvent} down
 * @param {string} [side] The strip that it is on.
 */
function draw(down, side) {
  const from = pointOf(down);
  const near = (/** @type {Point | undefined} */ at) => at && Math.hypot(at[0] - from[0], at[1] - from[1]) <= CLOSING;
  const click = () => {
    if (side && pen === "exits" && !corners.length) return add({ side });
    if (near(corners[0]) || near(corners.at(-1)) || corners.length === MOST_CORNERS) return close();
    corners.push(from);
  };
  follow(down, {
    move: (event) => {
      const { corners: box } = rectangle(from, pointOf(event));
      if (!corners.length) trace([...box, ...box.slice(0, 1)]);
    },
    drop: (event) => (corners.length ? click() : pen && add(posted(rectangle(from, pointOf(event))))),
    click,
    end: () => trace(corners),
  });
}

function close() {
  if (corners.length >= 3) add(posted({ corners, rect: false }));
}

/**
 * @param {PointerEvent} down
 * @param {string} pointer
 * @param {(was: Outline, to: Point) => Outline} change
 */
function drag(down, pointer, change) {
  const [was, wasOpen] = [outlineOf(pointer), open() === pointer];
  let unsent = false;
  follow(down, {
    move: (event) => {
      unsent = true;
      show(pointer, change(was, pointOf(event)));
    },
    drop: () => {
      unsent = false;
      commit();
    },
    click: () => {
      if (!wasOpen) select(pointer);
    },
    end: () => unsent && abandon(pointer),
  });
}

/** @param {string} pointer */
function select(pointer) {
  show(pointer);
  commit();
}

svg.addEventListener("pointerdown", (down) => {
  if (!(down.target instanceof SVGElement) || down.button !== 0) return;
  const { corner, edge, side } = down.target.dataset;
  const shape = down.target.closest("[data-shape]")?.getAttribute("data-shape");
  const [x, y] = pointOf(down);
  if (pen) draw(down, side);
  else if (corner) drag(down, open(), (was, to) => withCornerAt(was, Number(corner), to));
  else if (edge) drag(down, open(), (was, to) => withCornerAt(split(was, Number(edge)), Number(edge) + 1, to));
  else if (shape) drag(down, shape, (was, to) => moved(was, [to[0] - x, to[1] - y], size));
  else if (open()) select("");
});
svg.addEventListener("pointermove", (event) => corners.length && trace([...corners, pointOf(event)]));
svg.addEventListener("dragstart", (event) => event.preventDefault());
svg.addEventListener("click", (event) => event.preventDefault());

svg.addEventListener("keydown", (event) => {
  if (!(event.target instanceof SVGElement) || event.ctrlKey || event.metaKey || event.altKey || pen) return;
  const { shape, corner } = event.target.dataset;
  const pointer = shape ?? open();
  if (!pointer) return;
  if (corner ? keyOnCorner(event, pointer, Number(corner)) : keyOnShape(event, pointer)) event.preventDefault();
});

/**
 * @param {KeyboardEvent} event
 * @returns {Point | undefined}
 */
function stepOf({ key, shiftKey }) {
  const [arrow, length] = [ARROWS[key], shiftKey ? LONG_STEP : 1];
  return arrow && [arrow.x * length, arrow.y * length];
}

/**
 * @param {KeyboardEvent} event
 * @param {string} pointer
 */
function keyOnShape(event, pointer) {
  const step = stepOf(event);
  if (step) nudge(pointer, moved(outlineOf(pointer), step, size));
  else if (event.key === "Delete") send({ do: `remove${pointer}`, open: pointer }, () => svg.focus());
  else if (event.key === "Enter" && pointer === open()) find("#corner-0", SVGElement).focus();
  else if (event.key === "Enter") select(pointer);
  else return false;
  return true;
}

/**
 * @param {KeyboardEvent} event
 * @param {string} pointer
 * @param {number} i
 */
function keyOnCorner(event, pointer, i) {
  const [step, was] = [stepOf(event), outlineOf(pointer)];
  const [x, y] = was.corners[i] ?? [0, 0];
  let next = i;
  if (step) nudge(pointer, withCornerAt(was, i, within([x + step[0], y + step[1]], size)));
  else if (event.key === "+" || event.key === "Insert") nudge(pointer, split(was, next++));
  else if (event.key === "Delete") nudge(pointer, withoutCorner(was, i));
  else if (event.key !== "Escape") return false;
  const focus = event.key === "Escape" ? shapeAt(pointer) : document.getElementById(`corner-${next}`);
  (focus ?? document.getElementById("corner-0"))?.focus();
  return true;
}

/**
 * A key that is held down makes one change, when it is let go.
 * @param {string} pointer
 * @param {Outline} outline
 */
function nudge(pointer, outline) {
  nudged = true;
  show(pointer, outline);
}

for (const type of ["keyup", "blur"]) {
  window.addEventListener(type, () => {
    if (nudged) commit();
    nudged = false;
  });
}

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && pen) takePen("");
  else if (event.key === "Enter" && corners.length) close();
});

for (const button of pens) {
  button.addEventListener("click", (event) => {
    const list = button.getAttribute("value") ?? "";
    takePen(pen === list ? "" : list);
    // With no pointer to draw it, a shape begins in the middle.
    const [x, y] = [Math.round(size[0] / 2), Math.round(size[1] / 2)];
    if (pen && event instanceof MouseEvent && event.detail === 0) add(posted(rectangle([x - 30, y - 30], [x + 30, y + 30])));
  });
}

takePen("");

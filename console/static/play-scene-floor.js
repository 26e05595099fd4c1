// Finds ways across a floor. It searches a grid of bounded size, whatever the walkboxes are like.

/** @typedef {{x: number, y: number}} Point */

/** How many cells lie along the floor's longer side. */
const CELLS = 128;

/**
 * Returns the corners of a walk that ends as near to the goal as the floor allows. Someone who
 * stands off the floor first steps onto it.
 * @param {Point[][]} floor
 * @param {Point} start
 * @param {Point} goal
 * @returns {Point[]} from the start on
 */
export function route(floor, start, goal) {
  const onFloor = (/** @type {Point} */ p) => floor.some((box) => inside(box, p));
  const [xs, ys] = [floor.flat().map((p) => p.x), floor.flat().map((p) => p.y)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  const size = Math.max(Math.max(...xs) - left, Math.max(...ys) - top, 1) / CELLS;
  // A spare column keeps the search from wrapping round.
  const stride = CELLS + 1;
  const middle = (/** @type {number} */ cell) => ({
    x: left + ((cell % stride) + 0.5) * size,
    y: top + (Math.floor(cell / stride) + 0.5) * size,
  });
  const open = new Set(
    Array.from({ length: stride * CELLS }, (_, cell) => cell).filter((cell) => onFloor(middle(cell))),
  );
  if (open.size === 0) return [start];
  /** @type {(cells: Iterable<number>, p: Point) => number} */
  const nearest = (cells, p) => [...cells].reduce((a, b) => (distance(middle(b), p) < distance(middle(a), p) ? b : a));

  /** @type {Map<number, number | undefined>} Each cell that can be reached, and the one before it. */
  const before = new Map([[nearest(open, start), undefined]]);
  for (const cell of before.keys()) {
    for (const next of [cell - 1, cell + 1, cell - stride, cell + stride]) {
      if (open.has(next) && !before.has(next)) before.set(next, cell);
    }
  }
  const steps = [];
  for (
    let cell = /** @type {number | undefined} */ (nearest(before.keys(), goal));
    cell !== undefined;
    cell = before.get(cell)
  ) {
    steps.push(middle(cell));
  }
  if (distance(steps[0], goal) <= size) steps[0] = goal;
  return straighten([start, ...steps.reverse()], (a, b) => {
    const samples = Math.ceil(distance(a, b) / size);
    for (let i = 1; i < samples; i++) {
      if (!onFloor({ x: a.x + ((b.x - a.x) * i) / samples, y: a.y + ((b.y - a.y) * i) / samples })) return false;
    }
    return true;
  });
}

/**
 * Drops each corner that can be cut.
 * @param {Point[]} path
 * @param {(a: Point, b: Point) => boolean} clear
 */
function straighten(path, clear) {
  const kept = [path[0]];
  for (let i = 1; i < path.length; i++) {
    if (i === path.length - 1 || !clear(kept[kept.length - 1], path[i + 1])) kept.push(path[i]);
  }
  return kept;
}

/**
 * @param {Point} a
 * @param {Point} b
 */
function distance(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/**
 * Counts the edges to the right of a point.
 * @param {Point[]} polygon
 * @param {Point} p
 */
function inside(polygon, p) {
  let odd = false;
  let a = polygon[polygon.length - 1];
  for (const b of polygon) {
    if (a.y > p.y !== b.y > p.y && p.x < a.x + ((b.x - a.x) * (p.y - a.y)) / (b.y - a.y)) odd = !odd;
    a = b;
  }
  return odd;
}

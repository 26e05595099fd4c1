// The shapes that can be painted on a grid of any kind.

/** @typedef {{x: number, y: number}} Cell */
/** @typedef {{left: number, top: number, right: number, bottom: number}} Box Its edges are within it. */
/** @typedef {{width: number, height: number, at(x: number, y: number): string | undefined}} Grid */

/**
 * @param {Cell} a
 * @param {Cell} b
 * @returns {Box}
 */
export function boxOf(a, b) {
  return { left: Math.min(a.x, b.x), top: Math.min(a.y, b.y), right: Math.max(a.x, b.x), bottom: Math.max(a.y, b.y) };
}

/**
 * @param {Box} box
 * @param {Cell} cell
 */
export function within({ left, top, right, bottom }, { x, y }) {
  return x >= left && x <= right && y >= top && y <= bottom;
}

/** @param {Box} box */
export function* rectangle({ left, top, right, bottom }) {
  for (let y = top; y <= bottom; y++) for (let x = left; x <= right; x++) yield { x, y };
}

/**
 * Yields the cells along a path. Each shares a side with the last, so that a road can be walked.
 * @param {Cell[]} path
 */
export function* stroke(path) {
  let { x, y } = path[0];
  yield { x, y };
  for (const to of path) {
    const [across, down] = [Math.abs(to.x - x), Math.abs(to.y - y)];
    for (let i = 0, j = 0; i < across || j < down; ) {
      if ((i + 0.5) * down < (j + 0.5) * across) [x, i] = [x + Math.sign(to.x - x), i + 1];
      else [y, j] = [y + Math.sign(to.y - y), j + 1];
      yield { x, y };
    }
  }
}

/**
 * Yields the cells that hold the same as one, and are joined to it by their sides.
 * @param {Grid} grid
 * @param {Cell} start
 */
export function* flood({ width, height, at }, start) {
  const same = at(start.x, start.y);
  const seen = new Uint8Array(width * height);
  const waiting = [start];
  for (let cell = waiting.pop(); cell; cell = waiting.pop()) {
    const { x, y } = cell;
    if (x < 0 || y < 0 || x >= width || y >= height || seen[y * width + x] || at(x, y) !== same) continue;
    seen[y * width + x] = 1;
    yield cell;
    waiting.push({ x: x + 1, y }, { x: x - 1, y }, { x, y: y + 1 }, { x, y: y - 1 });
  }
}

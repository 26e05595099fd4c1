// The geometry of what is drawn on a scene. Nothing here leaves the picture.

/** @typedef {[number, number]} Point */
/** @typedef {{corners: Point[], rect: boolean}} Outline A rectangle's corners go round it. */

/** As many as the schema allows a polygon. */
export const MOST_CORNERS = 64;

/**
 * @param {Point} a
 * @param {Point} b Its opposite corner.
 * @returns {Outline}
 */
export function rectangle([ax, ay], [bx, by]) {
  const [left, top] = [Math.min(ax, bx), Math.min(ay, by)];
  const [right, bottom] = [Math.max(ax, bx, left + 1), Math.max(ay, by, top + 1)];
  return {
    rect: true,
    corners: [
      [left, top],
      [right, top],
      [right, bottom],
      [left, bottom],
    ],
  };
}

/**
 * @param {Point} point
 * @param {Point} size
 * @returns {Point}
 */
export function within([x, y], [width, height]) {
  return [Math.max(0, Math.min(Math.round(x), width)), Math.max(0, Math.min(Math.round(y), height))];
}

/**
 * @param {Outline} outline
 * @param {Point} by
 * @param {Point} size
 * @returns {Outline}
 */
export function moved({ corners, rect }, by, size) {
  const room = (/** @type {0 | 1} */ axis) => {
    const all = corners.map((corner) => corner[axis]);
    return Math.max(-Math.min(...all), Math.min(by[axis], size[axis] - Math.max(...all)));
  };
  const [dx, dy] = [room(0), room(1)];
  return { rect, corners: corners.map(([x, y]) => [x + dx, y + dy]) };
}

/**
 * @param {Outline} outline
 * @param {number} i
 * @param {Point} to
 * @returns {Outline}
 */
export function withCornerAt({ corners, rect }, i, to) {
  return rect ? rectangle(corners[(i + 2) % 4] ?? to, to) : { rect, corners: corners.with(i, to) };
}

/**
 * Returns the middle of the edge that follows a corner.
 * @param {Outline} outline
 * @param {number} i
 * @returns {Point}
 */
export function middle({ corners }, i) {
  const [[ax, ay] = [0, 0], [bx, by] = [0, 0]] = [corners[i], corners[(i + 1) % corners.length]];
  return [Math.round((ax + bx) / 2), Math.round((ay + by) / 2)];
}

/**
 * Gives that edge a corner, which makes a polygon of a rectangle.
 * @param {Outline} outline
 * @param {number} i
 * @returns {Outline}
 */
export function split(outline, i) {
  if (outline.corners.length >= MOST_CORNERS) return outline;
  return { rect: false, corners: outline.corners.toSpliced(i + 1, 0, middle(outline, i)) };
}

/**
 * @param {Outline} outline
 * @param {number} i
 * @returns {Outline}
 */
export function withoutCorner(outline, i) {
  return outline.corners.length > 3 ? { rect: false, corners: outline.corners.toSpliced(i, 1) } : outline;
}

// What each of the painter's tools makes of a world, given a stroke. The same function shows a
// stroke that is under way and finishes it.

import { boxOf, flood, rectangle, stroke } from "./staff-grid.js";

/** @import { Box, Cell } from "./staff-grid.js" */
/** @import { Ground, Thing, World } from "./staff-world-document.js" */

/**
 * @typedef {object} Stroke
 * @property {Cell[]} path
 * @property {Cell} from
 * @property {Cell} to
 * @property {Ground | undefined} ground
 * @property {string} building Its key, or "" for the start.
 */

/** @type {Record<string, (world: World, stroke: Stroke) => {world: World, chosen?: Thing}>} */
export const tools = {
  move(world, { from, to }) {
    const chosen = world.thingAt(from);
    return { world: chosen ? world.moved(chosen, dragged(chosen, from, to, world)) : world, chosen };
  },
  pencil: (world, { path, ground }) => ({ world: ground ? world.painted(stroke(path), ground) : world }),
  rectangle: (world, { from, to, ground }) => ({
    world: ground ? world.painted(rectangle(boxOf(from, to)), ground) : world,
  }),
  fill: (world, { from, ground }) => ({ world: ground ? world.painted(flood(world, from), ground) : world }),
  building(world, { to, building }) {
    const next = building ? world.built(building, to) : world.with(["spawn"], [to.x, to.y]);
    return { world: next, chosen: next.thingAt(to) };
  },
  zone(world, { path, from, to }) {
    // A click chooses the zone that is there.
    const chosen = world.thingAt(from);
    if (path.length === 1 && chosen?.kind === "zones") return { world, chosen };
    const next = world.zoned(boxOf(from, to));
    return { world: next, chosen: next.things.findLast(({ kind }) => kind === "zones") };
  },
};

/**
 * Returns where a drag takes something. One that holds a zone's edge moves only that edge.
 * @param {Thing} thing
 * @param {Cell} from
 * @param {Cell} to
 * @param {World} world
 * @returns {Box}
 */
function dragged({ kind, box: { left, top, right, bottom } }, from, to, { width, height }) {
  if (from.x === to.x && from.y === to.y) return { left, top, right, bottom };
  if (kind === "zones" && (from.x === left || from.x === right || from.y === top || from.y === bottom)) {
    const [nearX, farX] = from.x === right ? [left, to.x] : [from.x === left ? to.x : left, right];
    const [nearY, farY] = from.y === bottom ? [top, to.y] : [from.y === top ? to.y : top, bottom];
    return boxOf({ x: nearX, y: nearY }, { x: farX, y: farY });
  }
  const across = Math.max(-left, Math.min(to.x - from.x, width - 1 - right));
  const down = Math.max(-top, Math.min(to.y - from.y, height - 1 - bottom));
  return { left: left + across, top: top + down, right: right + across, bottom: bottom + down };
}

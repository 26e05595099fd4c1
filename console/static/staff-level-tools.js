// What each of the level painter's tools makes of a stroke. The same function shows a stroke that
// is under way and finishes it.

import { boxOf, flood, rectangle, stroke } from "./staff-grid.js";

/** @import { Cell } from "./staff-grid.js" */
/** @import { Design } from "./staff-level-design.js" */
/** @import { Level, Thing } from "./staff-level-document.js" */

/** @typedef {{path: Cell[], from: Cell, to: Cell, entity: string | undefined, design: Design}} Stroke */

/**
 * @typedef {object} Outcome
 * @property {Iterable<Cell>} [cells] Those to paint. That waits for the release, since a large level is slow to write.
 * @property {Level} [level]
 * @property {Thing} [chosen]
 */

/** @type {Record<string, (level: Level, stroke: Stroke) => Outcome>} */
export const tools = {
  move(level, { from, to }) {
    const chosen = level.thingsAt(from).at(-1);
    return { level: chosen && level.moved(chosen, to), chosen };
  },
  pencil: (_, { path }) => ({ cells: stroke(path) }),
  rectangle: (_, { from, to }) => ({ cells: rectangle(boxOf(from, to)) }),
  fill: (level, { from }) => ({ cells: flood(level, from) }),
  spawn(level, { to, entity, design }) {
    if (entity === undefined) return {};
    // There is one player, who moves.
    const player = design.entity(entity)?.kind === "player" ? level.things.find((thing) => thing.entity === entity) : undefined;
    const next = player ? level.moved(player, to) : level.spawned(entity, to);
    return { level: next, chosen: player ?? next.thingsAt(to).at(-1) };
  },
  goal(level, { to }) {
    const next = level.aimed(level.thingsAt(to).at(-1) ?? to);
    return { level: next, chosen: next.thingsAt(to).at(-1) };
  },
};

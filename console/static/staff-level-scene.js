// Draws a level on the board: its tiles with their reach, then faults, spawns, the goal and the walker.

import { boxOf } from "./staff-grid.js";
import { WAYS } from "./staff-level-moves.js";

/** @import { Cell, Grid } from "./staff-grid.js" */
/** @import { GridCanvas, Scene } from "./staff-grid-canvas.js" */
/** @import { Design } from "./staff-level-design.js" */
/** @import { Level } from "./staff-level-document.js" */
/** @import { Finding, Survey } from "./staff-level-survey.js" */
/** @import { Walk } from "./staff-level-walk.js" */

/**
 * @typedef {object} Marks What may change while the tiles stay.
 * @property {string} [chosen] The pointer of what is selected.
 * @property {Cell[]} sought The cells of the finding that was asked for.
 * @property {Cell} [cursor]
 * @property {Walk} [walk]
 */

/**
 * @param {{level: Level, design: Design, survey: Survey, reach: boolean}} view
 * @param {() => Marks} marks
 * @param {{cells: Iterable<Cell>, tile: string}} [wet] Paint that is not in the level yet.
 * @returns {Scene}
 */
export function sceneOf({ level, design, survey, reach }, marks, wet) {
  const { width, height } = level;
  const rows = reach && survey.reach.length === height && survey.reach[0].length === width ? survey.reach : [];
  const covered = new Uint8Array(width * height);
  for (const { x, y } of wet?.cells ?? []) covered[y * width + x] = 1;
  // Cells come in runs, and making a symbol for each of a large level's would be slow.
  let last = { mark: "", json: "", symbol: "" };
  /** @type {Grid["at"]} */
  const at = (x, y) => {
    const json = covered[y * width + x] ? wet?.tile : level.at(x, y);
    const mark = covered[y * width + x] ? " " : (rows[y]?.[x] ?? " ");
    if (json === undefined) return;
    if (json !== last.json || mark !== last.mark) last = { mark, json, symbol: mark + json };
    return last.symbol;
  };
  return {
    grid: { width, height, at },
    look: design.look,
    opaque: true,
    over(canvas) {
      const now = marks();
      if (!now.walk) drawFindings(canvas, survey.findings);
      drawThings(canvas, level, design, now);
      for (const cell of [...now.sought, ...(now.cursor ? [now.cursor] : [])]) {
        canvas.frame(boxOf(cell, cell), { color: canvas.token("--map-cursor"), bold: true });
      }
    },
  };
}

/**
 * @param {GridCanvas} canvas
 * @param {Finding[]} findings Errors come first, and are drawn on top.
 */
function drawFindings(canvas, findings) {
  for (const { cells, warning } of findings.toReversed()) {
    const style = { color: canvas.token(warning ? "--map-warn" : "--map-bad"), bold: true, dashed: warning };
    for (const cell of cells) canvas.frame(boxOf(cell, cell), style);
  }
}

/**
 * @param {GridCanvas} canvas
 * @param {Level} level
 * @param {Design} design
 * @param {Marks} marks
 */
function drawThings(canvas, level, design, { chosen, walk }) {
  const goal = { glyph: "★", color: canvas.token("--map-goal") };
  const unknown = { glyph: "?", color: canvas.token("--map-bad") };
  for (const thing of level.things) {
    const entity = design.entity(thing.entity);
    if (walk && (walk.collected.has(thing) || entity?.kind === "player")) continue;
    const { glyph, color } = thing.entity === undefined ? goal : (entity ?? unknown);
    const ring = thing.pointer === chosen && !walk ? canvas.token("--map-chosen") : level.isGoal(thing) ? goal.color : undefined;
    canvas.pin(thing, { glyph, color, ring, toward: Object.hasOwn(WAYS, thing.facing) ? WAYS[thing.facing] : undefined });
  }
  if (!walk?.stance) return;
  const color = canvas.token("--map-cursor");
  canvas.pin(walk.stance, { glyph: "@", color, ring: walk.won ? goal.color : color, toward: WAYS[walk.facing] });
}

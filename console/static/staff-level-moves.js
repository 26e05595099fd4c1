// The moves of a level's player, by the grid model that the rules judge reach by.

/** @import { Cell } from "./staff-grid.js" */
/** @import { Design } from "./staff-level-design.js" */
/** @import { Level } from "./staff-level-document.js" */

/** @typedef {Cell & {up: number, side: number}} Stance A cell, and what is left of a jump. */

/** @type {Record<string, Cell>} In the order of a turn to the right. */
export const WAYS = { up: { x: 0, y: -1 }, right: { x: 1, y: 0 }, down: { x: 0, y: 1 }, left: { x: -1, y: 0 } };

export class Moves {
  #level;
  #design;

  /**
   * @param {Level} level
   * @param {Design} design
   */
  constructor(level, design) {
    this.#level = level;
    this.#design = design;
  }

  /** @param {Cell} cell */
  #tile(cell) {
    return this.#level.has(cell) ? this.#design.tile(this.#level.at(cell.x, cell.y)) : undefined;
  }

  /** @param {Cell} cell */
  climbs(cell) {
    return this.#tile(cell)?.climbable === true;
  }

  /**
   * Whether one stays in a cell without falling.
   * @param {Cell} cell
   */
  rests({ x, y }) {
    return !this.#design.platformer || this.climbs({ x, y }) || this.#tile({ x, y: y + 1 })?.passable === false;
  }

  /**
   * Returns the stance of one who comes into a cell, or nothing if they cannot.
   * @param {Cell} cell
   * @returns {Stance | undefined}
   */
  enter({ x, y }, up = 0, side = 0) {
    if (up < 0 || side < 0 || !this.#tile({ x, y })?.passable) return;
    return this.rests({ x, y }) ? { x, y, ...this.#design.jump } : { x, y, up, side };
  }

  /**
   * @param {Stance} from
   * @param {string} way
   */
  step(from, way) {
    const to = { x: from.x + WAYS[way].x, y: from.y + WAYS[way].y };
    if (way === "up") return this.enter(to, from.up - 1, from.side);
    if (way === "down") return this.enter(to, 0, from.side);
    return this.enter(to, this.rests(from) ? 0 : from.up, from.side - 1);
  }
}

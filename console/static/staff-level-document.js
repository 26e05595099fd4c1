// Reads a level from its JSON, and makes the painter's changes to it. Whatever has the wrong shape
// is not drawn, and stays in the document as it is.

import { itemsOf, textOf, withText, withValue } from "./staff-json.js";

/** @import { Cell } from "./staff-grid.js" */

/**
 * @typedef {object} Thing A spawn, or a goal that is a cell.
 * @property {string} pointer
 * @property {(string | number)[]} steps
 * @property {number} x
 * @property {number} y
 * @property {string} [entity] The goal has none.
 * @property {string} facing
 */

const MOST = 512;

/** @param {unknown} value */
const wordOf = (value) => (typeof value === "string" ? value : "");

/** @param {unknown} value One of an enum, in either of its spellings. */
const choiceOf = (value) => wordOf(value).toLowerCase().replace(/.*_/, "");

export class Level {
  #source;
  /** @type {string[]} The JSON of each row. */
  #lines;
  /** @type {string[][]} The JSON of each cell, so that a wrong one keeps its spelling. */
  #rows;
  /** @type {Thing[]} Each is drawn over those before it. */
  things = [];

  /** @param {string} json */
  constructor(json) {
    this.json = json;
    const source = JSON.parse(json) ?? {};
    this.#source = source;
    this.#lines = itemsOf(textOf(json, "tiles"));
    this.#rows = this.#lines.map(itemsOf);
    const side = (/** @type {number} */ stated, /** @type {number} */ drawn) =>
      Math.min(MOST, Number.isInteger(stated) && stated > 0 ? stated : drawn);
    this.width = side(source.size?.[0], this.#rows[0]?.length ?? 0);
    this.height = side(source.size?.[1], this.#rows.length);

    const { goal } = source;
    /** The entity that is the goal, if one is. */
    this.quarry = choiceOf(goal?.kind) === "entity" ? wordOf(goal.entityId ?? goal.entity_id) : undefined;
    if (choiceOf(goal?.kind) === "tile") this.#take(["goal"], goal);
    for (const [i, spawn] of this.#spawns.entries()) this.#take(["spawns", i], spawn, wordOf(spawn?.entity));
  }

  get #spawns() {
    return Array.isArray(this.#source.spawns) ? this.#source.spawns : [];
  }

  /**
   * @param {(string | number)[]} steps
   * @param {{x: number, y: number, facing: unknown} | null} source
   * @param {string} [entity]
   */
  #take(steps, source, entity) {
    if (!source || !Number.isInteger(source.x) || !Number.isInteger(source.y)) return;
    this.things.push({ pointer: `/${steps.join("/")}`, steps, x: source.x, y: source.y, entity, facing: choiceOf(source.facing) });
  }

  /** @type {(x: number, y: number) => string | undefined} */
  at = (x, y) => this.#rows[y]?.[x];

  /** @param {Cell} cell */
  has({ x, y }) {
    return x >= 0 && y >= 0 && x < this.width && y < this.height;
  }

  /** @param {Cell} cell */
  thingsAt({ x, y }) {
    return this.things.filter((thing) => thing.x === x && thing.y === y);
  }

  /** @param {string | undefined} pointer That of a thing, or of a value within it. */
  thing(pointer) {
    return this.things.find((thing) => `${pointer}/`.startsWith(`${thing.pointer}/`));
  }

  /** @param {Thing} thing */
  isGoal({ entity }) {
    return entity === undefined || entity === this.quarry;
  }

  /**
   * @param {(string | number)[]} steps
   * @param {Record<string, unknown>} values They go into the object there. One that is undefined is removed.
   */
  with(steps, values) {
    return new Level(Object.entries(values).reduce((json, [key, value]) => withValue(json, [...steps, key], value), this.json));
  }

  /** @param {(string | number)[]} steps */
  without(steps) {
    return new Level(withValue(this.json, steps, undefined));
  }

  /**
   * A row that is too short to hold a cell is made up with the same tile.
   * @param {Iterable<Cell>} cells
   * @param {string} tile
   */
  painted(cells, tile) {
    /** @type {Map<number, string[]>} */
    const touched = new Map();
    for (const { x, y } of cells) {
      const row = touched.get(y) ?? [...(this.#rows[y] ?? [])];
      while (row.length < x) row.push(tile);
      row[x] = tile;
      touched.set(y, row);
    }
    const lines = [...this.#lines];
    for (const [y, row] of touched) lines[y] = `[${row}]`;
    return this.#withLines(Array.from(lines, (line) => line ?? "[]"));
  }

  /**
   * @param {number} width
   * @param {number} height
   * @param {string} tile That of the new cells.
   */
  resized(width, height, tile) {
    const line = (/** @type {number} */ y) => `[${Array.from({ length: width }, (_, x) => this.at(x, y) ?? tile)}]`;
    return this.with([], { size: [width, height] }).#withLines(Array.from({ length: height }, (_, y) => line(y)));
  }

  /** @param {string[]} lines */
  #withLines(lines) {
    return new Level(withText(this.json, ["tiles"], `[${lines}]`));
  }

  /**
   * @param {Thing} thing
   * @param {Cell} cell
   */
  moved(thing, { x, y }) {
    return thing.x === x && thing.y === y ? this : this.with(thing.steps, { x, y });
  }

  /**
   * Places an entity, instead of any that is there.
   * @param {string} entity
   * @param {Cell} cell
   */
  spawned(entity, { x, y }) {
    const standing = this.thingsAt({ x, y }).findLast((thing) => thing.entity !== undefined);
    return standing ? this.with(standing.steps, { entity }) : this.with(["spawns", this.#spawns.length], { entity, x, y });
  }

  /** @param {Cell & {entity?: string}} target The goal becomes its entity or, if it has none, its cell. */
  aimed({ x, y, entity }) {
    const rest = { x: undefined, y: undefined, entityId: undefined, entity_id: undefined };
    return this.with(["goal"], entity ? { kind: "entity", ...rest, entityId: entity } : { kind: "tile", ...rest, x, y });
  }
}

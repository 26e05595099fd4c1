// Reads an overworld's world from its JSON, and makes the painter's changes to it. Whatever has the
// wrong shape is not drawn, and stays in the document as it is.

import { boxOf, within } from "./staff-grid.js";
import { withValue } from "./staff-json.js";

/** @import { Box, Cell } from "./staff-grid.js" */
/** @typedef {{symbol: string, key: string}} Ground */

/**
 * @typedef {object} Thing Something that lies on the ground.
 * @property {"spawn" | "locations" | "zones"} kind The key that holds it.
 * @property {string} pointer
 * @property {(string | number)[]} steps
 * @property {Box} box
 * @property {Partial<Record<string, string>>} fields Those that are words or numbers, spelled out.
 */

/** @param {unknown} value */
const listOf = (value) => (Array.isArray(value) ? value : []);

/** @param {unknown} value Understone's files may spell a number as a string. */
const numberOf = (value) => (typeof value === "number" || typeof value === "string" ? Math.trunc(Number(value)) : NaN);

export class World {
  #source;
  #most;
  /** @type {string[][]} */
  #rows;
  /** @type {Thing[]} Each is drawn over those before it. */
  things = [];

  /**
   * @param {string} json
   * @param {number} most The most cells that a side may have.
   */
  constructor(json, most) {
    this.json = json;
    this.#most = most;
    const source = JSON.parse(json) ?? {};
    this.#source = source;
    this.#rows = listOf(source.terrain_rows).map((row) => (typeof row === "string" ? [...row] : []));
    const side = (/** @type {unknown} */ stated, /** @type {number} */ drawn) =>
      Math.min(most, numberOf(stated) > 0 ? numberOf(stated) : drawn);
    this.width = side(source.width, this.#rows[0]?.length ?? 0);
    this.height = side(source.height, this.#rows.length);

    for (const [i, zone] of listOf(source.zones).entries()) this.#take(["zones", i], zone, listOf(zone?.rect));
    for (const [i, placed] of listOf(source.locations).entries())
      this.#take(["locations", i], placed, [placed?.x, placed?.y]);
    this.#take(["spawn"], {}, listOf(source.spawn));
  }

  /**
   * @param {[Thing["kind"], ...number[]]} steps
   * @param {object} source
   * @param {unknown[]} corners
   */
  #take(steps, source, corners) {
    const [x, y, farX = x, farY = y] = corners.map(numberOf);
    if (![x, y, farX, farY].every(Number.isFinite)) return;
    const fields = Object.fromEntries(
      Object.entries(source).flatMap(([key, value]) => (typeof value === "object" ? [] : [[key, String(value)]])),
    );
    this.things.push({
      kind: steps[0],
      pointer: `/${steps.join("/")}`,
      steps,
      fields,
      box: boxOf({ x, y }, { x: farX, y: farY }),
    });
  }

  /** @type {(x: number, y: number) => string | undefined} */
  at = (x, y) => this.#rows[y]?.[x];

  /** @param {Cell} cell */
  thingAt(cell) {
    return this.things.findLast(({ box }) => within(box, cell));
  }

  /** @param {string | undefined} pointer */
  thing(pointer) {
    return this.things.find((thing) => thing.pointer === pointer);
  }

  /**
   * @param {(string | number)[]} steps
   * @param {unknown} value If it is undefined, what is there is removed.
   */
  with(steps, value) {
    return new World(withValue(this.json, steps, value), this.#most);
  }

  /**
   * A row that is too short to hold a cell is made up with the same ground.
   * @param {Iterable<Cell>} cells
   * @param {Ground} ground
   */
  painted(cells, ground) {
    /** @type {Map<number, string[]>} */
    const touched = new Map();
    for (const { x, y } of cells) {
      const row = touched.get(y) ?? [...(this.#rows[y] ?? [])];
      while (row.length < x) row.push(ground.symbol);
      row[x] = ground.symbol;
      touched.set(y, row);
    }
    const rows = [...listOf(this.#source.terrain_rows)];
    for (const [y, row] of touched) rows[y] = row.join("");
    return this.#withRows(
      Array.from(rows, (row) => (row === undefined ? "" : row)),
      ground,
    );
  }

  /**
   * @param {number} width
   * @param {number} height
   * @param {Ground} ground That of the new cells.
   */
  resized(width, height, ground) {
    const row = (/** @type {number} */ y) =>
      Array.from({ length: width }, (_, x) => this.at(x, y) ?? ground.symbol).join("");
    const rows = Array.from({ length: height }, (_, y) => row(y));
    return this.with(["width"], width).with(["height"], height).#withRows(rows, ground);
  }

  /**
   * @param {unknown[]} rows
   * @param {Ground} ground It joins the legend if the rows now need it.
   */
  #withRows(rows, { symbol, key }) {
    const next = this.with(["terrain_rows"], rows);
    const needed = this.#source.legend?.[symbol] === undefined && next.#rows.some((row) => row.includes(symbol));
    return needed ? next.with(["legend", symbol], key) : next;
  }

  /**
   * @param {Thing} thing
   * @param {Box} box
   */
  moved({ kind, steps, box: was }, { left, top, right, bottom }) {
    if (left === was.left && top === was.top && right === was.right && bottom === was.bottom) return this;
    if (kind === "zones") return this.with([...steps, "rect"], [left, top, right, bottom]);
    if (kind === "spawn") return this.with(steps, [left, top]);
    return this.with([...steps, "x"], left).with([...steps, "y"], top);
  }

  /**
   * Places a building, instead of any that is there.
   * @param {string} key
   * @param {Cell} cell
   */
  built(key, { x, y }) {
    const standing = this.things.find(({ kind, box }) => kind === "locations" && within(box, { x, y }));
    if (standing) return this.with([...standing.steps, "key"], key);
    return this.with(["locations", listOf(this.#source.locations).length], { key, x, y });
  }

  /**
   * Adds a zone with the tiers of the last one.
   * @param {Box} box
   */
  zoned({ left, top, right, bottom }) {
    const zones = listOf(this.#source.zones);
    let n = zones.length + 1;
    while (zones.some((zone) => zone?.key === `Zone ${n}`)) n++;
    const { tier_lo = 1, tier_hi = 1 } = zones.at(-1) ?? {};
    return this.with(["zones", zones.length], { key: `Zone ${n}`, rect: [left, top, right, bottom], tier_lo, tier_hi });
  }
}

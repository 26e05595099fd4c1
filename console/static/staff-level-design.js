// What a level's page knows of the game design, and how its tiles and entities are drawn.

import { find } from "./staff-page.js";

/** @import { Look } from "./staff-grid-canvas.js" */
/** @typedef {{id: string, color: string, passable: boolean, climbable: boolean, mark: string, ink: string}} Tile */
/** @typedef {{id: string, kind: string, glyph: string, color: string, lines: string[] | null}} Entity */

/** What a survey's characters are called and drawn as. The legend has both. */
const reaches = new Map(
  [...document.querySelectorAll("[data-reach-of]")].map((key) => {
    const path = find("path", SVGPathElement, key);
    const [d, color, width] = ["d", "stroke", "stroke-width"].map((name) => path.getAttribute(name) ?? "");
    return [key.getAttribute("data-reach-of"), { name: key.textContent?.trim().toLowerCase(), mark: { path: d, color, width: Number(width) } }];
  }),
);

const EDGE = { path: "M0 16V0h16", color: "#00000030", width: 0.6 };
/** @type {Look} */
const STRANGE = { color: "#ff5c7a", marks: [EDGE, { path: "M5.5 6a2.5 2.5 0 113.5 2.3c-.7.3-1 .8-1 1.5M8 12.5h0", color: "#0c0f14", width: 1.5 }] };
/** @type {Look} */
const MISSING = { color: "#0c0f14", marks: [{ path: "M2 2h12v12H2z", color: "#ff5c7a", width: 0.6 }] };

/**
 * @param {string} color
 * @param {string} other
 * @param {number} share That of the other.
 */
function mixed(color, other, share) {
  const part = (/** @type {string} */ hex, /** @type {number} */ i) => Number.parseInt(hex.slice(i, i + 2), 16);
  const parts = [1, 3, 5].map((i) => Math.round(part(color, i) * (1 - share) + part(other, i) * share));
  return `#${parts.map((n) => n.toString(16).padStart(2, "0")).join("")}`;
}

export class Design {
  /** @type {Map<string | undefined, Look>} */
  #looks = new Map();
  #tiles;
  #entities;
  json = find("[data-design]", HTMLElement).dataset.design ?? "";

  constructor() {
    /** @type {{tiles: Tile[] | null, entities: Entity[] | null, platformer: boolean, jumpHeight: number, jumpWidth: number}} */
    const source = JSON.parse(this.json);
    this.#tiles = source.tiles ?? [];
    this.#entities = new Map(source.entities?.toReversed().map((entity) => [entity.id, entity]));
    this.platformer = source.platformer;
    this.jump = { up: source.jumpHeight, side: source.jumpWidth };
  }

  /**
   * @param {string | undefined} json A cell's.
   * @returns {Tile | undefined}
   */
  tile(json) {
    return this.#tiles[Number(json)];
  }

  /** @param {string | undefined} id */
  entity(id) {
    return id === undefined ? undefined : this.#entities.get(id);
  }

  /** @param {string | undefined} reach A character of a survey. */
  static reachName(reach) {
    return reaches.get(reach ?? "")?.name;
  }

  /** @type {(symbol: string | undefined) => Look} A symbol is a character of a survey or a space, and then a cell's JSON. */
  look = (symbol) => {
    const look = this.#looks.get(symbol) ?? (symbol ? this.#draw(symbol[0], symbol.slice(1)) : MISSING);
    this.#looks.set(symbol, look);
    return look;
  };

  /**
   * @param {string} reach
   * @param {string} json
   * @returns {Look}
   */
  #draw(reach, json) {
    const tile = this.tile(json);
    if (!tile) return STRANGE;
    const marks = [EDGE, { path: tile.mark, color: tile.ink, width: 1 }];
    const mark = tile.passable ? reaches.get(reach)?.mark : undefined;
    if (!mark) return { color: tile.color, marks };
    // The tint is all that shows from afar.
    const color = reach === "+" ? tile.color : reach === "-" ? mixed(tile.color, mark.color, 0.2) : mixed(tile.color, "#1c0810", 0.6);
    return { color, marks: [...marks, { ...mark, color: "#0c0f1470", width: mark.width + 1 }, mark] };
  }
}

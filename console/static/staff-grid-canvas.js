// Draws the part of a grid that is scrolled into view, so a large one costs no more than a small one.

import { rectangle } from "./staff-grid.js";
import { find } from "./staff-page.js";

/** @import { Box, Cell, Grid } from "./staff-grid.js" */

/**
 * @typedef {object} Look
 * @property {string} color Written as #rrggbb.
 * @property {string} [glyph]
 * @property {{path: string, color: string, width: number}[]} [marks] SVG paths on a grid of 16, which are stroked.
 */

/**
 * @typedef {object} Scene
 * @property {Grid} grid
 * @property {(symbol: string | undefined) => Look} look It should give the same object for the same symbol.
 * @property {boolean} [opaque] Cells have their full colour, and not a tint behind a glyph.
 * @property {(canvas: GridCanvas) => void} over Draws what lies on the grid.
 */

/** Widths of a cell, in pixels. Below LEGIBLE it is only a colour. */
const [LEGIBLE, CLOSE, WIDEST] = [6, 20, 40];

export class GridCanvas {
  /** @type {Scene} */
  #scene = { grid: { width: 0, height: 0, at: () => undefined }, look: () => ({ color: "" }), over() {} };
  /** @type {number | undefined} The width of a cell, if the author has zoomed. */
  #zoomed;
  /** @type {WeakMap<Look, OffscreenCanvas>} Each is the size of a cell. */
  #sprites = new WeakMap();
  /** @type {{scene: Scene, seen: string, picture: OffscreenCanvas} | undefined} It spares a moving cursor the work of every cell. */
  #washed;
  /** @type {Map<string, string>} */
  #tokens = new Map();
  #cell = { width: 1, height: 1 };
  #frame = 0;
  #scroller;
  #aspect;
  #extent;
  #pen;

  /**
   * @param {HTMLElement} scroller It lies over a canvas, and holds an .extent that is given the size of the grid.
   * @param {number} aspect The height of a cell over its width.
   */
  constructor(scroller, aspect) {
    this.#scroller = scroller;
    this.#aspect = aspect;
    this.#extent = find(".extent", HTMLElement, scroller);
    this.#pen = /** @type {CanvasRenderingContext2D} */ (
      find("canvas", HTMLCanvasElement, scroller.parentElement ?? scroller).getContext("2d")
    );
    scroller.addEventListener("scroll", () => this.repaint());
    new ResizeObserver(() => this.show(this.#scene)).observe(scroller);
  }

  get grid() {
    return this.#scene.grid;
  }

  /** @param {Scene} scene */
  show(scene) {
    this.#scene = scene;
    const width = Math.max(this.#fitting(), this.#zoomed ?? 0);
    if (width !== this.#cell.width) this.#sprites = new WeakMap();
    this.#cell = { width, height: width * this.#aspect };
    this.#extent.style.width = `${scene.grid.width * width}px`;
    this.#extent.style.height = `${scene.grid.height * this.#cell.height}px`;
    this.repaint();
  }

  repaint() {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      this.#paint();
    });
  }

  /**
   * @param {number} factor At 0, all of the grid shows.
   * @param {{x: number, y: number}} fixed The point of the window that stays where it is.
   */
  zoom(factor, fixed) {
    const before = this.#extent.getBoundingClientRect();
    this.#zoomed = factor ? Math.min(WIDEST, this.#cell.width * factor) : undefined;
    this.show(this.#scene);
    const after = this.#extent.getBoundingClientRect();
    const scale = after.width / before.width;
    this.#scroller.scrollBy(
      after.x + (fixed.x - before.x) * scale - fixed.x,
      after.y + (fixed.y - before.y) * scale - fixed.y,
    );
  }

  /**
   * Returns the cell at a point of the window, which may be off the grid.
   * @param {{x: number, y: number}} point
   */
  cellAt({ x, y }) {
    const origin = this.#extent.getBoundingClientRect();
    return { x: Math.floor((x - origin.x) / this.#cell.width), y: Math.floor((y - origin.y) / this.#cell.height) };
  }

  /**
   * Scrolls to a cell, and returns the point of the window at its middle.
   * @param {Cell} cell
   */
  reveal({ x, y }) {
    const [origin, port] = [this.#extent.getBoundingClientRect(), this.#scroller.getBoundingClientRect()];
    const point = { x: origin.x + (x + 0.5) * this.#cell.width, y: origin.y + (y + 0.5) * this.#cell.height };
    const room = 2 * this.#cell.height + 16;
    const beyond = (/** @type {number} */ at, /** @type {number} */ size) =>
      Math.min(at - room, Math.max(0, at + room - size));
    this.#scroller.scrollBy(beyond(point.x - port.x, port.width), beyond(point.y - port.y, port.height));
    const moved = this.#extent.getBoundingClientRect();
    return { x: point.x + moved.x - origin.x, y: point.y + moved.y - origin.y };
  }

  /**
   * Brings a cell to the middle of the board, as far as it scrolls.
   * @param {Cell} cell
   */
  center({ x, y }) {
    const { clientWidth, clientHeight } = this.#scroller;
    this.#scroller.scrollTo((x + 0.5) * this.#cell.width - clientWidth / 2, (y + 0.5) * this.#cell.height - clientHeight / 2);
    this.repaint();
  }

  /**
   * Centres a cell, and zooms in if cells are too small to tell apart.
   * @param {Cell} cell
   */
  approach(cell) {
    if (this.#cell.width < CLOSE / 2) this.#zoomed = CLOSE;
    this.show(this.#scene);
    this.center(cell);
  }

  /**
   * Outlines some cells. Like pin, it is for a scene's over.
   * @param {Box} box
   * @param {{color: string, bold?: boolean, dashed?: boolean, label?: string}} style
   */
  frame({ left, top, right, bottom }, { color, bold, dashed, label }) {
    const [pen, { width, height }] = [this.#pen, this.#cell];
    const [x, y, across, down] = [left * width, top * height, (right - left + 1) * width, (bottom - top + 1) * height];
    pen.save();
    [pen.strokeStyle, pen.lineWidth] = [color, bold ? 2.5 : 1.25];
    pen.setLineDash(dashed ? [5, 4] : []);
    pen.strokeRect(x + 0.5, y + 0.5, across - 1, down - 1);
    if (label && across > 8 * LEGIBLE) {
      pen.beginPath();
      pen.rect(x + 1, y + 1, across - 2, down - 2);
      pen.clip();
      [pen.font, pen.textAlign, pen.fillStyle] = [`600 11px ${this.token("--font-body")}`, "left", this.token("--ink")];
      pen.fillRect(x, y, pen.measureText(label).width + 10, 18);
      pen.fillStyle = color;
      pen.fillText(label, x + 5, y + 10);
    }
    pen.restore();
  }

  /**
   * Marks a cell with a disc, which stays legible however small the cell is.
   * @param {Cell} cell
   * @param {Look & {ring?: string, toward?: Cell}} look A beak points toward a side.
   */
  pin({ x, y }, { glyph = "", color, ring, toward }) {
    const [pen, { width, height }] = [this.#pen, this.#cell];
    const [across, down, radius] = [(x + 0.5) * width, (y + 0.5) * height, Math.max(7, height * (this.#scene.opaque ? 0.38 : 0.5))];
    if (toward) {
      const angle = Math.atan2(toward.y, toward.x);
      pen.beginPath();
      pen.arc(across, down, radius, angle - 0.7, angle + 0.7);
      pen.lineTo(across + toward.x * radius * 1.7, down + toward.y * radius * 1.7);
      pen.closePath();
      [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [color, this.token("--ink"), 1];
      pen.fill();
      pen.stroke();
    }
    pen.beginPath();
    pen.arc(across, down, radius, 0, 2 * Math.PI);
    [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [this.token("--ink"), ring ?? color, ring ? 3 : 1.25];
    pen.fill();
    pen.stroke();
    [pen.font, pen.fillStyle] = [this.#font(radius * 1.5), color];
    pen.fillText(glyph, across, down + 1);
  }

  /** @param {string} name That of a design token whose value is the same in light and dark. */
  token(name) {
    if (!this.#tokens.has(name)) this.#tokens.set(name, getComputedStyle(this.#scroller).getPropertyValue(name));
    return this.#tokens.get(name) ?? "";
  }

  /** Returns the width of a cell at which all of the grid shows. */
  #fitting() {
    const [{ offsetWidth, offsetHeight }, { width, height }] = [this.#scroller, this.grid];
    return Math.max(1, Math.min(WIDEST, (offsetWidth - 1) / width, (offsetHeight - 1) / height / this.#aspect) || 1);
  }

  /** @param {number} size */
  #font(size) {
    return `${size}px ${this.token("--font-mono")}`;
  }

  #paint() {
    const [pen, { clientWidth, clientHeight }, ratio] = [this.#pen, this.#scroller, devicePixelRatio];
    Object.assign(pen.canvas, { width: clientWidth * ratio, height: clientHeight * ratio });
    Object.assign(pen.canvas.style, { width: `${clientWidth}px`, height: `${clientHeight}px` });
    const [origin, port] = [this.#extent.getBoundingClientRect(), pen.canvas.getBoundingClientRect()];
    pen.setTransform(ratio, 0, 0, ratio, (origin.x - port.x) * ratio, (origin.y - port.y) * ratio);
    [pen.textAlign, pen.textBaseline] = ["center", "middle"];

    const [first, last] = [this.cellAt(port), this.cellAt({ x: port.right, y: port.bottom })];
    const [right, bottom] = [Math.min(this.grid.width - 1, last.x), Math.min(this.grid.height - 1, last.y)];
    const seen = { left: Math.max(0, first.x), top: Math.max(0, first.y), right, bottom };
    if (right < seen.left || bottom < seen.top) return;
    this.#wash(seen);
    if (this.#cell.width >= LEGIBLE) this.#ink(seen);
    this.#scene.over(this);
  }

  /**
   * Tints the cells from a picture with a pixel for each, which is far quicker than filling them.
   * @param {Box} box
   */
  #wash(box) {
    const [pen, { width, height }, scene] = [this.#pen, this.#cell, this.#scene];
    const opacity = scene.opaque ? "ff" : width < LEGIBLE ? "c0" : "4d";
    const seen = JSON.stringify(box) + opacity;
    if (this.#washed?.scene !== scene || this.#washed.seen !== seen) this.#washed = { scene, seen, picture: this.#tint(box, opacity) };
    const { picture } = this.#washed;
    pen.imageSmoothingEnabled = false;
    pen.drawImage(picture, box.left * width, box.top * height, picture.width * width, picture.height * height);
  }

  /**
   * @param {Box} box
   * @param {string} opacity Two hexadecimal digits.
   */
  #tint({ left, top, right, bottom }, opacity) {
    const { grid, look } = this.#scene;
    const picture = new ImageData(right - left + 1, bottom - top + 1);
    const pixels = new DataView(picture.data.buffer);
    /** @type {Map<string | undefined, number>} */
    const tints = new Map();
    /** @type {{symbol: string | undefined, tint: number} | undefined} */
    let run;
    for (let y = top, i = 0; y <= bottom; y++) {
      for (let x = left; x <= right; x++, i += 4) {
        const symbol = grid.at(x, y);
        if (!run || symbol !== run.symbol) {
          run = { symbol, tint: tints.get(symbol) ?? Number.parseInt(look(symbol).color.slice(1) + opacity, 16) };
          tints.set(symbol, run.tint);
        }
        pixels.setUint32(i, run.tint);
      }
    }
    const small = new OffscreenCanvas(picture.width, picture.height);
    small.getContext("2d")?.putImageData(picture, 0, 0);
    return small;
  }

  /** @param {Box} box */
  #ink(box) {
    const [{ width, height }, { grid, look }] = [this.#cell, this.#scene];
    for (const { x, y } of rectangle(box)) {
      this.#pen.drawImage(
        this.#sprite(look(grid.at(x, y))),
        Math.round(x * width),
        Math.round(y * height),
        Math.round(width),
        Math.round(height),
      );
    }
  }

  /** @param {Look} look */
  #sprite(look) {
    const { glyph = "", color, marks = [] } = look;
    let sprite = this.#sprites.get(look);
    if (!sprite) {
      sprite = new OffscreenCanvas(
        Math.round(this.#cell.width) * devicePixelRatio,
        Math.round(this.#cell.height) * devicePixelRatio,
      );
      const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (sprite.getContext("2d"));
      Object.assign(pen, {
        font: this.#font(sprite.height * 0.8),
        fillStyle: color,
        textAlign: "center",
        textBaseline: "middle",
      });
      pen.fillText(glyph, sprite.width / 2, sprite.height / 2);
      pen.scale(sprite.width / 16, sprite.height / 16);
      for (const mark of marks) {
        Object.assign(pen, { strokeStyle: mark.color, lineWidth: mark.width, lineCap: "round" });
        pen.stroke(new Path2D(mark.path));
      }
      this.#sprites.set(look, sprite);
    }
    return sprite;
  }
}

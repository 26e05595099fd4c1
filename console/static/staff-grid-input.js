// Turns the pointer and the keyboard into the same strokes on a grid, so a tool is written once for both.

import { ARROWS, follow, listenForZoom } from "./staff-gesture.js";

/** @import { Cell } from "./staff-grid.js" */
/** @import { GridCanvas } from "./staff-grid-canvas.js" */

/**
 * @typedef {object} Hand
 * @property {(cell: Cell) => void} point The cursor has moved.
 * @property {(cell: Cell, alternate: boolean) => boolean} press Returns whether a stroke begins.
 * @property {(path: Cell[]) => void} trace The stroke so far, or nothing once it is given up.
 * @property {(path: Cell[]) => void} release
 */

/** How many cells an arrow moves with Shift. */
const STRIDE = 8;

/**
 * @param {HTMLElement} board The element that scrolls, and takes the focus.
 * @param {GridCanvas} canvas
 * @param {Hand} hand
 */
export function listen(board, canvas, hand) {
  let cursor = { x: 0, y: 0 };
  /** @type {Cell[]} It is empty between strokes. */
  let path = [];

  /** @param {Cell} cell */
  const clamped = ({ x, y }) => ({
    x: Math.max(0, Math.min(x, canvas.grid.width - 1)),
    y: Math.max(0, Math.min(y, canvas.grid.height - 1)),
  });

  /** @param {Cell} to */
  function move(to) {
    const cell = clamped(to);
    if (cell.x === cursor.x && cell.y === cursor.y) return;
    cursor = cell;
    if (path.length) trace([...path, cell]);
    hand.point(cell);
  }

  /** @param {Cell[]} cells */
  function trace(cells) {
    path = cells;
    hand.trace(cells);
  }

  /** @param {boolean} alternate */
  function press(alternate) {
    hand.point(cursor);
    if (canvas.grid.width && canvas.grid.height && hand.press(cursor, alternate)) trace([cursor]);
  }

  function release() {
    if (path.length) hand.release(path);
    trace([]);
  }

  board.addEventListener("pointermove", (event) => move(canvas.cellAt(event)));
  board.addEventListener("pointerdown", (down) => {
    const cell = canvas.cellAt(down);
    if (down.button !== 0 || down.target === board || cell.x !== clamped(cell).x || cell.y !== clamped(cell).y) return;
    trace([]);
    move(cell);
    press(down.altKey);
    follow(down, { move: (event) => move(canvas.cellAt(event)), drop: release, click: release, end: () => trace([]) });
  });
  board.addEventListener("blur", () => trace([]));
  board.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey) return;
    const [step, stride] = [ARROWS[event.key], event.shiftKey ? STRIDE : 1];
    if (step) {
      move({ x: cursor.x + step.x * stride, y: cursor.y + step.y * stride });
      canvas.reveal(cursor);
    } else if (event.key === "Escape") trace([]);
    else if (event.key !== "Enter" && event.key !== " ") return;
    else if (path.length) release();
    else {
      press(event.altKey);
      if (event.key === "Enter") release();
    }
    event.preventDefault();
  });
  listenForZoom(board, (factor, point) => canvas.zoom(factor, point ?? canvas.reveal(cursor)));
}

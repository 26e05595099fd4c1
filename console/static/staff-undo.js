// The steps that Undo and Redo go through while a page is open.

const MOST_STEPS = 200;

/** @typedef {{from: string, to: string, gesture?: string}} Step A change from one document's JSON to another's. */

export class History {
  /** @type {Record<"undo" | "redo", Step[]>} Each holds the steps that going that way would take, the next one last. */
  #steps = { undo: [], redo: [] };
  #buttons;

  /**
   * @param {HTMLButtonElement} undo
   * @param {HTMLButtonElement} redo
   */
  constructor(undo, redo) {
    this.#buttons = { undo, redo };
  }

  /**
   * @param {string} before
   * @param {string} after
   * @param {string} [gesture] A change that continues the last one's gesture joins it.
   */
  record(before, after, gesture) {
    if (before === after) return;
    const { undo } = this.#steps;
    const last = undo.at(-1);
    if (gesture && last?.gesture === gesture && last.from === before) last.from = after;
    else undo.push({ from: after, to: before, gesture });
    this.#steps = { undo: undo.slice(-MOST_STEPS), redo: [] };
    this.#show();
  }

  /** @param {"undo" | "redo"} way */
  next(way) {
    return this.#steps[way].at(-1);
  }

  /**
   * @param {"undo" | "redo"} way
   * @param {string} [reached] Where the step led, if it could not say. From "" there is no way back.
   */
  went(way, reached) {
    const step = this.#steps[way].pop();
    const from = reached ?? step?.to;
    if (step && from) this.#steps[way === "undo" ? "redo" : "undo"].push({ from, to: step.from });
    this.#show();
  }

  // A button that was disabled outright would lose the focus.
  #show() {
    this.#buttons.undo.ariaDisabled = String(this.#steps.undo.length === 0);
    this.#buttons.redo.ariaDisabled = String(this.#steps.redo.length === 0);
  }
}

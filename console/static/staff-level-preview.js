// Lets the author walk the level on the painter's board. While they do, it has the keys and the clicks.

import { Walk } from "./staff-level-walk.js";
import { find } from "./staff-page.js";

/** @import { Cell } from "./staff-grid.js" */
/** @import { GridCanvas } from "./staff-grid-canvas.js" */
/** @import { Design } from "./staff-level-design.js" */
/** @import { Level } from "./staff-level-document.js" */

const painter = find("#painter", HTMLElement);
const board = find("#board", HTMLElement);
const button = find("#walk", HTMLButtonElement);

export class Preview {
  /** @type {Walk | undefined} */
  walk;
  #canvas;
  #current;

  /**
   * @param {GridCanvas} canvas
   * @param {() => {level: Level, design: Design}} current
   */
  constructor(canvas, current) {
    this.#canvas = canvas;
    this.#current = current;
    button.addEventListener("click", () => this.#toggle());
    painter.addEventListener("click", ({ target }) => target instanceof Element && target.matches("[type=radio]") && this.stop());
    painter.addEventListener("keydown", (event) => this.#press(event), { capture: true });
    board.addEventListener("keyup", (event) => this.walk?.release(event));
    board.addEventListener("blur", () => this.walk?.release());
  }

  /** @param {Cell} [start] The player's spawn, if none is given. */
  begin(start) {
    const { level, design } = this.#current();
    const from = start ?? level.things.find(({ entity }) => design.entity(entity)?.kind === "player");
    this.walk?.end();
    this.walk = new Walk(level, design, from, () => this.#show());
    if (from) this.#canvas.approach(from);
    this.#show();
    board.focus();
  }

  stop() {
    this.walk?.end();
    this.walk = undefined;
    this.#show();
  }

  #toggle() {
    if (this.walk) this.stop();
    else this.begin();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || (target instanceof Element && target.matches("select, [type=number]"))) return;
    if (key.toUpperCase() === button.ariaKeyShortcuts) this.#toggle();
    else if (key === "Escape" && this.walk) this.stop();
    else if (target !== board || !this.walk?.press(event)) return;
    event.preventDefault();
    event.stopPropagation();
  }

  #show() {
    const { walk } = this;
    button.ariaPressed = String(walk !== undefined);
    if (walk?.stance) this.#canvas.center(walk.stance);
    this.#canvas.repaint();
    const tally = walk?.stance ? [`${walk.stance.x}, ${walk.stance.y}`, `${walk.steps} ${walk.steps === 1 ? "move" : "moves"}`] : [];
    if (walk?.pickups) tally.push(`${walk.collected.size} of ${walk.pickups} picked up`);
    if (walk?.won) tally.push("goal reached");
    for (const [id, text = ""] of [["#tally", tally.join(" · ")], ["#speaker", walk?.news?.speaker], ["#said", walk?.news?.text]]) {
      const slot = find(id ?? "", HTMLElement);
      if (slot.textContent !== text) slot.textContent = text;
    }
  }
}

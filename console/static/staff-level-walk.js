// A walk through a level: turns keys into moves, lets gravity act between them, and says what is met.

import { Moves } from "./staff-level-moves.js";

/** @import { Cell } from "./staff-grid.js" */
/** @import { Design } from "./staff-level-design.js" */
/** @import { Level, Thing } from "./staff-level-document.js" */

/** A key that is held moves again on each beat. The first waits longer, so that a tap is one move. */
const [FIRST_BEAT_MS, BEAT_MS] = [170, 95];

/** @type {Record<string, string | undefined>} By the place of a key, whatever the keyboard's layout. */
const KEYS = { ArrowUp: "up", KeyW: "up", Space: "up", ArrowDown: "down", KeyS: "down", ArrowLeft: "left", KeyA: "left", ArrowRight: "right", KeyD: "right" };

export class Walk {
  /** @type {Set<string>} The ways whose keys are down, the latest last. */
  #held = new Set();
  /** @type {Map<string, number>} How many lines each NPC has said. */
  #heard = new Map();
  #timer = 0;
  #level;
  #design;
  #moves;
  #changed;
  /** @type {Set<Thing>} */
  collected = new Set();
  /** @type {{speaker?: string, text: string} | undefined} The latest thing that happened. */
  news;
  facing = "";
  steps = 0;
  won = false;

  /**
   * @param {Level} level
   * @param {Design} design
   * @param {Cell | undefined} start If no one can be there, the walk has no stance.
   * @param {() => void} changed
   */
  constructor(level, design, start, changed) {
    this.#level = level;
    this.#design = design;
    this.#moves = new Moves(level, design);
    this.#changed = changed;
    this.stance = start && this.#moves.enter(start);
    this.pickups = level.things.filter(({ entity }) => design.entity(entity)?.kind === "pickup").length;
    if (this.stance) this.#beatIn(FIRST_BEAT_MS);
    else this.news = { text: "The player has no open cell to start in. Click one." };
  }

  /**
   * Reports whether the key is one of a walk's.
   * @param {KeyboardEvent} event
   */
  press({ code, repeat }) {
    const way = KEYS[code];
    if (code === "Enter") this.#meet();
    else if (!way) return false;
    else if (!repeat) {
      this.#held.add(way);
      if (this.#go(way)) this.#beatIn(FIRST_BEAT_MS);
    }
    this.#changed();
    return true;
  }

  /** @param {KeyboardEvent} [event] With none, every key is let go. */
  release(event) {
    if (event) this.#held.delete(KEYS[event.code] ?? "");
    else this.#held.clear();
  }

  end() {
    clearTimeout(this.#timer);
  }

  /** @param {number} delay */
  #beatIn(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      const was = this.stance;
      if (this.#design.platformer) this.#leap();
      else [...this.#held].findLast((way) => this.#go(way));
      if (this.stance !== was || this.#held.size) this.#beatIn(BEAT_MS);
      if (this.stance !== was) this.#changed();
    }, delay);
  }

  /** While up is held the player rises, or keeps their height to go sideways. Otherwise they fall. */
  #leap() {
    if (!this.stance) return;
    const [airborne, jumping] = [!this.#moves.rests(this.stance), this.#held.has("up")];
    const rose = jumping && (airborne || this.#moves.climbs(this.stance)) && this.#go("up");
    const side = [...this.#held].findLast((way) => way === "left" || way === "right");
    const slid = side !== undefined && this.#go(side);
    const falls = airborne && !this.#moves.rests(this.stance) && !rose && !(jumping && slid);
    if (falls) this.#held.delete("up");
    if (falls || this.#held.has("down")) this.#go("down");
  }

  /** @param {string} way */
  #go(way) {
    const next = this.stance && this.#moves.step(this.stance, way);
    if (!this.#design.platformer || way === "left" || way === "right") this.facing = way;
    if (!next) return false;
    this.stance = next;
    this.steps++;
    this.#meet();
    return true;
  }

  #meet() {
    for (const thing of this.stance ? this.#level.thingsAt(this.stance) : []) {
      const { id = "", kind, lines } = this.#design.entity(thing.entity) ?? {};
      if (kind === "npc") {
        const heard = this.#heard.get(id) ?? 0;
        this.#heard.set(id, heard + 1);
        this.news = lines ? { speaker: id, text: lines[heard % lines.length] } : { text: `${id} has no lines yet.` };
      } else if (kind === "pickup" && !this.collected.has(thing)) {
        this.collected.add(thing);
        this.news = { text: `Picked up ${id}.` };
      } else if (kind === "enemy" || kind === "boss") this.news = { text: `${id} starts here.` };
      if (this.#level.isGoal(thing) && !this.won) {
        this.won = true;
        if (kind !== "npc") this.news = { text: "You reached the goal." };
      }
    }
  }
}

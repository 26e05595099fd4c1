// The painter for an overworld's map. Each stroke is made on the document as it stands when the
// stroke ends, so it loses nothing that an undo or a colleague did meanwhile.

import * as palette from "./staff-brushes.js";
import { boxOf } from "./staff-grid.js";
import { GridCanvas } from "./staff-grid-canvas.js";
import { listen } from "./staff-grid-input.js";
import { find } from "./staff-page.js";
import { currentDocument, editable, saveDocument } from "./staff-save.js";
import { World } from "./staff-world-document.js";
import { tools } from "./staff-world-tools.js";

/** @import { Cell } from "./staff-grid.js" */
/** @import { Thing } from "./staff-world-document.js" */

/** The shape of a cell on the player's screen. */
const ASPECT = 1.5;

const board = find("#board", HTMLElement);
const inspector = find("#chosen", HTMLFieldSetElement);
const [width, height] = [find("#width", HTMLInputElement), find("#height", HTMLInputElement)];
const canvas = new GridCanvas(board, ASPECT);
const read = () => new World(currentDocument(), Number(width.max));

/**
 * Returns how each ground or building is called and drawn, by its symbol or key.
 * @param {string} group
 */
function looks(group) {
  return new Map(
    palette.buttons(group).map(({ value, dataset: { name = "", glyph = "", color = "" } }) => [value, { name, glyph, color }]),
  );
}

function chosenGround() {
  const button = palette.choice("ground");
  return button && { symbol: button.value, key: button.dataset.name ?? "" };
}

let world = read();
let [grounds, buildings] = [looks("ground"), looks("building")];
/** @type {string | undefined} The pointer of what is selected. */
let chosen;
let cursor = { x: 0, y: 0 };

function load() {
  world = read();
  [grounds, buildings] = [looks("ground"), looks("building")];
  palette.restore();
  show(world);
  inspect();
  if (width.parentElement?.matches(":has(input:focus)")) return;
  [width.value, height.value] = [String(world.width || ""), String(world.height || "")];
}

/**
 * @param {World} next
 * @param {string} [gesture]
 */
function save(next, gesture) {
  if (editable() && next.json !== world.json) saveDocument(next.json, gesture);
  load();
}

/** @param {Cell[]} path */
function use(path) {
  const stroke = {
    path,
    from: path[0],
    to: path[path.length - 1],
    ground: chosenGround(),
    building: palette.choice("building")?.value ?? "",
  };
  return tools[palette.choice("tool")?.value ?? "move"](world, stroke);
}

/**
 * @param {World} shown
 * @param {string} [selected]
 */
function show(shown, selected = chosen) {
  const unknown = { glyph: "?", color: canvas.token("--map-bad") };
  const problems = [...document.querySelectorAll("#map-problems > li")];
  /** @param {Thing} thing */
  const ring = (thing) => {
    if (thing.pointer === selected) return canvas.token("--map-chosen");
    const own = problems.filter((problem) => isAbout(problem, thing));
    if (own.length) return canvas.token(own.every((li) => li.matches(".warning")) ? "--map-warn" : "--map-bad");
  };
  canvas.show({
    grid: shown,
    look: (symbol) => grounds.get(symbol ?? "") ?? unknown,
    over() {
      // A zone's name would hide ground that is being painted.
      const named = !palette.paints();
      for (const thing of shown.things) {
        const color = ring(thing);
        if (thing.kind === "zones") {
          canvas.frame(thing.box, {
            color: color ?? canvas.token("--bone"),
            bold: !!color,
            dashed: !color,
            label: named ? nameOf(thing) : "",
          });
        } else canvas.pin({ x: thing.box.left, y: thing.box.top }, { ...(buildingOf(thing) ?? unknown), ring: color });
      }
      if (board.matches(":hover, :focus"))
        canvas.frame(boxOf(cursor, cursor), { color: canvas.token("--map-cursor"), bold: true });
    },
  });
}

/**
 * @param {Element | null} problem
 * @param {Thing} thing
 */
const isAbout = (problem, { pointer }) => `${problem?.getAttribute("data-pointer")}/`.startsWith(`${pointer}/`);

/** @param {Thing} thing */
const buildingOf = ({ kind, fields }) =>
  kind === "spawn" ? buildings.get("") : fields.key ? buildings.get(fields.key) : undefined;

/** @param {Thing} thing */
function nameOf(thing) {
  const { key = "", tier_lo: least = "?", tier_hi: most = "?" } = thing.fields;
  if (thing.kind !== "zones") return buildingOf(thing)?.name ?? key;
  return `${key} · ${least === most ? `tier ${least}` : `tiers ${least}–${most}`}`;
}

function inspect() {
  const thing = world.thing(chosen);
  inspector.hidden = !thing;
  if (!thing) return;
  inspector.dataset.kind = thing.kind;
  find("#chosen-name", HTMLElement).textContent = thing.kind === "zones" ? "Zone" : nameOf(thing);
  for (const input of inspector.querySelectorAll("input")) {
    if (input !== document.activeElement) input.value = thing.fields[input.dataset.key ?? ""] ?? "";
  }
}

function describe() {
  const thing = world.thingAt(cursor);
  const ground = grounds.get(world.at(cursor.x, cursor.y) ?? "")?.name ?? "no ground";
  find("#cell", HTMLElement).textContent = [`${cursor.x}, ${cursor.y}`, ground, thing && nameOf(thing)]
    .filter(Boolean)
    .join(" · ");
}

function remove() {
  const thing = world.thing(chosen);
  if (!thing || thing.kind === "spawn") return;
  chosen = undefined;
  save(world.with(thing.steps, undefined));
  board.focus();
}

function resize() {
  const ground = chosenGround();
  if (!ground || !width.reportValidity() || !height.reportValidity()) return;
  save(world.resized(width.valueAsNumber, height.valueAsNumber, ground));
}

listen(board, canvas, {
  point(cell) {
    cursor = cell;
    describe();
    canvas.repaint();
  },
  press(cell, alternate) {
    if (alternate) palette.pick("ground", world.at(cell.x, cell.y));
    else if (editable()) return !document.documentElement.ariaBusy;
    else chosen = world.thingAt(cell)?.pointer;
    load();
    return false;
  },
  trace(path) {
    const traced = path.length ? use(path) : undefined;
    show(traced?.world ?? world, traced?.chosen?.pointer);
  },
  release(path) {
    world = read();
    const made = use(path);
    chosen = made.chosen?.pointer;
    save(made.world);
    describe();
  },
});

for (const type of ["focusin", "pointerout", "click", "keydown"])
  find("#painter", HTMLElement).addEventListener(type, () => canvas.repaint());
board.addEventListener("keydown", ({ key }) => (key === "Delete" || key === "Backspace") && remove());
find("#remove-chosen", HTMLElement).addEventListener("click", remove);
find("#resize", HTMLElement).addEventListener("click", resize);
find("#size", HTMLElement).addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  resize();
});
// A problem with something on the map selects it, even where it lies off the edge. Others lead to the form.
find("#map-problems", HTMLElement).addEventListener("click", (event) => {
  const problem = event.target instanceof Element ? event.target.closest("li") : null;
  const thing = world.things.find((thing) => isAbout(problem, thing));
  if (!thing) return;
  event.preventDefault();
  chosen = thing.pointer;
  canvas.reveal({ x: thing.box.left, y: thing.box.top });
  load();
});
inspector.addEventListener("input", ({ target }) => {
  const thing = world.thing(chosen);
  if (!thing || !(target instanceof HTMLInputElement) || (target.type === "number" && !target.value)) return;
  const steps = [...thing.steps, target.dataset.key ?? ""];
  save(world.with(steps, target.type === "number" ? target.valueAsNumber : target.value), steps.join("/"));
});

document.addEventListener("saved", load);
document.addEventListener("redraw", load);
load();

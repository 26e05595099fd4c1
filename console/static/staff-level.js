// The painter for a tile level. Each stroke is made on the document as it stands when the stroke
// ends, so it loses nothing that an undo or a colleague did meanwhile.

import * as palette from "./staff-brushes.js";
import { GridCanvas } from "./staff-grid-canvas.js";
import { listen } from "./staff-grid-input.js";
import { Design } from "./staff-level-design.js";
import { Level } from "./staff-level-document.js";
import { WAYS } from "./staff-level-moves.js";
import { Preview } from "./staff-level-preview.js";
import { sceneOf } from "./staff-level-scene.js";
import { Survey } from "./staff-level-survey.js";
import { tools } from "./staff-level-tools.js";
import { find } from "./staff-page.js";
import { currentDocument, editable, refresh, saveDocument } from "./staff-save.js";

/** @import { Cell } from "./staff-grid.js" */
/** @import { Thing } from "./staff-level-document.js" */
/** @import { Finding } from "./staff-level-survey.js" */
/** @import { Outcome } from "./staff-level-tools.js" */

const painter = find("#painter", HTMLElement);
const board = find("#board", HTMLElement);
const inspector = find("#chosen", HTMLFieldSetElement);
const [width, height, reach] = ["#width", "#height", "#show-reach"].map((id) => find(id, HTMLInputElement));
const canvas = new GridCanvas(board, 1);

let level = new Level(currentDocument());
let design = new Design();
/** @type {string | undefined} The pointer of what is selected. */
let chosen;
/** @type {Cell[]} */
let sought = [];
let cursor = { x: 0, y: 0 };
/** The pointer of the value that the page was opened for, until the first survey says where it is. */
let wanted = painter.dataset.sought;

const preview = new Preview(canvas, () => ({ level, design }));
const survey = new Survey(() => {
  show();
  const finding = survey.findings.find(({ pointer }) => pointer === wanted);
  if (wanted) point(finding ?? { pointer: wanted, warning: false, cells: [] });
  wanted = undefined;
}, point);

const tool = () => palette.choice("tool")?.value ?? "move";
const tile = () => palette.choice("ground")?.value;

/** @param {Level} [next] The document, if the caller has read it already. */
function load(next = level) {
  const was = level;
  level = next.json === currentDocument() ? next : new Level(currentDocument());
  if (level.json !== was.json) {
    sought = [];
    survey.ask(level);
    if (preview.walk) preview.begin();
  }
  palette.restore();
  show();
  inspect();
  if (width.parentElement?.matches(":has(input:focus)")) return;
  [width.value, height.value] = [String(level.width || ""), String(level.height || "")];
}

/**
 * @param {Level} next
 * @param {string} [gesture]
 */
function save(next, gesture) {
  if (editable() && next.json !== level.json) saveDocument(next.json, gesture);
  load(next);
}

/** @param {Cell[]} path */
function use(path) {
  return tools[tool()](level, { path, from: path[0], to: path[path.length - 1], entity: palette.choice("spawn")?.value, design });
}

/** @param {Outcome} [traced] What a stroke that is under way would do. */
function show(traced = {}) {
  const [{ cells }, paint] = [traced, tile()];
  const marks = () => ({
    chosen: traced.chosen?.pointer ?? chosen,
    sought,
    cursor: board.matches(preview.walk ? ":hover" : ":hover, :focus") ? cursor : undefined,
    walk: preview.walk,
  });
  const view = { level: traced.level ?? level, design, survey, reach: reach.checked };
  canvas.show(sceneOf(view, marks, cells && paint ? { cells, tile: paint } : undefined));
}

/** @param {Thing} thing */
function nameOf(thing) {
  if (thing.entity === undefined) return "The goal";
  return `${thing.entity} (${design.entity(thing.entity)?.kind || "not in the design"}${level.isGoal(thing) ? ", the goal" : ""})`;
}

function inspect() {
  const thing = level.thing(chosen);
  inspector.hidden = !thing;
  if (!thing) return;
  inspector.dataset.kind = thing.entity === undefined ? "goal" : "spawn";
  find("#chosen-name", HTMLElement).textContent = nameOf(thing);
  find("#chosen-facing", HTMLSelectElement).value = thing.facing;
  for (const key of /** @type {const} */ (["x", "y"])) {
    const input = find(`#chosen-${key}`, HTMLInputElement);
    if (input !== document.activeElement) input.value = String(thing[key]);
  }
}

function describe() {
  const { x, y } = cursor;
  const json = level.at(x, y);
  const ground = design.tile(json);
  const says = [`${x}, ${y}`, ground?.id ?? (json ? `${json.slice(0, 20)}, which is not in the palette` : "no tile")];
  if (ground) says.push((ground.passable ? Design.reachName(survey.reach[y]?.[x]) : "impassable") ?? "passable");
  find("#cell", HTMLElement).textContent = [...says, ...level.thingsAt(cursor).map(nameOf)].join(" · ");
}

/** @param {Finding} finding */
function point({ pointer, cells }) {
  const thing = level.thing(pointer);
  if (!thing && !cells.length) return false;
  preview.stop();
  [chosen, sought] = [thing?.pointer, cells];
  canvas.approach(thing ?? cells[0]);
  load();
  return true;
}

/** @param {(thing: Thing) => Level} change */
function changeChosen(change) {
  const thing = level.thing(chosen);
  if (thing && !preview.walk) save(change(thing));
}

function remove() {
  changeChosen(({ steps }) => {
    chosen = undefined;
    return level.without(steps);
  });
  board.focus();
}

function turn() {
  const ways = Object.keys(WAYS);
  changeChosen(({ entity, steps, facing }) =>
    entity === undefined ? level : level.with(steps, { facing: ways[(ways.indexOf(facing) + 1) % ways.length] }),
  );
}

function resize() {
  if (width.reportValidity() && height.reportValidity()) save(level.resized(width.valueAsNumber, height.valueAsNumber, tile() ?? "0"));
}

listen(board, canvas, {
  point(cell) {
    cursor = cell;
    describe();
    canvas.repaint();
  },
  press(cell, alternate) {
    sought = [];
    if (preview.walk) preview.begin(cell);
    else if (alternate || tool() === "pick") {
      palette.pick("ground", level.at(cell.x, cell.y));
      if (!palette.paints()) palette.pick("tool", "pencil");
    } else if (editable()) return !document.documentElement.ariaBusy;
    else chosen = level.thingsAt(cell).at(-1)?.pointer;
    load();
    return false;
  },
  trace: (path) => show(path.length ? use(path) : undefined),
  release(path) {
    load();
    const [made, paint] = [use(path), tile()];
    chosen = made.chosen?.pointer;
    save(made.cells && paint ? level.painted(made.cells, paint) : (made.level ?? level));
    describe();
  },
});

for (const type of ["focusin", "pointerout"]) painter.addEventListener(type, () => canvas.repaint());
board.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
  if (key === "Delete" || key === "Backspace") remove();
  else if (key.toUpperCase() === "T" && !ctrlKey && !metaKey) turn();
});
reach.addEventListener("change", () => show());
find("#remove-chosen", HTMLElement).addEventListener("click", remove);
find("#aim-chosen", HTMLElement).addEventListener("click", () => changeChosen((thing) => level.aimed(thing)));
find("#resize", HTMLElement).addEventListener("click", resize);
find("#size", HTMLElement).addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  resize();
});
inspector.addEventListener("input", ({ target }) => {
  const thing = level.thing(chosen);
  if (!thing) return;
  if (target instanceof HTMLSelectElement) save(level.with(thing.steps, { facing: target.value || undefined }));
  else if (target instanceof HTMLInputElement && target.validity.valid) {
    save(level.with(thing.steps, { [target.dataset.key ?? ""]: target.valueAsNumber }), thing.pointer + target.id);
  }
});

// A save's answer also brings the design as it is now.
for (const type of ["saved", "redraw"]) {
  document.addEventListener(type, () => {
    const next = new Design();
    if (next.json !== design.json) {
      design = next;
      survey.ask(level);
    }
    load();
  });
}
new BroadcastChannel("waystone-draft").addEventListener("message", ({ data }) => {
  if (["levels/gdd", "levels/npc-dialogue"].includes(data.collection)) refresh(true);
});
survey.ask(level, 0);
load();
if (location.hash === "#walking") preview.begin();

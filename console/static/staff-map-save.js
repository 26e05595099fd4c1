// Sends the map's changes, one at a time, and shows the map that each is answered with.

import { chart, held, layOut } from "./staff-map-chart.js";
import { complaint, find, flash, load, update } from "./staff-page.js";
import { History } from "./staff-undo.js";

/** @import { Point } from "./staff-map-chart.js" */

const PAUSE_MS = 400;

const status = find("#status", HTMLElement);
const channel = new BroadcastChannel("waystone-draft");
/** A step's "from" is the id of the change that taking it undoes. */
const history = new History(find("#undo", HTMLButtonElement), find("#redo", HTMLButtonElement));

/** @type {{id: string, key: string, to: Point} | undefined} A move that more arrow keys may add to. */
let moving;
let timer = 0;
let waiting = 0;
let queue = Promise.resolve();

/**
 * Makes a change. Once the map shows it, the chart has a "redraw" event with the id of what it made, if anything.
 * @param {Record<string, string>} fields
 */
export function change(fields) {
  flushMove();
  return inTurn(async () => history.record("", (await send(fields)) ?? ""));
}

/**
 * Shows a place at a position, and saves that after a pause.
 * @param {SVGElement} place
 * @param {Point} to
 */
export function move({ id, dataset: { key = "" } }, to) {
  if (moving?.id !== id) flushMove();
  moving = { id, key, to };
  held.set(id, to);
  layOut();
  say("saving", "Saving…");
  clearTimeout(timer);
  timer = setTimeout(flushMove, PAUSE_MS);
}

/** Saves the last move now, and resolves once every change has been answered. */
export function flushMove() {
  if (!moving) return queue;
  const { id, key, to } = moving;
  moving = undefined;
  return change({ do: "move", key, x: String(to.x), y: String(to.y) }).then(() => {
    if (held.get(id) === to) held.delete(id);
    layOut();
  });
}

/** @param {"undo" | "redo"} way */
export function travel(way) {
  flushMove();
  return inTurn(async () => {
    const step = history.next(way);
    const reverse = step && (await send({ do: "undo", change: step.from }));
    if (reverse !== undefined) history.went(way, reverse);
  });
}

/**
 * Returns the id of the change, "" if there was none, or undefined if the server did not answer.
 * @param {Record<string, string>} fields
 */
async function send(fields) {
  say("saving", "Saving…");
  const answer = await load(location.pathname, {
    method: "POST",
    body: new URLSearchParams(fields),
    keepalive: true,
  }).catch(() => undefined);
  const outcome = answer?.page.getElementById("outcome")?.dataset;
  if (!answer || !outcome) {
    say("unsaved", "Not saved");
    return void flash(
      answer ? complaint(answer.page) : ["The server is out of reach, so that was not saved. Try it again."],
      true,
    );
  }
  document.querySelector(".flash.bad")?.remove();
  show(answer.page, outcome.made);
  if (outcome.refused) {
    flash([outcome.refused], true);
    say("unsaved", "Not saved");
  } else channel.postMessage({ pack: chart.dataset.pack, draft: chart.dataset.draft });
  return outcome.change;
}

/** Takes in what has been saved elsewhere. */
function refresh() {
  inTurn(async () => {
    const { page } = (await load(location.pathname).catch(() => undefined)) ?? {};
    if (page?.getElementById("outcome")) show(page);
  });
}

/**
 * @param {Document} page
 * @param {string} [made]
 */
function show(page, made) {
  const focused = document.activeElement;
  update(page);
  layOut();
  if (focused && !focused.isConnected) (document.getElementById(focused.id) ?? chart).focus();
  chart.dispatchEvent(new CustomEvent("redraw", { detail: made }));
}

/** @param {() => Promise<unknown>} task */
function inTurn(task) {
  waiting++;
  queue = queue
    .then(task)
    .catch(reportError)
    .then(() => {
      if (--waiting === 0 && !moving && status.dataset.state === "saving") say("saved", "Saved");
    });
  return queue;
}

/**
 * @param {string} state
 * @param {string} words
 */
function say(state, words) {
  status.dataset.state = state;
  if (status.textContent !== words) status.textContent = words;
}

channel.addEventListener("message", refresh);
window.addEventListener("focus", refresh);
window.addEventListener("beforeunload", flushMove);

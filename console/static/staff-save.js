// Keeps the open document saved. Every view of a document goes through here: the form calls
// edited and press, and the painter calls currentDocument and saveDocument, and draws itself again
// on the document's "redraw" event.
//
// The server does the merging. The page holds the version that the author's work descends from
// (base) with its etag, and a request carries both. One request is on its way at a time.

import { complaint, find, flash, load, redraw, update } from "./staff-page.js";
import { History } from "./staff-undo.js";

const PAUSE_MS = 400;
const RETRY_MS = 3000;

export const form = find("form#editor", HTMLFormElement);
const status = find("#status", HTMLElement);
const root = document.documentElement;
const channel = new BroadcastChannel("waystone-draft");
const history = new History(find("#undo", HTMLButtonElement), find("#redo", HTMLButtonElement));

/** Something has changed since the last request was made. */
let dirty = false;
/** @type {string | undefined} What was being edited, so that a run of typing is undone as one. */
let source;
/** @type {string | undefined} A whole document that takes the place of what the form holds. */
let whole;
/** @type {URLSearchParams | undefined} A save with no answer yet. It may have been stored, so it goes again before any other. */
let unanswered;
let timer = 0;
let queue = Promise.resolve();

/** What the server last said of the document. */
const state = () => find("#state > *", HTMLElement).dataset;
/** @param {string} name */
const held = (name) => find(`#state [name=${name}]`, HTMLInputElement).value;

/** Whether this member of staff may change it. */
export const editable = () => state().editable !== undefined;
/** A document is saved by itself once it has been created. */
export const autosaves = () => Boolean(state().key);
/** Whether the draft has yet to be sent all that the author did. */
export const pending = () => dirty || unanswered !== undefined;
/** Whether waiting will not get the author's work saved. */
export const stuck = () => ["offline", "unsaved"].includes(status.dataset.state ?? "");

/** The document's JSON as of the last answer, or the last call of saveDocument. */
export function currentDocument() {
  return whole ?? (held("working") && stuck() ? held("working") : held("base"));
}

/**
 * Saves a whole document, after a pause.
 * @param {string} json
 * @param {string} [gesture] Calls in a row that name the same one are undone together.
 */
export function saveDocument(json, gesture) {
  whole = json;
  edited(gesture);
}

/**
 * Saves what the form holds, after a pause.
 * @param {string} [what]
 */
export function edited(what) {
  [dirty, source] = [true, what];
  if (!autosaves()) return say("unsaved", "Not created yet");
  if (status.dataset.state !== "offline") say("saving", "Saving…");
  saveIn(PAUSE_MS);
}

/** Saves now. It never rejects: the status says how it went. */
export function flush() {
  return inTurn(save);
}

/**
 * Has the server act on the form, save it and draw it again.
 * @param {Record<string, string>} action
 */
export function press(action) {
  return busy(() => act(fields(action)));
}

/** @param {"undo" | "redo"} way */
export function travel(way) {
  return busy(async () => {
    await save();
    const step = history.next(way);
    if (!step || pending() || stuck()) return;
    // With no etag the step is merged, so whatever others have saved since stays.
    const body = new URLSearchParams({ ...always(), do: "redraw", etag: "", base: step.from, working: step.to });
    if (await act(body, false)) history.went(way);
  });
}

/**
 * Sends what an earlier visit left unsaved, and reports whether the server answered.
 * @param {URLSearchParams} body
 */
export async function resend(body) {
  let answered = false;
  body.set("do", "redraw");
  await busy(async () => {
    answered = await act(body);
  });
  return answered;
}

/**
 * Returns what a request would carry now.
 * @param {Record<string, string>} [action]
 */
export function fields(action = { do: "auto" }) {
  const body = new URLSearchParams();
  for (const [name, value] of new FormData(form)) {
    if (whole === undefined || !name.startsWith("at")) body.append(name, String(value));
  }
  for (const [name, value] of Object.entries({ ...always(), ...action })) body.set(name, value);
  if (whole !== undefined) body.set("working", whole);
  return body;
}

function always() {
  return { autosave: "on", view: held("view"), part: held("part") };
}

async function save() {
  if (!autosaves()) return;
  if (unanswered && !(await send(unanswered, update))) return;
  unanswered = undefined;
  if (!dirty) return;
  [unanswered, dirty] = [fields(), false];
  if (await send(unanswered, whole === undefined ? update : redraw)) unanswered = undefined;
}

/**
 * @param {URLSearchParams} body
 * @param {boolean} [undoable]
 */
async function act(body, undoable = true) {
  [dirty, source] = [false, undefined];
  const answered = await send(body, redraw, undoable);
  if (answered) announce();
  else {
    dirty = true;
    if (!document.querySelector(".flash.bad")) flash(["That needs the server. What you typed is still here."], true);
  }
  return answered;
}

/**
 * @param {URLSearchParams} body
 * @param {(page: Document) => void} show
 * @param {boolean} [undoable]
 */
async function send(body, show, undoable = true) {
  const [before, gesture] = [state().stored, source];
  const answer = await load(form.action, { method: "POST", body }).catch(() => undefined);
  const editor = answer?.page.querySelector("form#editor");
  if (!answer || !editor || answer.status >= 500) {
    const away = !answer || answer.status >= 500;
    if (!away) flash(complaint(answer.page), true);
    say("offline", away ? "Offline. Trying again…" : "Not saved. Trying again…");
    saveIn(RETRY_MS);
    return false;
  }
  document.querySelector(".flash.bad")?.remove();
  form.action = editor.getAttribute("action") ?? form.action;
  show(answer.page);
  if (!dirty) whole = undefined;
  if (answer.status === 200 && undoable && autosaves()) history.record(body.get("base") ?? "", held("base"), gesture);
  const told = find("#status", HTMLElement, answer.page);
  if (!dirty) say(told.dataset.state ?? "", told.textContent ?? "");
  if (state().stored !== before) {
    const { pack, draft, collection, key } = state();
    channel.postMessage({ pack, draft, collection, key });
    document.dispatchEvent(new Event("saved"));
  }
  if (state().behind !== undefined) refresh();
  return true;
}

/**
 * Takes in what others have saved, unless the author has work in hand. The next save merges it then.
 * @param {boolean} [anyway] The page shows something of another document, which has changed.
 */
export function refresh(anyway) {
  const idle = () => autosaves() && !pending() && !stuck() && !document.querySelector(":popover-open");
  return inTurn(async () => {
    if (!idle()) return;
    const address = new URL(form.action);
    for (const name of ["view", "part"]) address.searchParams.set(name, held(name));
    const { page } = (await load(address.href).catch(() => undefined)) ?? {};
    const next = page?.querySelector("#state > [data-editable]");
    if (!page || !(next instanceof HTMLElement) || !idle() || root.ariaBusy) return;
    if (!anyway && next.dataset.stored === state().stored && state().behind === undefined) return;
    redraw(page);
    announce();
  });
}

function announce() {
  document.dispatchEvent(new Event("redraw"));
}

/**
 * Runs a task whose answer replaces the controls. Until it is done, they take no input.
 * @param {() => Promise<unknown>} task
 */
async function busy(task) {
  if (root.ariaBusy) return;
  root.ariaBusy = "true";
  await inTurn(async () => {
    if (unanswered && (await send(unanswered, update))) unanswered = undefined;
    await task();
  });
  root.ariaBusy = null;
}

/** @param {() => Promise<unknown>} task */
function inTurn(task) {
  queue = queue.then(task).then(() => undefined, reportError);
  return queue;
}

/** @param {number} delay */
function saveIn(delay) {
  clearTimeout(timer);
  timer = setTimeout(flush, delay);
}

/**
 * @param {string} name
 * @param {string} words
 */
function say(name, words) {
  status.dataset.state = name;
  if (status.textContent !== words) status.textContent = words;
}

channel.addEventListener("message", ({ data }) => data.collection === state().collection && data.key === state().key && refresh());
window.addEventListener("focus", () => refresh());
window.addEventListener("online", flush);

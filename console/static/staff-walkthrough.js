// Steps a preview through the open walkthrough. The server makes the moves.

import { find } from "./staff-page.js";

const pane = find("#stepper", HTMLElement);
const frame = find("iframe", HTMLIFrameElement, pane);
const note = find("#step-note", HTMLElement);
const findings = find("#findings", HTMLElement);

/** What the server last said of the preview. */
let stepper = { preview: "", token: "", at: -1, url: "", refusal: "" };
/** @type {HTMLElement | undefined} The walkthrough that the preview is on. */
let shown;
/** @type {{way: HTMLElement, to: number} | undefined} Where the author wants it. */
let wanted;
let busy = false;

/** @param {Element} way */
const points = (way) => [...way.querySelectorAll("button")];

/**
 * Any number of calls during one request share the next.
 * @param {HTMLElement} way
 * @param {number} to
 */
async function go(way, to) {
  wanted = { way, to: Math.max(0, Math.min(to, points(way).length - 1)) };
  if (busy) return;
  busy = true;
  pane.hidden = false;
  for (let goal; goal !== wanted; ) {
    goal = wanted;
    await send(goal.way, goal.to);
  }
  wanted.to = Math.max(0, stepper.at);
  busy = false;
}

/**
 * @param {HTMLElement} way
 * @param {number} to
 */
async function send(way, to) {
  skipCues();
  const { preview, token, at } = stepper;
  const { way: moves = "", etag = "" } = way.dataset;
  const body = new URLSearchParams({ preview, token, etag, way: moves, at: `${way === shown ? at : -1}`, to: `${to}` });
  try {
    stepper = await (await fetch(pane.dataset.action ?? "", { method: "POST", body })).json();
  } catch {
    shown = undefined;
    note.textContent = "The preview did not answer. Try again.";
    return;
  }
  shown = way;
  mark(way);
  if (!stepper.url) return;
  if (frame.contentWindow?.location.pathname.includes(stepper.preview)) {
    frame.contentDocument?.dispatchEvent(new Event("previewchange"));
  } else frame.contentWindow?.location.replace(stepper.url);
}

/** The game shows nothing new until it has played the last move's cues. */
function skipCues() {
  const game = frame.contentDocument?.documentElement;
  if (game?.dataset.playing !== undefined) game.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape" }));
}

/** @param {HTMLElement} way */
function mark(way) {
  const all = points(way);
  for (const point of points(findings)) point.ariaCurrent = point === all[stepper.at] ? "step" : null;
  all[stepper.at]?.scrollIntoView({ block: "nearest" });
  const label = all[stepper.at]?.children[1]?.textContent;
  note.textContent = stepper.refusal || `${stepper.at} of ${all.length - 1}: ${label}`;
  note.classList.toggle("refused", Boolean(stepper.refusal));
  find("#step-back", HTMLElement).ariaDisabled = String(stepper.at === 0);
  find("#step-on", HTMLElement).ariaDisabled = String(stepper.at === all.length - 1);
}

/** @param {number} by */
function step(by) {
  if (wanted && !pane.hidden) go(wanted.way, wanted.to + by);
}

function begin() {
  const way = findings.querySelector(".way[open]");
  if (way instanceof HTMLElement && way !== wanted?.way) go(way, 0);
  pane.hidden = !findings.querySelector(".way");
}

findings.addEventListener("click", ({ target }) => {
  const point = target instanceof Element ? target.closest("button") : null;
  const way = point?.closest(".way");
  if (point && way instanceof HTMLElement) go(way, Number(point.value));
});
findings.addEventListener("toggle", begin, true);
document.addEventListener("finished", begin);
find("#step-back", HTMLElement).addEventListener("click", () => step(-1));
find("#step-on", HTMLElement).addEventListener("click", () => step(1));
document.addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by && !event.altKey && !event.metaKey && !(event.target instanceof HTMLInputElement)) step(by);
});

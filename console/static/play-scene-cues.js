// Plays cues, which the server draws as the items of #cues.

import { playMusic, playSound } from "./play-scene-sound.js";
import { actor, all, direct, dress, one, setLook, tint } from "./play-scene-stage.js";
import { hurried, hurry, move, skip, wait } from "./play-scene-time.js";

const LINE_MS = 1100;
const LETTER_MS = 50;
const FADE_MS = 220;
const GAIN_MS = 900;

const root = document.documentElement;

export function playing() {
  return "playing" in root.dataset;
}

/**
 * Keeps the player's hands off the screen while a job runs.
 * @param {() => Promise<void>} job
 */
export async function takeStage(job) {
  root.dataset.playing = "";
  try {
    await job();
  } finally {
    delete root.dataset.playing;
    hurry(false);
    document.dispatchEvent(new Event("screenchange"));
  }
}

/** Meanwhile a click or a key skips one cue, and Escape all of them. */
export function skipOnInput() {
  let skipping = false;
  addEventListener(
    "click",
    (event) => {
      if (!event.isTrusted || (event.target instanceof Element && event.target.closest("[data-tool], footer"))) return;
      // The rest of a run of quick clicks is not meant for whatever is there afterwards.
      skipping = playing() || (skipping && event.detail > 1);
      if (!skipping) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      skip();
    },
    { capture: true },
  );
  addEventListener(
    "keydown",
    (event) => {
      const forTools = /^(F\d+|Tab|Shift|m)$/i.test(event.key) || event.ctrlKey || event.metaKey || event.altKey;
      if (forTools || !(playing() || (event.repeat && event.key === "Enter"))) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      if (event.key === "Escape") hurry(true);
      else skip();
    },
    { capture: true },
  );
}

/**
 * @param {Element[]} cues
 * @param {boolean} again the screen already shows where they lead
 */
export async function perform(cues, again) {
  if (cues.length === 0) return;
  root.dataset.playing = "cues";
  if (again) one("#asides > div").replaceChildren();
  // The scene in which they began is not known any more.
  if (again && cues.some((cue) => cue.matches("[data-cue=scene]"))) {
    for (const part of all(".set, .hotspots")) part.replaceChildren();
  }
  for (const cue of cues) await play(cue, { again, last: cue === cues.at(-1) });
}

/**
 * @param {Element} cue
 * @param {{again: boolean, last: boolean}} how
 * @returns {Promise<unknown> | void}
 */
function play(cue, how) {
  const { cue: kind, value = "" } = /** @type {HTMLElement} */ (cue).dataset;
  switch (kind) {
    case "say":
      return say(copy(cue, ".spoken"), how);
    case "walk":
      return direct(copy(cue, "[data-actor]"));
    case "wait":
      return wait(Number(value));
    case "sound":
      return hurried() ? undefined : playSound(value);
    case "music":
      return playMusic(value);
    case "theme":
      return setLook(value);
    case "note":
      return one("#note").replaceChildren(value);
    case "curtain":
      return beginCutscene();
    case "scene":
      return changeScene(copy(cue, ".set"));
    case "gain":
      return gain(cue, value);
    case "lose":
      return cell(value)?.replaceChildren();
    case "parallel":
      return Promise.all([...cue.children[0].children].map((each) => play(each, how)));
  }
}

/**
 * @param {Element} cue
 * @param {string} selector of something in it, or in its template
 */
function copy(cue, selector) {
  const original = cue.querySelector(selector) ?? cue.querySelector("template")?.content.querySelector(selector);
  return document.importNode(/** @type {HTMLElement} */ (original), true);
}

/**
 * @param {HTMLElement} line
 * @param {{again: boolean, last: boolean}} how
 */
async function say(line, { again, last }) {
  const ms = LINE_MS + LETTER_MS * (line.textContent ?? "").length;
  tint(line);
  if (line.dataset.channel !== "companion") return bubble(line, ms, actor(line.dataset.who ?? ""));

  const log = one(one(".theatre").dataset.mode === "cutscene" ? "#asides" : "#log");
  if (again && log.id === "log") return;
  log.children[0].append(line);
  log.scrollTo(0, 0);
  // It stays where it can be read.
  if (!last) await wait(ms);
}

/**
 * @param {HTMLElement} words
 * @param {number} ms
 * @param {Element} [speaker] with none, it is a caption
 */
async function bubble(words, ms, speaker) {
  const layer = one("[data-layer=speech]");
  words.classList.add("bubble");
  words.classList.toggle("pointing", speaker !== undefined);
  words.ariaHidden = "true";
  layer.append(words);
  if (speaker) hover(words, speaker, layer);
  await wait(ms);
  words.remove();
}

/**
 * Keeps a bubble over its speaker, who may be walking, for as long as it is shown.
 * @param {HTMLElement} words
 * @param {Element} speaker
 * @param {Element} layer
 */
function hover(words, speaker, layer) {
  if (!words.isConnected) return;
  const [room, figure] = [layer.getBoundingClientRect(), speaker.getBoundingClientRect()];
  const [middle, margin] = [figure.x + figure.width / 2 - room.x, room.width / 100];
  const left = Math.max(margin, Math.min(middle - words.offsetWidth / 2, room.width - words.offsetWidth - margin));
  const top = Math.max(margin, figure.y - room.y - words.offsetHeight - 2 * margin);
  Object.assign(words.style, { left: `${left}px`, top: `${top}px` });
  words.style.setProperty("--tail", `${middle - left}px`);
  requestAnimationFrame(() => hover(words, speaker, layer));
}

function beginCutscene() {
  one(".theatre").dataset.mode = "cutscene";
  one("#asides > div").replaceChildren();
}

/** @param {HTMLElement} set */
async function changeScene(set) {
  const curtain = one("[data-layer=curtain]").style;
  const loaded = Promise.allSettled(
    all("image", set).map((art) => Object.assign(new Image(), { src: art.getAttribute("href") }).decode()),
  );
  await move(FADE_MS, (share) => curtain.setProperty("--drawn", String(share)));
  await Promise.race([loaded, wait(10 * FADE_MS)]);
  one(".set").replaceWith(set);
  one(".hotspots").replaceChildren();
  one("#title").replaceChildren(set.dataset.title ?? "");
  dress(set);
  await move(FADE_MS, (share) => curtain.setProperty("--drawn", String(1 - share)));
}

/** @param {string} value that of an item's button */
function cell(value) {
  return document.querySelector(`#inventory [value="${CSS.escape(value)}"]`)?.parentElement;
}

/**
 * @param {Element} cue
 * @param {string} value
 */
function gain(cue, value) {
  const [item, news] = [copy(cue, "li"), copy(cue, "span")];
  item.classList.add("gained");
  if (!cell(value)) one("#inventory").insertBefore(item, document.querySelector("#inventory > :empty"));
  document.querySelector("#inventory > :empty:last-child")?.remove();
  news.classList.add("gain");
  news.prepend(copy(cue, ".picture"));
  return bubble(news, GAIN_MS);
}

// A story's screen works without script. This sends its form in place, plays the answer's cues on
// the screen as it was, and then puts the new one there.

import { focusedElement } from "./play-keep.js";
import { pressShortcut } from "./play-keys.js";
import { perform, playing, skipOnInput, takeStage } from "./play-scene-cues.js";
import { lendHand, showHand } from "./play-scene-hand.js";
import { savePhoto } from "./play-scene-photo.js";
import { playMusic, showSound, toggleSound } from "./play-scene-sound.js";
import { all, approach, dress, keepPlaces, one } from "./play-scene-stage.js";
import { announce, load, news, part, warn, words } from "./play-screen.js";
import { followStream } from "./play-stream.js";

const RETRY_MS = 3000;
/** Holds the version whose cues this tab last played, so that a reload does not play them again. */
const SEEN = `waystone-cues ${location.pathname}`;

const root = document.documentElement;
let refreshWaiting = false;
/** The last move made in play, to whose button the focus returns after a dialogue or a menu. */
let lastMove = "";
/** @type {(() => void) | undefined} Waits for the end of the cues, which hide what may take the focus. */
let refocus;

/** @param {SubmitEvent} event */
function submit(event) {
  const { target: form, submitter } = event;
  if (!(form instanceof HTMLFormElement && submitter instanceof HTMLButtonElement) || form.dataset.native) return;
  event.preventDefault();
  if (playing()) return;

  const body = new URLSearchParams();
  for (const [name, value] of new FormData(form, submitter)) body.append(name, String(value));
  if (one(".theatre").dataset.mode === "play") lastMove = submitter.value;
  document.querySelector(".notice")?.remove();
  for (const shape of all(".aimed")) shape.classList.remove("aimed");
  takeStage(async () => {
    const walk = approach(submitter.value);
    root.ariaBusy = "true";
    const answer = await load(form.action, { method: "POST", body }).catch(() => undefined);
    root.ariaBusy = null;
    if (!answer) return warn("The server is out of reach. Try that again in a moment.");
    if (!answer.page.querySelector(".theatre")) {
      // The browser sends it again and shows what comes; the form's request id makes that safe.
      form.dataset.native = "true";
      return form.requestSubmit(submitter);
    }
    const cues = cuesFor(submitter.value, answer.page);
    takeStream(answer.page);
    await walk;
    await show(answer.page, cues, submitter.value);
  });
}

/**
 * A page has the cues of the last action that had its way, and a remark adds to a cutscene's.
 * @param {string} move
 * @param {Document} page
 */
function cuesFor(move, page) {
  if (move === "pause" || move === "resume" || page.querySelector(".notice.problem")) return [];
  return cuesOf(page).slice(move === "listen" ? cuesOf(document).length : 0);
}

/** @param {Document} page */
function cuesOf(page) {
  return [...part(page, "#cues").children];
}

/** Shows what happened elsewhere: in another tab, or to a preview. */
async function refresh() {
  refreshWaiting = playing();
  if (refreshWaiting) return;
  const before = one("#stream");
  const answer = await load(location.href).catch(() => undefined);
  if (playing() || before !== one("#stream")) return refresh();
  if (!answer || answer.status >= 500) return void setTimeout(refresh, RETRY_MS);
  if (!answer.page.querySelector(".theatre")) return location.reload();
  if (part(answer.page, "#stream").isEqualNode(before)) return;
  const told = (/** @type {Document} */ page) => news(page, "#cues");
  const cues = told(answer.page) === told(document) ? [] : cuesOf(answer.page);
  takeStream(answer.page);
  takeStage(() => show(answer.page, cues));
}

/**
 * Tells play-stream.js of a version before its cues are over.
 * @param {Document} page
 */
function takeStream(page) {
  one("#stream").replaceWith(part(page, "#stream"));
  sessionStorage.setItem(SEEN, one("#stream").dataset.version ?? "");
}

/**
 * @param {Document} page
 * @param {Element[]} cues
 * @param {string} [move] what the player did to bring this about
 * @param {boolean} [again] the screen already shows where the cues lead
 */
async function show(page, cues, move, again = false) {
  announce(cues.map(words).join(" "));
  await perform(cues, again);

  const [old, theatre] = [one(".theatre"), part(page, ".theatre")];
  const focused = focusedElement();
  const verb = /** @type {HTMLInputElement} */ (one("[name=verb]:checked")).value;
  keepPlaces(old, theatre);
  old.replaceWith(theatre);
  one("footer").replaceWith(part(page, "footer"));
  /** @type {HTMLInputElement} */ (one(`[name=verb][value="${verb}"]`)).checked = true;
  document.title = page.title;
  settle();
  const heading = move?.startsWith("review") ? "h1, " : "";
  const more = news(theatre, `${heading}[data-announce], [value=listen]`);
  if (more) announce(more);
  if (move || old.contains(focused)) refocus = () => focus(move);
}

/** @param {string} [move] */
function focus(move) {
  const button = (value = "") => all("button:enabled").find((b) => b.getAttribute("value") === value);
  const again = move?.startsWith("reply:") ? button(move) : undefined;
  const next = again ?? all("[data-first]:not(:disabled)")[0] ?? button(lastMove) ?? one(".theatre");
  next.focus({ preventScroll: true });
  if (window === parent && next.matches("#dialog *")) next.scrollIntoView({ block: "nearest" });
}

/** Makes a new screen's look, music and switches what they should be. */
function settle() {
  dress();
  showHand();
  showSound();
  showOutlines();
  playMusic(one(".theatre").dataset.music ?? "");
}

function showOutlines() {
  one("[data-tool=outlines]").ariaPressed = String(root.classList.contains("outlined"));
}

/** @type {Record<string, () => void>} */
const tools = {
  outlines() {
    root.classList.toggle("outlined");
    showOutlines();
  },
  photo: savePhoto,
  sound: toggleSound,
};

// Input goes from the top layer down: the cursor, the curtain, and then the form.
lendHand();
skipOnInput();
document.addEventListener("keydown", pressShortcut);
document.addEventListener("submit", submit);
document.addEventListener("click", ({ target }) => {
  const tool = target instanceof Element && target.closest("[data-tool]");
  if (tool instanceof HTMLElement) tools[tool.dataset.tool ?? ""]();
});
document.addEventListener("screenchange", () => {
  refocus?.();
  refocus = undefined;
  if (refreshWaiting) refresh();
});
document.addEventListener("previewchange", refresh);
followStream(refresh);

settle();
const { version = "" } = one("#stream").dataset;
if (one(".theatre").dataset.mode === "cutscene" || sessionStorage.getItem(SEEN) !== version) {
  sessionStorage.setItem(SEEN, version);
  const page = /** @type {Document} */ (document.cloneNode(true));
  takeStage(() => show(page, cuesOf(page), undefined, true));
}

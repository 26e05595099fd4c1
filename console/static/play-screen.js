// Replaces the screen in place, and keeps the player's focus and scroll position.

import { focusedElement, remember } from "./play-keep.js";

const RETRY_MS = 3000;

const root = document.documentElement;
/** Counts requests, so that the answer to a refresh cannot overwrite that of a later form. */
let latest = 0;
/** @type {string | undefined} The scene in which the current run of clicks began. */
let clickedScene;

/**
 * Drops the rest of a double click once the scene has changed under it. Otherwise, choosing a
 * fight could also press whichever move appears in that spot.
 * @param {MouseEvent} event
 */
export function ignoreStrayClick(event) {
  const { scene } = part(document, ".game").dataset;
  if (event.detail <= 1) clickedScene = scene;
  else if (scene !== clickedScene) event.preventDefault();
}

/**
 * Sends a form. If the answer is not a screen, the browser sends it again and shows what comes;
 * the form's request id makes that safe.
 * @param {SubmitEvent} event
 */
export async function submit(event) {
  const { target: form, submitter } = event;
  if (!(form instanceof HTMLFormElement) || form.dataset.native) return;
  event.preventDefault();
  if (root.ariaBusy === "true" || submitter?.ariaDisabled === "true") return;

  const body = new URLSearchParams();
  for (const [name, value] of new FormData(form, submitter)) body.append(name, String(value));
  latest++;
  root.ariaBusy = "true";
  try {
    const { page, url } = await load(form.action, { method: "POST", body });
    if (page.querySelector(".game")) {
      show(page, url, { focusID: submitter?.dataset.thenFocus });
    } else {
      form.dataset.native = "true";
      form.requestSubmit(submitter);
    }
  } catch {
    warn("The server is out of reach. Try that again in a moment.");
  } finally {
    root.ariaBusy = null;
  }
}

/**
 * Follows a link to another part of the same screen, without loading a new page.
 * @param {MouseEvent} event
 */
export async function follow(event) {
  const link = event.target instanceof Element && event.target.closest("a[data-in-place]");
  if (!(link instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (root.ariaBusy === "true") return;

  latest++;
  root.ariaBusy = "true";
  const answer = await load(link.href).catch(() => undefined);
  root.ariaBusy = null;
  if (answer?.page.querySelector(".game")) show(answer.page, answer.url, { focusID: link.id });
  else location.assign(link.href);
}

/** Loads the screen again, and keeps trying while the server is away. */
export async function refresh() {
  const mine = ++latest;
  const answer = root.ariaBusy === "true" ? undefined : await load(location.href).catch(() => undefined);
  if (mine !== latest) return;
  if (!answer || answer.status >= 500) setTimeout(() => mine === latest && refresh(), RETRY_MS);
  else if (answer.page.querySelector(".game")) show(answer.page, answer.url, { unasked: true });
  else location.reload();
}

/**
 * @param {string} address
 * @param {RequestInit} [options]
 */
export async function load(address, options) {
  const response = await fetch(address, options);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  return { page, url: response.url, status: response.status };
}

/**
 * @param {Document} page
 * @param {string} url
 * @param {object} how
 * @param {string} [how.focusID] the element to go to, in place of the one that had the focus
 * @param {boolean} [how.unasked] the player did nothing to bring this about
 */
function show(page, url, { focusID = "", unasked = false }) {
  const [old, game] = [part(document, ".game"), part(page, ".game")];
  const sameScene = old.dataset.scene === game.dataset.scene;
  const hadFocus = old.contains(focusedElement());
  const restore = remember(old, unasked);
  const known = news(old, "[data-announce]");

  old.replaceWith(game);
  document.title = page.title;
  history.replaceState(null, "", url);

  if (hadFocus || !unasked) part(game, "main").focus({ preventScroll: true });
  if (sameScene) {
    restore(game);
    document.getElementById(focusID)?.focus();
  } else {
    scrollTo(0, 0);
  }

  const told = news(game, sameScene ? "[data-announce]" : "h1, [data-announce]");
  if (!unasked || told !== known) announce(told);
  document.dispatchEvent(new Event("screenchange"));
}

/**
 * @param {ParentNode} game
 * @param {string} selector
 */
export function news(game, selector) {
  return [...game.querySelectorAll(selector)].map(words).join(" ");
}

/**
 * Unlike textContent, this keeps the words of neighbouring elements apart.
 * @param {Node} node
 * @returns {string}
 */
export function words(node) {
  return node instanceof Text ? node.data : [...node.childNodes].map(words).join(" ");
}

/** @param {string} text */
export function warn(text) {
  const notice = document.createElement("p");
  notice.className = "notice problem";
  notice.textContent = text;
  document.querySelector(".notice")?.remove();
  part(document, "main").prepend(notice);
  announce(text);
}

/** @param {string} text */
export function announce(text) {
  part(document, "#announcer").textContent = text;
}

/**
 * Finds an element that every screen has.
 * @param {ParentNode} parent
 * @param {string} selector
 */
export function part(parent, selector) {
  return /** @type {HTMLElement} */ (parent.querySelector(selector));
}

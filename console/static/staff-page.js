// Fetches the editor's pages, and lays them over the one that is open without moving the author.

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} [within]
 */
export function find(selector, type, within = document) {
  const found = within.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page has no ${selector}`);
  return found;
}

/**
 * @param {string} address
 * @param {RequestInit} [options]
 */
export async function load(address, options) {
  const response = await fetch(address, { signal: AbortSignal.timeout(30_000), ...options });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  return { page, status: response.status };
}

/** @param {Document} page A page that says why a request was refused. */
export function complaint(page) {
  return [...(page.querySelector("main p")?.childNodes ?? ["The server could not do that."])];
}

/**
 * @param {(Node | string)[]} words
 * @param {boolean} [problem]
 */
export function flash(words, problem) {
  const line = document.createElement("div");
  line.className = problem ? "flash bad" : "flash";
  line.role = problem ? "alert" : "status";
  line.append(...words);
  document.querySelector(".flash")?.remove();
  find("main", HTMLElement).append(line);
}

/**
 * Takes from a page all that is not typed in: problems, headings and counts.
 * @param {Document} page
 */
export function update(page) {
  const focused = document.activeElement;
  const top = focused?.closest(".controls") && focused.getBoundingClientRect().top;
  document.title = page.title;
  for (const region of page.querySelectorAll("[data-live]")) swap(document.getElementById(region.id), region);
  swap(document.querySelector(".sidebar > nav"), page.querySelector(".sidebar > nav"));
  for (const input of document.querySelectorAll(".controls [aria-describedby]")) {
    input.ariaInvalid = page.getElementById(input.id)?.ariaInvalid ?? null;
  }
  if (!top || !focused?.isConnected) return;
  window.scrollBy(0, focused.getBoundingClientRect().top - top);
  const covered = focused.getBoundingClientRect().top < find("#notices", HTMLElement).getBoundingClientRect().bottom;
  if (covered) focused.scrollIntoView({ block: "nearest" });
}

/**
 * @param {Element | null} region
 * @param {Element | null} next
 */
function swap(region, next) {
  if (region && next && region.innerHTML !== next.innerHTML) region.replaceChildren(...next.cloneNode(true).childNodes);
}

/**
 * Takes a page's controls too. The focus goes where the page asks, or else stays.
 * @param {Document} page
 */
export function redraw(page) {
  const was = document.activeElement;
  const typing = was instanceof HTMLInputElement || was instanceof HTMLTextAreaElement ? was : undefined;
  const [start = null, end = null] = [typing?.selectionStart, typing?.selectionEnd];
  const folded = new Set([...document.querySelectorAll(".controls details:not([open])")].map(foldName));
  const { scrollY } = window;

  const controls = find(".controls", HTMLElement, page);
  const wanted = controls.querySelector("[autofocus]");
  wanted?.removeAttribute("autofocus");
  for (const fold of controls.querySelectorAll("details")) fold.open = !folded.has(foldName(fold)) || fold.contains(wanted);
  find(".controls", HTMLElement).replaceWith(controls.cloneNode(true));
  update(page);
  window.scrollTo(0, scrollY);

  const next = document.getElementById(wanted?.id ?? was?.id ?? "");
  next?.focus({ preventScroll: !wanted });
  if (!wanted && start !== null && (next instanceof HTMLInputElement || next instanceof HTMLTextAreaElement)) {
    if (next.selectionStart !== null) next.setSelectionRange(start, end);
  }
}

/**
 * Names a card by its list and what it says, which a move does not change.
 * @param {Element} fold
 */
function foldName(fold) {
  return fold.id.replace(/\d+$/, "") + fold.querySelector("summary")?.textContent;
}

// Keeps the Watch current. The ground is loaded once; the rest is replaced at every poll.

const POLL_MS = 2000;
const PATIENCE_MS = 8000;

const watch = find(document, ".watch");

/**
 * @param {ParentNode} parent
 * @param {string} selector
 */
function find(parent, selector) {
  return /** @type {HTMLElement} */ (parent.querySelector(selector));
}

async function poll() {
  try {
    if (!document.hidden) show(await load());
    find(watch, ".lost").hidden = true;
  } catch {
    find(watch, ".lost").hidden = false;
  }
  setTimeout(poll, POLL_MS);
}

async function load() {
  const response = await fetch(watch.dataset.poll ?? "", { signal: AbortSignal.timeout(PATIENCE_MS) });
  if (!response.ok) throw new Error(response.statusText);
  return find(new DOMParser().parseFromString(await response.text(), "text/html"), ".moment");
}

/** @param {HTMLElement} next */
function show(next) {
  const last = find(watch, ".moment");
  if (next.dataset.release !== last.dataset.release) return location.reload();
  if (next.isEqualNode(last)) return;
  const scrolled = find(last, ".heroes ol").scrollTop;
  last.replaceWith(next);
  find(next, ".heroes ol").scrollTop = scrolled;
  showNewest();
}

function showNewest() {
  const news = find(watch, ".news");
  news.scrollTop = news.scrollHeight;
}

showNewest();
setTimeout(poll, POLL_MS);

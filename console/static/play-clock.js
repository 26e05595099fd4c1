// Runs a screen's countdowns and bars. The server gives each as milliseconds left by its own
// clock, so only elapsed time is measured here, and the device's date does not matter.

const TICK_MS = 50;
/** Keeps a screen whose time is all but up from asking again and again. */
const MIN_STALE_MS = 300;
/** A longer delay overflows setTimeout, which then fires at once. */
const MAX_STALE_MS = 2 ** 31 - 1;

/** @typedef {(elapsed: number) => boolean} Clock Draws a moment, and says whether more will follow. */

/**
 * @param {() => void} onStale called when time alone has changed the screen
 * @returns {() => void} stops the clocks
 */
export function startClocks(onStale) {
  const started = performance.now();
  let clocks = [
    ...all("[data-left]").map(countdown),
    ...all("[data-full-in]").map(regeneration),
    ...all("[data-journey]").map(journey),
  ];
  const tick = () => {
    clocks = clocks.filter((draw) => draw(performance.now() - started));
    if (clocks.length === 0) clearInterval(ticker);
  };
  const ticker = setInterval(tick, TICK_MS);
  tick();

  const timers = all("[data-stale-in]").map((game) =>
    setTimeout(onStale, Math.min(Math.max(Number(game.dataset.staleIn), MIN_STALE_MS), MAX_STALE_MS)),
  );
  return () => {
    clearInterval(ticker);
    timers.forEach(clearTimeout);
  };
}

/** @param {string} selector */
function all(selector) {
  return [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(selector))];
}

/**
 * A countdown inside a button holds the button off, and then goes away.
 * @param {HTMLElement} timer
 * @returns {Clock}
 */
function countdown(timer) {
  const button = timer.closest("button");
  button?.setAttribute("aria-disabled", "true");
  return (elapsed) => {
    const left = Math.max(0, Number(timer.dataset.left) - elapsed);
    write(timer, spell(left));
    if (left === 0 && button) {
      button.removeAttribute("aria-disabled");
      timer.remove();
    }
    return left > 0;
  };
}

/**
 * @param {HTMLElement} health
 * @returns {Clock}
 */
function regeneration(health) {
  const bar = /** @type {HTMLProgressElement} */ (health.querySelector("progress"));
  const number = /** @type {HTMLElement} */ (health.querySelector("[data-hp]"));
  const from = bar.value;
  return (elapsed) => {
    const share = Math.min(1, elapsed / Math.max(1, Number(health.dataset.fullIn)));
    bar.value = Math.floor(from + (bar.max - from) * share);
    write(number, String(bar.value));
    return share < 1;
  };
}

/**
 * @param {HTMLElement} element
 * @returns {Clock}
 */
function journey(element) {
  const bar = /** @type {HTMLProgressElement} */ (element);
  const from = bar.value;
  return (elapsed) => {
    bar.value = from + elapsed;
    bar.closest("main")?.style.setProperty("--travelled", bar.position.toFixed(2));
    return bar.position < 1;
  };
}

/**
 * @param {HTMLElement} element
 * @param {string} text
 */
function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Spells a duration, rounded up, as "0:04" or "1:02:03".
 * @param {number} milliseconds
 */
function spell(milliseconds) {
  const seconds = Math.ceil(milliseconds / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const parts = hours > 0 ? [hours, minutes, seconds % 60] : [minutes, seconds % 60];
  return parts.map((part, i) => String(part).padStart(i === 0 ? 1 : 2, "0")).join(":");
}

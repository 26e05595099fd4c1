// Drags and zooms, for the views that are drawn on.

/** How far, in pixels, a click may wander. */
const SLACK = 4;

/** @type {Record<string, {x: number, y: number} | undefined>} */
export const ARROWS = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/**
 * @typedef {object} Drag
 * @property {(event: PointerEvent) => void} move
 * @property {(event: PointerEvent) => void} [drop] The pointer was let go, after moving.
 * @property {() => void} [click] It was let go where it was pressed.
 * @property {() => void} [end] It is over: let go, or given up with Escape.
 */

/**
 * Follows the main button from a press to its release. A drag is not also a click.
 * @param {PointerEvent} down
 * @param {Drag} drag
 */
export function follow(down, drag) {
  if (down.button !== 0) return;
  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  let moved = false;
  const end = () => {
    listening.abort();
    drag.end?.();
  };
  /** @param {PointerEvent} event */
  const move = (event) => {
    moved ||= Math.hypot(event.x - down.x, event.y - down.y) > SLACK;
    if (moved) drag.move(event);
  };
  /** @param {PointerEvent} event */
  const release = (event) => {
    if (moved) {
      swallowClick();
      drag.drop?.(event);
    } else drag.click?.();
    end();
  };
  window.addEventListener("pointermove", move, options);
  window.addEventListener("pointerup", release, options);
  window.addEventListener("pointercancel", end, options);
  window.addEventListener("keydown", ({ key }) => key === "Escape" && end(), options);
}

/** Stops the click that a release may be followed by. */
function swallowClick() {
  /** @param {Event} click */
  const swallow = (click) => {
    click.preventDefault();
    click.stopPropagation();
  };
  const stop = () => window.removeEventListener("click", swallow, true);
  window.addEventListener("click", swallow, true);
  // On a busy page, the next press can come before the timer.
  window.addEventListener("pointerdown", stop, { once: true, capture: true });
  setTimeout(stop);
}

/** @type {Record<string, number | undefined>} What each key, and the button for it, multiplies a scale by. */
const ZOOMS = { "+": 1.5, "=": 1.5, "-": 1 / 1.5, 0: 0 };

/**
 * Zooms a picture by its keys, by the page's zoom buttons, and by a pinch or Ctrl and the wheel.
 * @param {HTMLElement} picture
 * @param {(factor: number, fixed?: {x: number, y: number}) => void} zoom A factor of 0 asks to see it all.
 */
export function listenForZoom(picture, zoom) {
  picture.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
    const factor = ZOOMS[key];
    if (factor !== undefined && !ctrlKey && !metaKey) zoom(factor);
  });
  for (const button of document.querySelectorAll("[data-zoom]")) {
    button.addEventListener("click", () => {
      const { x, y, width, height } = picture.getBoundingClientRect();
      zoom(ZOOMS[button.getAttribute("data-zoom") ?? ""] ?? 0, { x: x + width / 2, y: y + height / 2 });
    });
  }
  /** @param {WheelEvent} event */
  const pinch = (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoom(2 ** (-Math.max(-50, Math.min(event.deltaY, 50)) / 120), event);
  };
  picture.addEventListener("wheel", pinch, { passive: false });
}

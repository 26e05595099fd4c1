// The passing of time in cues, all of which the player can cut short.

const calm = matchMedia("(prefers-reduced-motion: reduce)");
/** @type {Set<() => void>} Ends each wait that is under way. */
const waits = new Set();
let hurrying = false;

/**
 * @param {number} ms
 * @returns {Promise<void>}
 */
export function wait(ms) {
  if (hurrying) return Promise.resolve();
  return new Promise((resolve) => {
    const timer = setTimeout(end, ms);
    function end() {
      clearTimeout(timer);
      waits.delete(end);
      resolve();
    }
    waits.add(end);
  });
}

/**
 * Draws a movement from 0 to 1. With reduced motion, it draws only the end.
 * @param {number} ms
 * @param {(share: number) => void} draw
 */
export async function move(ms, draw) {
  if (!calm.matches && ms > 0) {
    const start = performance.now();
    let frame = requestAnimationFrame(function step() {
      draw(Math.min(1, (performance.now() - start) / ms));
      frame = requestAnimationFrame(step);
    });
    await wait(ms);
    cancelAnimationFrame(frame);
  }
  draw(1);
}

/** Ends what is being waited for now. */
export function skip() {
  for (const end of waits) end();
}

/** @param {boolean} on whether nothing at all is to be waited for */
export function hurry(on) {
  hurrying = on;
  if (on) skip();
}

export function hurried() {
  return hurrying;
}

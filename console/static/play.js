// The game's screens work without script. This makes them livelier: forms are sent without
// loading a new page, clocks run, and keys make moves.

import { startClocks } from "./play-clock.js";
import { pressShortcut } from "./play-keys.js";
import { ignoreStrayClick, refresh, submit } from "./play-screen.js";

let stopClocks = startClocks(refresh);

document.addEventListener("screenchange", () => {
  stopClocks();
  stopClocks = startClocks(refresh);
  dropBrokenPictures();
});
document.addEventListener("click", ignoreStrayClick);
document.addEventListener("submit", submit);
document.addEventListener("keydown", pressShortcut);

// Timers stop while a device sleeps.
document.addEventListener("visibilitychange", () => {
  if (!document.hidden && document.querySelector("[data-stale-in]")) refresh();
});

/** Removes each picture that fails to load, which uncovers its stand-in. */
function dropBrokenPictures() {
  for (const image of document.images) {
    // A sound SVG may have no width of its own, so only decoding tells it from a failure.
    if (image.naturalWidth === 0) image.decode().catch(() => image.remove());
  }
}

dropBrokenPictures();

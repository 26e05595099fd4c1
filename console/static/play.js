// The game's screens work without script. This makes them livelier: forms are sent without
// loading a new page, clocks run, and keys make moves.

import { startClocks } from "./play-clock.js";
import { pressShortcut } from "./play-keys.js";
import { refresh, submit } from "./play-screen.js";

let stopClocks = startClocks(refresh);

document.addEventListener("screenchange", () => {
  stopClocks();
  stopClocks = startClocks(refresh);
  dropBrokenPictures();
});
document.addEventListener("submit", submit);
document.addEventListener("keydown", pressShortcut);

// Timers stop while a device sleeps.
document.addEventListener("visibilitychange", () => {
  if (!document.hidden && document.querySelector("[data-stale-in]")) refresh();
});

/** Removes each picture that fails to load, which uncovers its stand-in. */
function dropBrokenPictures() {
  for (const image of document.images) {
    if (image.complete) image.decode().catch(() => image.remove());
    else image.addEventListener("error", () => image.remove());
  }
}

dropBrokenPictures();

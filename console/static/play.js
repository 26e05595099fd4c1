// The game's screens work without script. This makes them livelier: forms are sent without
// loading a new page, clocks run, keys make moves, and news from elsewhere shows by itself.

import { startClocks } from "./play-clock.js";
import { browseChoices, browseWares, pressShortcut } from "./play-keys.js";
import { follow, ignoreStrayClick, refresh, submit } from "./play-screen.js";
import { followStream } from "./play-stream.js";

let stopClocks = startClocks(refresh);

document.addEventListener("screenchange", () => {
  stopClocks();
  stopClocks = startClocks(refresh);
  dropBrokenPictures();
  showWhereabouts();
});
document.addEventListener("click", ignoreStrayClick);
document.addEventListener("click", follow);
document.addEventListener("submit", submit);
document.addEventListener("keydown", pressShortcut);
document.addEventListener("keydown", browseWares);
document.addEventListener("keydown", browseChoices);
// The console's preview pane says when it has changed the character.
document.addEventListener("previewchange", refresh);
followStream(refresh);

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

/** Scrolls a tall map to where the hero stands, and leaves any page around this one where it is. */
function showWhereabouts() {
  const { scrollX, scrollY } = parent;
  document.querySelector("[data-in-view]")?.scrollIntoView({ block: "center" });
  if (parent !== window) parent.scrollTo(scrollX, scrollY);
}

dropBrokenPictures();
showWhereabouts();

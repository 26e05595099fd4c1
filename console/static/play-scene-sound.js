// Sounds and music. A browser plays none before the player has pressed something, so music that
// was refused starts then, and a sound that was refused is let go.

import { all } from "./play-scene-stage.js";

const MUTED = "waystone-muted";

const music = Object.assign(document.createElement("audio"), { id: "music", loop: true, volume: 0.5 });
/** In the editor's frame nothing plays until the author turns to the game. */
let welcome = window === parent;

function on() {
  return localStorage.getItem(MUTED) === null;
}

function resume() {
  if (on() && welcome && !document.hidden && music.getAttribute("src")) music.play().catch(() => {});
  else music.pause();
}

/** @param {string} url empty for silence */
export function playMusic(url) {
  if (!url) music.removeAttribute("src");
  else if (url !== music.getAttribute("src")) music.src = url;
  resume();
}

/** @param {string} url */
export function playSound(url) {
  if (url && on() && welcome) new Audio(url).play().catch(() => {});
}

export function toggleSound() {
  if (on()) localStorage.setItem(MUTED, "");
  else localStorage.removeItem(MUTED);
  showSound();
  resume();
}

export function showSound() {
  for (const button of all("[data-tool=sound]")) button.ariaPressed = String(on());
}

document.body.append(music);
document.addEventListener("visibilitychange", resume);
for (const type of ["pointerup", "keydown"]) {
  addEventListener(
    type,
    () => {
      welcome = true;
      resume();
    },
    { capture: true },
  );
}

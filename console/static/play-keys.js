/**
 * Presses the control whose aria-keyshortcuts names the key. A held key counts once, so that
 * nobody plays a round that they have not seen.
 * @param {KeyboardEvent} event
 */
export function pressShortcut(event) {
  const typing = event.target instanceof HTMLInputElement && event.target.type !== "radio";
  if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;

  const key = event.key === " " ? "Space" : event.key;
  const control = document.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}" i]`);
  if (control instanceof HTMLElement) {
    event.preventDefault();
    control.click();
  }
}

/**
 * Moves up and down a counter with the arrow keys: to each ware's button or, if that is off, to
 * its picture. Either shows the ware's tooltip.
 * @param {KeyboardEvent} event
 */
export function browseWares(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const wares = [...document.querySelectorAll(".ware")];
  if (!step || wares.length === 0 || event.altKey || document.activeElement?.matches(".transcript")) return;
  event.preventDefault();
  const at = wares.findIndex((ware) => ware.contains(document.activeElement));
  const next = wares.at(at < 0 ? Math.min(step, 0) : (at + step) % wares.length);
  const control = next?.querySelector("button:enabled") ?? next?.querySelector(".tile");
  if (control instanceof HTMLElement) control.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
}

/**
 * Moves along a run's cards, rooms or options with the left and right arrows, which reach those
 * that have no key of their own.
 * @param {KeyboardEvent} event
 */
export function browseChoices(event) {
  const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
  const choices = [...document.querySelectorAll("[data-browse] button:enabled")];
  if (!step || choices.length === 0 || event.altKey || event.target instanceof HTMLInputElement) return;
  event.preventDefault();
  const at = choices.findIndex((choice) => choice.matches(":focus"));
  const next = choices.at(at < 0 ? Math.min(step, 0) : (at + step) % choices.length);
  if (next instanceof HTMLElement) next.focus();
}

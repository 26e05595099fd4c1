/**
 * Presses the control whose aria-keyshortcuts names the key. A held key counts once, so that
 * nobody plays a round that they have not seen.
 * @param {KeyboardEvent} event
 */
export function pressShortcut(event) {
  const typing = event.target instanceof HTMLInputElement && event.target.type !== "radio";
  if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;

  const control = document.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key.toUpperCase())}"]`);
  if (control instanceof HTMLElement) {
    event.preventDefault();
    control.click();
  }
}

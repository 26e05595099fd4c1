// Carries what the player was doing from one drawing of a screen to the next.

const CONTROLS = "a, button, input:not([type=hidden]), summary, [tabindex]";
const PANES = [".stage", ".side", ".hand"];

/** Returns nothing in a frame that the player is not in, where focusing would take the keys from the page around it. */
export function focusedElement() {
  return window === parent || document.hasFocus() ? document.activeElement : null;
}

/**
 * Notes the focus and the scroll positions and, if the player did not ask for the change, also
 * what they have opened, typed and chosen.
 * @param {HTMLElement} old
 * @param {boolean} unasked
 * @returns {(game: HTMLElement) => void} puts it all back
 */
export function remember(old, unasked) {
  const before = controls(old);
  const focused = focusedElement();
  const panes = unasked ? [...PANES, ".transcript"] : PANES;
  const offsets = panes.map((pane) => {
    const { scrollLeft: left = 0, scrollTop: top = 0 } = old.querySelector(pane) ?? {};
    return { left, top };
  });
  const notice = old.querySelector(".notice");
  const noticed = unasked && notice && getComputedStyle(notice).opacity === "1";

  return (game) => {
    if (noticed && !game.querySelector(".notice")) game.querySelector("main")?.prepend(notice);
    for (const [key, control] of controls(game)) {
      const was = before.get(key);
      if (unasked && was) copyState(was, control);
      if (was === focused) control.focus({ preventScroll: true });
    }
    panes.forEach((pane, i) => {
      game.querySelector(pane)?.scrollTo(offsets[i]);
    });
  };
}

/**
 * Names each control by what it does and what it is about, which a new drawing keeps.
 * @param {HTMLElement} game
 */
function controls(game) {
  /** @type {Map<string, HTMLElement>} */
  const named = new Map();
  for (const control of /** @type {NodeListOf<HTMLElement>} */ (game.querySelectorAll(CONTROLS))) {
    const about = /** @type {HTMLElement | null} */ (control.closest("[data-item], [data-quest], [data-encounter]"));
    const traits = ["name", "value", "href", "aria-label"].map((name) => control.getAttribute(name));
    let key = control.id || JSON.stringify([control.tagName, traits, about?.dataset]);
    while (named.has(key)) key += "+";
    named.set(key, control);
  }
  return named;
}

/**
 * @param {HTMLElement} from
 * @param {HTMLElement} to
 */
function copyState(from, to) {
  if (from instanceof HTMLInputElement && to instanceof HTMLInputElement) {
    if (to.type !== "radio") to.value = from.value;
    else if (from.checked && !to.disabled) to.checked = true;
  } else if (from.matches("[open] > summary")) {
    to.parentElement?.setAttribute("open", "");
  }
}

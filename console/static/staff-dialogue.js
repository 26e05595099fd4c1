// Opens a dialogue's nodes in place, and links its choices. The server lays the graph out and
// makes every change.

import { follow } from "./staff-gesture.js";
import { find } from "./staff-page.js";
import { autosaves, editable, press } from "./staff-save.js";

const GAP = 8;

const graph = find("#graph", HTMLElement);
const targets = find("#targets", HTMLElement);

/** The pointer of the exit that the menu is open for. */
let linking = "";

/**
 * @param {string} exit
 * @param {string} to
 */
function link(exit, to) {
  press({ do: targets.dataset.action ?? "", exit, to });
}

/** @param {HTMLButtonElement} port */
function offerTargets(port) {
  linking = port.value;
  targets.showPopover();
  const { right, top } = port.getBoundingClientRect();
  targets.style.left = `${Math.min(right + GAP, innerWidth - targets.offsetWidth - GAP)}px`;
  targets.style.top = `${Math.max(GAP, Math.min(top, innerHeight - targets.offsetHeight - GAP))}px`;
  targets.querySelector("button")?.focus();
}

function showOpenNode() {
  const node = graph.querySelector(".node:has([aria-current=true])");
  if (!node || graph.contains(document.activeElement)) return;
  // scrollIntoView would move the page too.
  const [inner, outer] = [node.getBoundingClientRect(), graph.getBoundingClientRect()];
  const beyond = (/** @type {number} */ before, /** @type {number} */ after) =>
    Math.min(before - 3 * GAP, Math.max(0, after + 3 * GAP));
  graph.scrollBy(
    beyond(inner.left - outer.left, inner.right - outer.right),
    beyond(inner.top - outer.top, inner.bottom - outer.bottom),
  );
}

graph.addEventListener("click", (event) => {
  const target = event.target instanceof Element ? event.target.closest("button.port, [data-open]") : null;
  if (target instanceof HTMLButtonElement) return offerTargets(target);
  if (!(target instanceof HTMLElement) || event.ctrlKey || event.metaKey || !editable() || !autosaves()) return;
  event.preventDefault();
  press({ do: "redraw", open: target.dataset.open ?? "" });
});

graph.addEventListener("pointerdown", (down) => {
  const port = down.target instanceof Element ? down.target.closest("button.port") : null;
  if (!(port instanceof HTMLButtonElement)) return;
  const picture = find("svg", SVGSVGElement, graph);
  const wire = document.createElementNS(picture.namespaceURI, "path");
  wire.setAttribute("class", "wire lit");
  /** @param {PointerEvent} event */
  const at = ({ x, y }) => `${x - picture.getBoundingClientRect().x} ${y - picture.getBoundingClientRect().y}`;
  const start = at(down);
  follow(down, {
    move(event) {
      wire.setAttribute("d", `M${start}L${at(event)}`);
      picture.append(wire);
      graph.classList.add("linking");
    },
    drop({ x, y }) {
      wire.remove();
      const under = document.elementFromPoint(x, y);
      const to = under?.closest("[data-node]")?.getAttribute("data-node");
      if (to && !under?.closest(".exit")?.contains(port)) link(port.value, to);
      else if (under === picture || under === graph) link(port.value, find("button", HTMLButtonElement, targets).value);
    },
    end() {
      wire.remove();
      graph.classList.remove("linking");
    },
  });
});

targets.addEventListener("click", ({ target }) => {
  const chosen = target instanceof Element ? target.closest("button") : null;
  if (!chosen) return;
  targets.hidePopover();
  link(linking, chosen.value);
});

targets.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const buttons = [...targets.querySelectorAll("button")];
  buttons.at((buttons.findIndex((b) => b.matches(":focus")) + step) % buttons.length)?.focus();
});

document.addEventListener("redraw", showOpenNode);
showOpenNode();

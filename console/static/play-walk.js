// Walks an overworld's hero by keyboard. Steps that are typed while a move is under way are sent
// together as the next, so that none is lost on a slow connection.

const MAX_STEPS = 8;

/** @type {Record<string, string | undefined>} By key code, which is the same on every layout. */
const HEADINGS = {
  ArrowUp: "N",
  ArrowDown: "S",
  ArrowRight: "E",
  ArrowLeft: "W",
  KeyW: "N",
  KeyS: "S",
  KeyD: "E",
  KeyA: "W",
};

let steps = "";

document.addEventListener("keydown", (event) => {
  const heading = HEADINGS[event.code];
  const typing = event.target instanceof HTMLInputElement;
  if (!heading || typing || event.ctrlKey || event.metaKey || event.altKey || !document.getElementById("walk")) return;
  event.preventDefault();
  // A key that is held down stops at a foe, and never runs ahead of the screen.
  if (event.repeat && (steps || document.querySelector("[data-halted]"))) return;
  steps = (steps + heading.repeat(event.shiftKey ? MAX_STEPS : 1)).slice(0, MAX_STEPS);
  send();
});

document.addEventListener("screenchange", () => {
  if (document.querySelector("[data-halted]")) steps = "";
  setTimeout(send);
});

function send() {
  const button = document.getElementById("walk");
  if (!(button instanceof HTMLButtonElement)) steps = "";
  else if (steps && document.documentElement.ariaBusy !== "true") {
    button.value = `move:${steps}`;
    steps = "";
    button.form?.requestSubmit(button);
  }
}

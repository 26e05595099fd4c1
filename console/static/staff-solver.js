// Runs the solver as its page opens, and lays its findings over the page. The server stops it when
// this hangs up, so Cancel does only that.

import { complaint, find, update } from "./staff-page.js";

const form = find("#solving", HTMLFormElement);
const button = find("#solve", HTMLButtonElement);
const progress = find("#progress", HTMLElement);

/** @type {AbortController | undefined} */
let running;
let solved = false;
/** @type {HTMLFormElement | undefined} A form that is to be sent once the solver is done. */
let waiting;

async function solve() {
  running = new AbortController();
  const { signal } = running;
  solved = false;
  show("Starting…");
  find("#verdict", HTMLElement).replaceChildren();
  let outcome = "";
  try {
    update(await follow(signal));
    solved = true;
  } catch (error) {
    const why = error instanceof Error && error.name === "Error" ? error.message : "The server is out of reach.";
    outcome = signal.aborted ? "Cancelled." : `The solver did not finish. ${why}`;
  }
  running = undefined;
  show("");
  if (solved) document.dispatchEvent(new Event("solved"));
  else find("#verdict", HTMLElement).textContent = outcome;
  if (solved && waiting?.querySelector("button:enabled")) waiting.requestSubmit();
  waiting = undefined;
}

/**
 * Returns the page that the answer ends in.
 * @param {AbortSignal} signal
 */
async function follow(signal) {
  const parse = (/** @type {string} */ html) => new DOMParser().parseFromString(html, "text/html");
  const response = await fetch(form.action, { method: "POST", body: new URLSearchParams({ live: "on" }), signal });
  if (response.headers.get("Content-Type") !== "application/x-ndjson" || !response.body) {
    const words = complaint(parse(await response.text()));
    throw new Error(words.map((word) => (word instanceof Node ? word.textContent : word)).join(""));
  }
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let [rest, html] = ["", ""];
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const lines = (rest + part.value).split("\n");
    rest = lines.pop() ?? "";
    for (const { states, page } of lines.map((line) => JSON.parse(line))) {
      if (page) html = page;
      else show(states ? `${states.toLocaleString("en")} states so far…` : "Waiting for its turn…");
    }
  }
  if (!html) throw new Error("The server broke off.");
  return parse(html);
}

/** @param {string} words */
function show(words) {
  form.classList.toggle("running", Boolean(running));
  button.textContent = running ? "Cancel" : "Run again";
  progress.textContent = waiting && running ? `${words} Publishing follows.` : words;
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (running) running.abort();
  else solve();
});

// Publishing would run the solver too, with nothing to see and no way to stop it.
document.addEventListener("submit", (event) => {
  if (solved || !(event.target instanceof HTMLFormElement) || !event.target.matches("[data-awaits-solver]")) return;
  event.preventDefault();
  waiting = event.target;
  form.scrollIntoView({ block: "center" });
  if (!running) solve();
});

solve();

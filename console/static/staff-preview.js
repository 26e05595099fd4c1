// Runs the preview pane. The server keeps the preview and draws the pane's slots; this asks it to
// take in each save, and keeps the game's frame on the right screen.

/** How late a colleague's save can be. */
const POLL_MS = 2500;
const NOTE_MS = 5000;
const HIDDEN = "waystone-preview-hidden";
/** The fields that an author keeps from one document to the next. */
const SETUP = ["seed", "level", "money", "hold"];

const pane = /** @type {HTMLElement} */ (document.getElementById("preview"));
const form = /** @type {HTMLFormElement} */ (part("form"));
const frame = /** @type {HTMLIFrameElement} */ (part("iframe"));
const { pack = "", draft = "", collection = "" } = pane.dataset;
/** A tab has one preview of each draft, which it takes from document to document. */
const [ID, LAST_SETUP] = [`waystone-preview ${pack} ${draft}`, `waystone-preview-setup ${pack}`];

let etag = "";
/** The screen that the preview last opened on. */
let opening = "";
let queue = Promise.resolve();
let updateWaiting = false;
let noteTimer = 0;
/** @type {Map<string, string>} Each slot as the server last drew it. */
const drawn = new Map();

/** @param {string} selector */
function part(selector) {
  return /** @type {HTMLElement} */ (pane.querySelector(selector));
}

function active() {
  return pane.dataset.key && part("#preview-body").checkVisibility() && !document.hidden;
}

/**
 * Takes in the draft. Any number of saves that come during one request share the next.
 * @param {"update" | "poll"} how
 */
function update(how) {
  if (!active() || updateWaiting) return;
  updateWaiting = true;
  queue = queue.then(() => {
    updateWaiting = false;
    return send("do", how);
  });
}

/**
 * @param {string} name
 * @param {string} value those of the button that was pressed
 */
async function send(name, value) {
  const pressed = name !== "do" || (value !== "update" && value !== "poll");
  const body = new URLSearchParams(sessionStorage.getItem(LAST_SETUP) ?? "");
  const fields = { collection, key: pane.dataset.key, preview: sessionStorage.getItem(ID), etag, [name]: value };
  // A save must not send a number that is half typed.
  if (pressed && drawn.has("hero")) {
    for (const field of SETUP) body.delete(field);
    for (const [field, typed] of new FormData(form)) body.append(field, String(typed));
  }
  for (const [field, text] of Object.entries(fields)) body.set(field, text ?? "");

  try {
    const response = await fetch(form.action, { method: "POST", body });
    if (response.status === 204) return;
    const answer = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("answer");
    if (!answer)
      note(response.status === 403 ? "Sign in again to go on previewing." : "The preview failed. Try Restart.");
    else if (answer.dataset.id) await show(answer, pressed);
    else {
      note(answer.dataset.refusal, pressed);
      // Polling again for the same draft would only be refused again.
      if (!pressed) etag = answer.dataset.etag ?? "";
    }
  } catch {
    note("The server is out of reach. The preview will catch up when it is back.");
    etag = "";
  }
}

/**
 * @param {HTMLElement} answer
 * @param {boolean} pressed the author asked for this
 */
async function show(answer, pressed) {
  const { id = "", url = "", moves } = answer.dataset;
  const blocked = "blocked" in answer.dataset;
  const token = answer.querySelector("#preview-token")?.getAttribute("value");
  etag = answer.dataset.etag ?? "";
  sessionStorage.setItem(ID, id);
  note("");
  answer.querySelectorAll("[data-slot]").forEach(fill);
  pane.classList.toggle("blocked", blocked);
  frame.inert = blocked;
  part("#preview-tab").setAttribute("href", url);

  if (token) return copy(token);
  if (blocked) return;
  const fresh = moves === "0" && (pressed || url !== opening);
  const running = frame.contentDocument?.querySelector("#announcer");
  if (fresh || !running || !frame.contentWindow?.location.pathname.includes(id)) {
    // Replacing keeps the browser's Back button for the console.
    frame.hidden = false;
    frame.contentWindow?.location.replace(url);
  } else {
    running.ownerDocument.dispatchEvent(new Event("previewchange"));
  }
  opening = url;
}

/**
 * Leaves alone a slot that has not changed, and with it whatever is being typed there.
 * @param {Element} slot
 */
function fill(slot) {
  const name = slot.getAttribute("data-slot") ?? "";
  if (drawn.get(name) === slot.innerHTML) return;
  drawn.set(name, slot.innerHTML);
  const place = part(`[data-slot="${name}"]`);
  const focused = place.contains(document.activeElement) && document.activeElement;
  place.replaceChildren(...slot.childNodes);
  if (focused) document.getElementById(focused.id || "preview-pick")?.focus();
  if (name !== "hero") return;
  const setup = [...new FormData(form)].filter(([field]) => SETUP.includes(field));
  sessionStorage.setItem(
    LAST_SETUP,
    new URLSearchParams(setup.map(([field, typed]) => [field, String(typed)])).toString(),
  );
}

/** @param {string} token */
async function copy(token) {
  /** @type {HTMLInputElement} */ (part("#preview-token")).select();
  try {
    await navigator.clipboard.writeText(token);
    note("The token is copied.", true);
  } catch {
    note("The token is selected, for you to copy.", true);
  }
}

/**
 * @param {string} [text]
 * @param {boolean} [passing] it is about a button that was pressed, and goes by itself
 */
function note(text = "", passing = false) {
  part("#preview-note").textContent = text;
  clearTimeout(noteTimer);
  if (passing) noteTimer = setTimeout(note, NOTE_MS);
}

/**
 * @param {string} name
 * @param {string} value
 */
function press(name, value) {
  if (name === "skip") closeMenus();
  if (pane.dataset.key) queue = queue.then(() => send(name, value));
}

/** @param {boolean} closed */
function fold(closed) {
  pane.classList.toggle("closed", closed);
  part("#preview-toggle").ariaExpanded = String(!closed);
  part("#preview-toggle").textContent = closed ? "Show" : "Hide";
}

function closeMenus() {
  for (const menu of form.querySelectorAll("details")) {
    if (menu.open && menu.contains(document.activeElement)) menu.querySelector("summary")?.focus();
    menu.open = false;
  }
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const { name, value } = /** @type {HTMLButtonElement} */ (event.submitter);
  press(name, value);
});
form.addEventListener("change", ({ target }) => {
  if (target instanceof HTMLInputElement) press("do", "set");
});
form.addEventListener("keydown", (event) => {
  if (event.key === "Escape") closeMenus();
});
form.addEventListener("click", ({ target }) => {
  if (target !== document.getElementById("preview-reseed")) return;
  /** @type {HTMLInputElement} */ (part("#preview-seed")).value = String(Math.floor(Math.random() * 1e6));
  press("do", "set");
});
document.addEventListener(
  "pointerdown",
  ({ target }) => target instanceof Node && !form.contains(target) && closeMenus(),
);
frame.addEventListener("load", () => frame.contentDocument?.addEventListener("pointerdown", closeMenus));

part("#preview-toggle").addEventListener("click", () => {
  const closed = !pane.classList.contains("closed");
  localStorage.setItem(HIDDEN, String(closed));
  fold(closed);
});

new BroadcastChannel("waystone-draft").addEventListener("message", ({ data: saved }) => {
  if (saved.pack !== pack || (saved.draft || "main") !== draft) return;
  // A new document gets its key with its first save, which moves its page to that address.
  if (saved.collection === collection && location.pathname.endsWith(`/${encodeURIComponent(saved.key)}`))
    pane.dataset.key = saved.key;
  update("update");
});
document.addEventListener("visibilitychange", () => update("poll"));
new IntersectionObserver(() => update("poll")).observe(part("#preview-body"));
setInterval(() => update("poll"), POLL_MS);

pane.hidden = false;
fold(localStorage.getItem(HIDDEN) === "true");

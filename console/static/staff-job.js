// Runs each of a page's long jobs, and lays its answer over the page. The server stops a job when
// this hangs up, so Cancel does only that. A job's form gets the event "finished" after an answer.

import { complaint, find } from "./staff-page.js";

/** @typedef {{doing?: string, done?: number, total?: number, page?: string, failure?: string}} News */

const parse = (/** @type {string} */ html) => new DOMParser().parseFromString(html, "text/html");

class Job {
  #form;
  #regions;
  /** @type {AbortController | undefined} */
  #running;
  #finished = false;
  /** @type {HTMLFormElement | undefined} A form that is to be sent once the job is done. */
  #waiting;

  /** @param {HTMLFormElement} form */
  constructor(form) {
    this.#form = form;
    this.#regions = (form.dataset.fills ?? "").split(" ").flatMap((id) => document.getElementById(id) ?? []);
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (this.#running) this.#running.abort("Cancelled.");
      else this.run();
    });
    form.addEventListener("change", () => this.run());
    document.addEventListener("submit", (event) => this.#hold(event));
    // Jobs take turns, and publishing would wait behind this one to have its goals checked.
    addEventListener("beforeunload", () => this.#running?.abort("Stopped, to let the next page load."));
  }

  async run() {
    this.#running?.abort();
    const running = new AbortController();
    this.#running = running;
    this.#finished = false;
    this.#regions[0]?.replaceChildren();
    this.#show({ doing: "Starting…" });
    /** @type {News} */
    const last = await this.#follow(running.signal).catch(() => ({
      failure: running.signal.aborted ? String(running.signal.reason) : "The server is out of reach.",
    }));
    if (this.#running !== running) return;
    this.#running = undefined;
    if (last.page) this.#take(parse(last.page));
    this.#waiting = undefined;
    this.#show(last);
  }

  /**
   * Returns the last news, which has the page or the failure.
   * @param {AbortSignal} signal
   * @returns {Promise<News>}
   */
  async #follow(signal) {
    const body = new URLSearchParams({ live: "on" });
    for (const [name, value] of new FormData(this.#form)) body.append(name, String(value));
    const response = await fetch(this.#form.action, { method: "POST", body, signal });
    if (response.headers.get("Content-Type") !== "application/x-ndjson" || !response.body) {
      const words = complaint(parse(await response.text()));
      return { failure: words.map((word) => (word instanceof Node ? word.textContent : word)).join("") };
    }
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    /** @type {News} */
    let last = { failure: "The server broke off." };
    let rest = "";
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      const lines = (rest + part.value).split("\n");
      rest = lines.pop() ?? "";
      for (const news of lines.map((line) => JSON.parse(line))) {
        if (news.doing) this.#show(news);
        else last = news;
      }
    }
    return last;
  }

  /** @param {Document} page A region that it has unchanged is left alone, with whatever was typed in it. */
  #take(page) {
    for (const region of this.#regions) {
      const next = page.getElementById(region.id);
      if (next && next.innerHTML !== region.innerHTML) region.replaceChildren(...next.childNodes);
    }
    this.#finished = true;
    this.#form.dispatchEvent(new Event("finished", { bubbles: true }));
    if (this.#waiting?.querySelector("button:enabled")) this.#waiting.requestSubmit();
  }

  /** @param {News} news */
  #show({ doing = "", done = 0, total = 0, failure = "" }) {
    const form = this.#form;
    const bar = find("progress", HTMLProgressElement, form);
    if (total > 0) bar.value = done / total;
    else bar.removeAttribute("value");
    form.classList.toggle("running", Boolean(this.#running));
    find(":scope > button", HTMLElement, form).textContent = this.#running ? "Cancel" : "Run again";
    find(".job-progress p", HTMLElement, form).textContent = `${doing} ${this.#waiting?.dataset.meanwhile ?? ""}`;
    find(".job-outcome", HTMLElement, form).textContent = failure;
  }

  /** @param {SubmitEvent} event */
  #hold(event) {
    const { target } = event;
    if (this.#finished || !(target instanceof HTMLFormElement) || target.dataset.awaits !== this.#form.id) return;
    event.preventDefault();
    this.#waiting = target;
    this.#form.scrollIntoView({ block: "center" });
    if (!this.#running) this.run();
  }
}

for (const form of document.forms) {
  if (!form.matches(".job")) continue;
  const job = new Job(form);
  if (form.dataset.onRequest === undefined) job.run();
}

// Asks the server what the rules make of a level while it is painted, and lists the findings.

import { complaint, find, load } from "./staff-page.js";

/** @import { Cell } from "./staff-grid.js" */
/** @import { Level } from "./staff-level-document.js" */
/** @typedef {{pointer: string, warning: boolean, cells: Cell[]}} Finding */

const [PAUSE_MS, RETRY_MS] = [120, 3000];

const list = find("#survey", HTMLElement);

/**
 * @param {HTMLElement} item
 * @returns {Finding}
 */
function findingOf(item) {
  return { pointer: item.dataset.pointer ?? "", warning: item.matches(".warning"), cells: JSON.parse(item.dataset.cells ?? "[]") };
}

export class Survey {
  /** @type {string[]} A character for each cell. It is empty if faults leave that unknown. */
  reach = [];
  /** @type {Finding[]} */
  findings = [];
  /** @type {Level | undefined} The version that an answer is wanted for. */
  #wanted;
  #asking = false;
  #timer = 0;
  #answered;

  /**
   * @param {() => void} answered
   * @param {(finding: Finding) => boolean} point Shows a finding on the board, and reports whether it could.
   */
  constructor(answered, point) {
    this.#answered = answered;
    list.addEventListener("click", (event) => {
      const item = event.target instanceof Element ? event.target.closest("li > a")?.parentElement : null;
      if (item instanceof HTMLElement && point(findingOf(item))) event.preventDefault();
    });
  }

  /** @param {Level} level */
  ask(level, delay = PAUSE_MS) {
    this.#wanted = level;
    list.ariaBusy = "true";
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#send(), delay);
  }

  /** One request is on its way at a time, and its answer is dropped if the level has moved on. */
  async #send() {
    const level = this.#wanted;
    if (this.#asking || !level) return;
    this.#asking = true;
    const body = new FormData();
    body.set("key", list.dataset.key ?? "");
    body.set("json", level.json);
    const answer = await load(list.dataset.address ?? "", { method: "POST", body }).catch(() => undefined);
    this.#asking = false;
    if (level !== this.#wanted) return void this.#send();

    const result = answer?.page.getElementById("findings");
    if (result) list.replaceChildren(result);
    else list.replaceChildren(...(answer ? complaint(answer.page) : ["The server is out of reach. Trying again…"]));
    list.ariaBusy = null;
    if (!answer || answer.status >= 500) this.ask(level, RETRY_MS);
    this.reach = result?.dataset.reach?.split(" ") ?? [];
    this.findings = [...list.querySelectorAll("li")].map(findingOf);
    this.#answered();
  }
}

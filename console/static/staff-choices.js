// A search box over a list of options that the server finds. The pickers and the palette are both one.

import { find, load } from "./staff-page.js";

const PAUSE_MS = 120;

/**
 * @typedef {object} Source
 * @property {() => string} address The page that answers a search, given as `q`.
 * @property {string} list The id there of the options' parent.
 * @property {string} note The id there of what to say about them.
 * @property {(option: HTMLElement) => boolean} [held] Picks the option to start on, before anything is typed.
 */

export class Choices {
  /** Counts searches, so that a slow answer cannot replace a later one. */
  #latest = 0;
  #timer = 0;
  /** @type {Promise<void> | undefined} The search for what is typed, once it has begun. */
  #searching;

  /**
   * @param {HTMLElement} root It holds a combobox, a listbox and a status. Enter clicks an option.
   * @param {Source} source
   */
  constructor(root, source) {
    this.source = source;
    this.query = find("[role=combobox]", HTMLInputElement, root);
    this.list = find("[role=listbox]", HTMLElement, root);
    this.note = find("[role=status]", HTMLElement, root);
    this.query.addEventListener("input", () => {
      clearTimeout(this.#timer);
      this.#searching = undefined;
      this.#timer = setTimeout(() => {
        this.#searching = this.#search();
      }, PAUSE_MS);
    });
    this.query.addEventListener("keydown", (event) => this.#press(event));
  }

  begin() {
    this.query.value = "";
    this.list.replaceChildren();
    this.note.textContent = "Searching…";
    this.query.focus({ preventScroll: true });
    this.#searching = this.#search();
  }

  get #options() {
    return [...this.list.children].filter((option) => option instanceof HTMLElement);
  }

  async #search() {
    const mine = ++this.#latest;
    const address = new URL(this.source.address(), location.href);
    address.searchParams.set("q", this.query.value);
    const answer = await load(address.href).catch(() => undefined);
    if (mine !== this.#latest) return;
    this.list.replaceChildren(...(answer?.page.getElementById(this.source.list)?.children ?? []));
    this.note.replaceChildren(...(answer?.page.getElementById(this.source.note)?.childNodes ?? ["The search failed. Type to try again."]));
    for (const [i, option] of this.#options.entries()) Object.assign(option, { role: "option", id: option.id || `${this.list.id}-${i}` });
    this.#highlight(this.#options.find((option) => !this.query.value && this.source.held?.(option)) ?? this.#options[0]);
  }

  /** @param {HTMLElement | undefined} option */
  #highlight(option) {
    for (const o of this.#options) o.ariaSelected = String(o === option);
    this.query.setAttribute("aria-activedescendant", option?.id ?? "");
    option?.scrollIntoView({ block: "nearest" });
  }

  /** @param {KeyboardEvent} event */
  async #press(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const current = () => this.#options.findIndex((o) => o.ariaSelected === "true");
    if (step) {
      event.preventDefault();
      this.#highlight(this.#options.at((current() + step) % this.#options.length));
    } else if (event.key === "Enter" && !event.isComposing) {
      event.preventDefault();
      clearTimeout(this.#timer);
      await (this.#searching ?? this.#search());
      this.#options[current()]?.click();
    }
  }
}

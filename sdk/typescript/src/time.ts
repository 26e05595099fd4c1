import { Code, ConnectError } from "@connectrpc/connect";

const firstPauseMs = 100;
const longestPauseMs = 5_000;

/** It is random, so that the clients of a server that comes back do not all call at once. */
export function backoffMs(failures: number, last: { retryAfterMs: number }): number {
  return last.retryAfterMs + Math.random() * Math.min(firstPauseMs * 2 ** failures, longestPauseMs);
}

/** A signal that follows another, and is also aborted when its time is up. It must be closed. */
export class Deadline {
  readonly #controller = new AbortController();
  readonly #parent: AbortSignal | undefined;
  readonly #relay = () => this.#controller.abort(ConnectError.from(this.#parent?.reason, Code.Canceled));
  #timer: ReturnType<typeof setTimeout> | undefined;
  readonly signal = this.#controller.signal;

  constructor(parent: AbortSignal | undefined, ms: number | undefined) {
    this.#parent = parent;
    if (parent?.aborted) this.#relay();
    parent?.addEventListener("abort", this.#relay);
    this.reset(ms);
  }

  /** Starts the time again, or stops it. */
  reset(ms?: number): void {
    clearTimeout(this.#timer);
    if (ms === undefined) return;
    const late = () => this.#controller.abort(new ConnectError("no answer came in time", Code.DeadlineExceeded));
    this.#timer = setTimeout(late, ms);
  }

  /** Settles as the promise does, unless the signal is aborted first. */
  race<T>(promise: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const abort = () => reject(this.signal.reason);
      if (this.signal.aborted) abort();
      this.signal.addEventListener("abort", abort);
      promise.then(resolve, reject).finally(() => this.signal.removeEventListener("abort", abort));
    });
  }

  close(): void {
    this.reset();
    this.#parent?.removeEventListener("abort", this.#relay);
    this.#controller.abort();
  }
}

/** Waits for some time, or until the signal is aborted. */
export function sleep(ms: number, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, signal?.aborted ? 0 : ms);
    signal?.addEventListener("abort", wake);
  });
}

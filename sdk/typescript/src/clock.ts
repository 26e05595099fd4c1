import { isMessage } from "@bufbuild/protobuf";
import { timestampMs } from "@bufbuild/protobuf/wkt";
import { CharacterSchema, SessionSchema } from "./gen/api.js";

/** Runs on from a time that the server gave, on a clock that the player cannot set. */
export class Clock {
  /** The server's time less `performance.now()`. */
  #offset: number | undefined;

  now(): number {
    return this.#offset === undefined ? Date.now() : performance.now() + this.#offset;
  }

  /**
   * Takes the time in a reply that has just come, which the server read at some moment since `sent`.
   * An estimate that agrees with that is kept, so a slow reply never makes it worse.
   */
  learn(reply: object, sent: number): void {
    const view = "character" in reply ? reply.character : "session" in reply ? reply.session : undefined;
    if (!(isMessage(view, CharacterSchema) || isMessage(view, SessionSchema)) || !view.serverTime) return;
    const server = timestampMs(view.serverTime);
    const least = server - performance.now();
    if (this.#offset === undefined || this.#offset < least || this.#offset > server - sent) this.#offset = least;
  }
}

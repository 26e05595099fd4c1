import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { Code, ConnectError } from "@connectrpc/connect";
import { explain, isPassing, isRefusal, type WaystoneError } from "./error.js";
import { type Character, type Event, type EventCursor, EventCursorSchema, Reason } from "./gen/api.js";
import type { Services } from "./gen/services.js";
import type { SessionKeeper } from "./session.js";
import { backoffMs, Deadline, sleep } from "./time.js";

/** News of a character. */
export interface Update {
  /** What happened, in order. There are none if only the version or the release changed. */
  events: Event[];
  /** The place after them. Follow from it to go on later. */
  cursor: EventCursor;
  /** Names the live release of the character's world. */
  liveReleaseHash: string;
  /**
   * Set when events were lost for good: the server no longer keeps them, or its database was restored.
   * It is the character as it is now. Show it, even if its version is lower.
   */
  reset?: Character;
}

export async function* follow(
  services: Services,
  session: SessionKeeper,
  characterId: string,
  after: MessageInitShape<typeof EventCursorSchema> | undefined,
  silenceMs: number,
  signal: AbortSignal | undefined,
): AsyncGenerator<Update, void> {
  let cursor = after && create(EventCursorSchema, after);
  let liveReleaseHash = "";
  let lost = false;
  // Since the last message.
  let failures = 0;
  let refused = false;

  while (!signal?.aborted) {
    const watchdog = new Deadline(signal, undefined);
    let token = "";
    let failure: WaystoneError;
    try {
      token = await watchdog.race(session.ensure());
      if (lost) {
        const { character } = await services.character.getCharacter({ characterId }, { signal });
        cursor = create(EventCursorSchema, { version: character?.version });
        lost = false;
        yield { events: [], cursor, liveReleaseHash, reset: character };
      }
      watchdog.reset(silenceMs);
      for await (const message of services.event.streamEvents({ characterId, cursor }, { signal: watchdog.signal })) {
        watchdog.reset(); // The time that the reader takes is not silence.
        const moved = message.events.length > 0 || message.cursor?.version !== cursor?.version;
        const news = moved || message.liveReleaseHash !== liveReleaseHash;
        cursor = create(EventCursorSchema, message.cursor);
        liveReleaseHash = message.liveReleaseHash;
        failures = 0;
        refused = false;
        if (news) yield { events: message.events, cursor, liveReleaseHash };
        watchdog.reset(silenceMs);
      }
      failure = explain(new ConnectError("the stream ended", Code.Unavailable));
    } catch (error) {
      failure = explain(error);
    } finally {
      watchdog.close();
    }

    if (signal?.aborted) return;
    if (failure.reason === Reason.CURSOR_EXPIRED || failure.reason === Reason.CURSOR_UNKNOWN) lost = true;
    else if (failure.reason === Reason.NOT_SIGNED_IN && !refused && session.reject(token)) refused = true;
    else if (!isPassing(failure) && !isCutShort(failure) && failure.reason !== Reason.MAINTENANCE) throw failure;
    await sleep(backoffMs(failures++, failure), signal);
  }
}

/** Connect has these codes for a stream that stops within a message. */
function isCutShort(failure: WaystoneError): boolean {
  return !isRefusal(failure) && (failure.code === Code.InvalidArgument || failure.code === Code.DataLoss);
}

import type {
  DescMessage,
  DescMethod,
  DescMethodStreaming,
  DescMethodUnary,
  MessageInitShape,
} from "@bufbuild/protobuf";
import { getOption } from "@bufbuild/protobuf";
import { MethodOptions_IdempotencyLevel } from "@bufbuild/protobuf/wkt";
import type { StreamResponse, Transport, UnaryResponse } from "@connectrpc/connect";
import type { Clock } from "./clock.js";
import { explain, isPassing, reasonOf } from "./error.js";
import { AccountService, access, Reason } from "./gen/api.js";
import type { SessionKeeper } from "./session.js";
import { backoffMs, Deadline, sleep } from "./time.js";

/** The most that the server holds a long poll. */
const longestWaitMs = 60_000;

interface Settings {
  transport: Transport;
  clock: Clock;
  language: string | undefined;
  clientVersion: string | undefined;
  timeoutMs: number;
  retryForMs: number;
}

/** Makes one attempt at a call. */
type Send<T> = (token: string, signal: AbortSignal) => Promise<T>;

/** The transport of every call. */
export class Caller implements Transport {
  constructor(
    private readonly settings: Settings,
    private readonly session: () => SessionKeeper,
    /** Marks the session's own calls. */
    private readonly internal: boolean,
  ) {}

  async unary<I extends DescMessage, O extends DescMessage>(
    method: DescMethodUnary<I, O>,
    signal: AbortSignal | undefined,
    timeoutMs: number | undefined,
    header: HeadersInit | undefined,
    input: MessageInitShape<I>,
  ): Promise<UnaryResponse<I, O>> {
    const { transport, clock } = this.settings;
    const chosenId = "requestId" in input && Boolean(input.requestId);
    // It is a copy, so that the caller may change or reuse its own while this is being retried.
    const request = takes(method, "requestId") && !chosenId ? { ...input, requestId: randomId() } : { ...input };
    const start = performance.now();
    const deadline = new Deadline(signal, timeoutMs && timeoutMs > 0 ? timeoutMs : undefined);
    try {
      const reply = await this.signed(method, deadline, (token, signal) =>
        transport.unary(method, signal, undefined, this.headers(header, token), request),
      );
      // An id that the caller chose may bring back the reply, and the time, of hours ago.
      if (!chosenId) clock.learn(reply.message, start);
      return reply;
    } catch (error) {
      throw explain(error);
    } finally {
      deadline.close();
    }
  }

  async stream<I extends DescMessage, O extends DescMessage>(
    method: DescMethodStreaming<I, O>,
    signal: AbortSignal | undefined,
    timeoutMs: number | undefined,
    header: HeadersInit | undefined,
    input: AsyncIterable<MessageInitShape<I>>,
  ): Promise<StreamResponse<I, O>> {
    try {
      const headers = this.headers(header, await this.session().ensure());
      const reply = await this.settings.transport.stream(method, signal, timeoutMs, headers, input);
      return { ...reply, message: explained(reply.message) };
    } catch (error) {
      throw explain(error);
    }
  }

  /** Makes a call with a token, and once more if that is refused and another can be had. */
  private async signed<T>(method: DescMethod, deadline: Deadline, send: Send<T>): Promise<T> {
    const session = this.session();
    if (this.internal || getOption(method, access).anyone) return this.retried(method, deadline, session.token, send);
    if (method === AccountService.method.deleteAccount) {
      return deadline.race(session.last((token) => this.retried(method, deadline, token, send)));
    }
    for (let again = false; ; again = true) {
      const token = await deadline.race(session.ensure());
      try {
        return await this.retried(method, deadline, token, send);
      } catch (error) {
        if (reasonOf(error) !== Reason.NOT_SIGNED_IN || again || !session.reject(token)) throw error;
      }
    }
  }

  /** Makes a call until it is answered, cannot safely be repeated, or has had its time. */
  private async retried<T>(method: DescMethod, { signal }: Deadline, token: string, send: Send<T>): Promise<T> {
    const repeatable =
      method.idempotency !== MethodOptions_IdempotencyLevel.IDEMPOTENCY_UNKNOWN || takes(method, "requestId");
    const timeoutMs = this.settings.timeoutMs + (takes(method, "wait") ? longestWaitMs : 0);
    // This is by the wall clock, which goes on while a device sleeps, as the server's window does.
    const last = Date.now() + this.settings.retryForMs;
    for (let failures = 0; ; failures++) {
      signal.throwIfAborted();
      const attempt = new Deadline(signal, timeoutMs);
      try {
        return await send(token, attempt.signal);
      } catch (error) {
        const failure = explain(error);
        const safe = repeatable || failure.reason === Reason.RATE_LIMITED || failure.reason === Reason.OVERLOADED;
        const pause = backoffMs(failures, failure);
        if (!safe || !isPassing(failure) || Date.now() + pause >= last) throw failure;
        await sleep(pause, signal);
        if (Date.now() > last) throw failure;
      } finally {
        attempt.close();
      }
    }
  }

  private headers(given: HeadersInit | undefined, token: string): Headers {
    const headers = new Headers(given);
    const { language, clientVersion } = this.settings;
    if (token) headers.set("Authorization", `Bearer ${token}`);
    if (language && !headers.has("Accept-Language")) headers.set("Accept-Language", language);
    if (clientVersion) headers.set("Waystone-Client-Version", clientVersion);
    return headers;
  }
}

function takes(method: DescMethod, field: string): boolean {
  return field in method.input.field;
}

/** `crypto.randomUUID` would do, but a page that is served over plain HTTP lacks it. */
function randomId(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

async function* explained<T>(messages: AsyncIterable<T>): AsyncIterable<T> {
  try {
    yield* messages;
  } catch (error) {
    throw explain(error);
  }
}

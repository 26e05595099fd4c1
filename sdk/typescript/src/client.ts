import type { MessageInitShape } from "@bufbuild/protobuf";
import type { Timestamp } from "@bufbuild/protobuf/wkt";
import { timestampMs } from "@bufbuild/protobuf/wkt";
import { createClient } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { Caller } from "./call.js";
import { Clock } from "./clock.js";
import type { Credentials } from "./credentials.js";
import { follow, type Update } from "./follow.js";
import { AccountService, type EventCursorSchema } from "./gen/api.js";
import { Services } from "./gen/services.js";
import { SessionKeeper } from "./session.js";

/** Far inside the 24 hours for which a server remembers a request id. */
const longestRetryMs = 3_600_000;

/** A client's settings. With none, it can make only the calls that are open to anyone. */
export interface Options {
  /** Sign the client in when a call needs it, and again if its token is refused. */
  credentials?: Credentials;
  /** An API key, or a token that `onToken` gave in an earlier run. It is tried before `credentials`. */
  token?: string | null;
  /** Hears of each new token, and of "" when there is none any more. */
  onToken?: (token: string) => void;
  /** Sent as Accept-Language, such as "de" or "pt-BR, pt". A browser sends its own otherwise. */
  language?: string;
  /** The game's own, such as "1.4.2". A pack that requires a later one refuses its calls. */
  clientVersion?: string;
  /** Makes the requests, in place of the global `fetch`. */
  fetch?: typeof fetch;
  /** Limits one attempt at a call: 15 seconds if unset. A long poll gets a minute more. */
  timeoutMs?: number;
  /** How long after its start a call may be tried again: 30 seconds if unset, and at most an hour. At 0, nothing is. */
  retryForMs?: number;
  /** The silence after which `follow` reconnects: 45 seconds if unset. The server sends a heartbeat every 20. */
  streamTimeoutMs?: number;
}

/**
 * A client of every service, which speaks for one player or one API key. It signs in and stays signed
 * in, gives each change a request id, and repeats a call when that is safe. Its calls fail with a
 * `WaystoneError`. A call's own `signal` and `timeoutMs` cover all of its attempts.
 */
export class Waystone extends Services {
  readonly #clock: Clock;
  readonly #session: SessionKeeper;
  readonly #streamTimeoutMs: number;

  /** Takes the server's URL, such as "https://games.example.com", and makes no call. */
  constructor(url: string, options: Options = {}) {
    const baseUrl = url.trim();
    if (!/^https?:\/\/[^/]/i.test(baseUrl)) {
      throw new TypeError(`waystone: "${url}" is not a URL such as https://games.example.com`);
    }
    const clock = new Clock();
    const settings = {
      transport: createConnectTransport({ baseUrl, fetch: abortable(options.fetch), useBinaryFormat: true }),
      clock,
      language: options.language,
      clientVersion: options.clientVersion,
      timeoutMs: options.timeoutMs ?? 15_000,
      retryForMs: Math.min(options.retryForMs ?? 30_000, longestRetryMs),
    };
    // The session's own calls are what others wait for, so they must not wait for a token.
    const account = createClient(AccountService, new Caller(settings, () => session, true));
    const session: SessionKeeper = new SessionKeeper(account, clock, settings.timeoutMs, options);
    super(new Caller(settings, () => session, false));
    this.#clock = clock;
    this.#session = session;
    this.#streamTimeoutMs = options.streamTimeoutMs ?? 45_000;
  }

  /**
   * Signs in now, in place of whoever was signed in, and keeps the credentials for when the token is
   * refused. If it fails, nothing changes.
   */
  signIn(credentials: Credentials): Promise<void> {
    return this.#session.signIn(credentials);
  }

  /** Forgets the token and the credentials, and revokes the token. If it fails, the server may still honour that. */
  signOut(): Promise<void> {
    return this.#session.signOut();
  }

  /**
   * Estimates the server's time from its replies, erring early by about one trip over the network.
   * Before any reply it is the device's.
   */
  now(): Date {
    return new Date(this.#clock.now());
  }

  /** The milliseconds until a time that the server gave, by its clock. It is 0 for one that is past or unset. */
  msUntil(time: Timestamp | undefined): number {
    return time ? Math.max(0, timestampMs(time) - this.#clock.now()) : 0;
  }

  /**
   * Yields a character's events after a cursor, in order and once each. The cursor may be just
   * `{ version }` of a character, or unset to start when the stream first connects.
   *
   * It reconnects for as long as it takes, and signs in again if it can. It ends when the signal is
   * aborted, and throws when trying again cannot help, as after the character was deleted.
   */
  follow(
    characterId: string,
    after?: MessageInitShape<typeof EventCursorSchema>,
    options: { signal?: AbortSignal } = {},
  ): AsyncGenerator<Update, void> {
    return follow(this, this.#session, characterId, after, this.#streamTimeoutMs, options.signal);
  }
}

/**
 * Connect asks for `redirect: "error"`, with which Node's `fetch` may lose its signal to the garbage collector, so
 * that a reply which stalls is waited for for ever. "manual" follows no redirect either.
 */
function abortable(given: typeof fetch | undefined): typeof fetch {
  return (input, init) => (given ?? fetch)(input, { ...init, redirect: "manual" });
}

import { timestampMs } from "@bufbuild/protobuf/wkt";
import type { Client } from "@connectrpc/connect";
import type { Options } from "./client.js";
import type { Clock } from "./clock.js";
import type { Credentials } from "./credentials.js";
import { reasonOf } from "./error.js";
import { type AccountService, Reason, type Session } from "./gen/api.js";

/** How long a token is left alone after a renewal that came to nothing. */
const renewalPauseMs = 60_000;

/** Keeps a token good. However many calls need one, only one of them signs in or renews. */
export class SessionKeeper {
  token: string;
  #credentials: Credentials | undefined;
  /** By the server's clock. It is 0 for a token of unknown age, which is renewed at once. */
  #renewAt = 0;
  #queue: Promise<unknown> = Promise.resolve();
  #ensuring: Promise<string> | undefined;

  constructor(
    private readonly account: Client<typeof AccountService>,
    private readonly clock: Clock,
    private readonly timeoutMs: number,
    private readonly options: Options,
  ) {
    this.token = options.token?.trim() ?? "";
    this.#credentials = options.credentials;
  }

  signIn(credentials: Credentials): Promise<void> {
    this.#ensuring = undefined;
    return this.#inTurn(() => this.#signIn(credentials));
  }

  signOut(): Promise<void> {
    this.#ensuring = undefined;
    return this.#inTurn(async () => {
      try {
        await this.account.signOut({});
      } catch (error) {
        if (reasonOf(error) !== Reason.NOT_SIGNED_IN) throw error;
      } finally {
        this.#forget();
      }
    });
  }

  /**
   * Makes the call that deletes the account. Others wait until the credentials are forgotten, since to
   * sign in with them would make the account anew.
   */
  last<T>(call: (token: string) => Promise<T>): Promise<T> {
    this.#ensuring = undefined;
    return this.#inTurn(async () => {
      try {
        const reply = await call(await this.#ensure());
        this.#forget();
        return reply;
      } catch (error) {
        if (reasonOf(error) === Reason.NOT_SIGNED_IN) this.#forget();
        throw error;
      }
    });
  }

  /** Gives the token for a call, or "" if there is no way to get one. Calls that overlap share the outcome. */
  ensure(): Promise<string> {
    this.#ensuring ??= this.#inTurn(() => this.#ensure()).finally(() => {
      this.#ensuring = undefined;
    });
    return this.#ensuring;
  }

  /** Drops a token that the server refused, and says whether another can be had. */
  reject(token: string): boolean {
    if (this.token === token) this.#keep("");
    return this.token !== "" || this.#credentials !== undefined;
  }

  #inTurn<T>(task: () => Promise<T>): Promise<T> {
    const outcome = this.#queue.then(task);
    this.#queue = outcome.catch(() => {});
    return outcome;
  }

  async #ensure(): Promise<string> {
    if (this.token && this.clock.now() >= this.#renewAt) await this.#renew();
    if (this.token || !this.#credentials) return this.token;
    try {
      await this.#signIn(this.#credentials);
    } catch (error) {
      // To try them at every call would use up the account's attempts.
      if (reasonOf(error) === Reason.WRONG_CREDENTIALS) this.#credentials = undefined;
      throw error;
    }
    return this.token;
  }

  async #signIn(credentials: Credentials): Promise<void> {
    const { token, session } = await credentials(this.account);
    this.#credentials = credentials;
    this.#keep(token, session);
  }

  /** It cannot fail a call, since the token that it leaves may still be good. */
  async #renew(): Promise<void> {
    try {
      const { token, session } = await this.account.renewSession({}, { timeoutMs: this.timeoutMs });
      this.#keep(token, session);
    } catch (error) {
      const reason = reasonOf(error);
      if (reason === Reason.NOT_SIGNED_IN) this.#keep("");
      else this.#renewAt = reason === Reason.NOT_ALLOWED ? Infinity : this.clock.now() + renewalPauseMs;
    }
  }

  #forget(): void {
    this.#credentials = undefined;
    this.#keep("");
  }

  /** Takes a token, to be renewed when half of its time is gone. */
  #keep(token: string, session?: Session): void {
    this.#renewAt = 0;
    if (session?.serverTime && session.expireTime) {
      const now = timestampMs(session.serverTime);
      this.#renewAt = now + Math.max((timestampMs(session.expireTime) - now) / 2, renewalPauseMs);
    }
    if (token === this.token) return;
    this.token = token;
    this.options.onToken?.(token);
  }
}

import type { Client } from "@connectrpc/connect";
import type { AccountService, Session } from "./gen/api.js";

/**
 * Gets a new token. Write your own to ask your studio's server for one. It may use the account
 * service that it is given, but not the client, which is waiting for it.
 */
export type Credentials = (account: Client<typeof AccountService>) => Promise<{ token: string; session?: Session }>;

/**
 * Signs in by a device id, and makes the account on first use. Whoever knows the id holds the account,
 * so make it with `crypto.randomUUID()` and keep it on the device.
 */
export function device(deviceId: string): Credentials {
  return (account) => account.signIn({ deviceId });
}

/** Signs in to the account that has an email and a password. */
export function email(email: string, password: string): Credentials {
  return (account) => account.signInEmail({ email, password });
}

/**
 * Signs in with an ID token of an OpenID Connect issuer that the server trusts. Those expire soon, so
 * it asks for one at each sign-in.
 */
export function idToken(get: () => string | Promise<string>): Credentials {
  return async (account) => account.signInIdToken({ idToken: await get() });
}

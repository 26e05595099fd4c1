export { Code } from "@connectrpc/connect";
export { type Options, Waystone } from "./client.js";
export { type Credentials, device, email, idToken } from "./credentials.js";
export { reasonOf, WaystoneError } from "./error.js";
export type { Update } from "./follow.js";
export * from "./gen/api.js";

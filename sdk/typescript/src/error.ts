import { durationMs } from "@bufbuild/protobuf/wkt";
import { Code, ConnectError } from "@connectrpc/connect";
import { Reason, ReasonSchema } from "./gen/api.js";
import { BadRequestSchema, ErrorInfoSchema, RetryInfoSchema } from "./gen/google/rpc/error_details_pb.js";

/** A failed call. Its cause is the `ConnectError`. */
export class WaystoneError extends Error {
  override readonly name = "WaystoneError";
  /**
   * Why the server refused. It is `UNSPECIFIED` if no answer came, and the call may then have acted.
   * It is also that for a reason that is newer than this package.
   */
  readonly reason: Reason;
  readonly code: Code;
  /** The values in the message, by name, for a game that words it its own way. */
  readonly metadata: Readonly<Record<string, string>>;
  /** What is wrong with each field of an invalid request, by its path. */
  readonly violations: Readonly<Record<string, string>>;
  /** How long the server asks the caller to wait, or 0. */
  readonly retryAfterMs: number;

  constructor(error: unknown) {
    const cause = ConnectError.from(error);
    super(cause.rawMessage || cause.message, { cause });
    const [info] = cause.findDetails(ErrorInfoSchema);
    const delay = cause.findDetails(RetryInfoSchema)[0]?.retryDelay;
    const violations = cause.findDetails(BadRequestSchema).flatMap((detail) => detail.fieldViolations);
    this.reason = ReasonSchema.values.find((v) => v.localName === info?.reason)?.number ?? Reason.UNSPECIFIED;
    this.code = cause.code;
    this.metadata = info?.metadata ?? {};
    this.violations = Object.fromEntries(violations.map((v) => [v.field, v.description]));
    this.retryAfterMs = delay ? durationMs(delay) : 0;
  }
}

/** Why the server refused a call. For any other error it is `UNSPECIFIED`. */
export function reasonOf(error: unknown): Reason {
  return error instanceof WaystoneError ? error.reason : Reason.UNSPECIFIED;
}

export function explain(error: unknown): WaystoneError {
  return error instanceof WaystoneError ? error : new WaystoneError(error);
}

/** Whether the server itself gave the error, and not the network or a proxy. */
export function isRefusal(error: WaystoneError): boolean {
  return ConnectError.from(error.cause).findDetails(ErrorInfoSchema).length > 0;
}

const passingReasons = [
  Reason.UNAVAILABLE,
  Reason.SERVER_STOPPING,
  Reason.DEADLINE_EXCEEDED,
  Reason.RATE_LIMITED,
  Reason.OVERLOADED,
  Reason.ISSUER_UNAVAILABLE,
];
const networkCodes = [Code.Unavailable, Code.DeadlineExceeded, Code.Unknown, Code.Internal, Code.Canceled];

/** Whether the same call may well succeed later. */
export function isPassing(error: WaystoneError): boolean {
  return isRefusal(error) ? passingReasons.includes(error.reason) : networkCodes.includes(error.code);
}

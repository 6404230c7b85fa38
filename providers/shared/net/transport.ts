// What the gRPC client takes and throws. It is apart from the client, so that a provider may import it at start.

/** Indexed by the number on the wire. */
export const grpcCodes = [
  "OK",
  "CANCELLED",
  "UNKNOWN",
  "INVALID_ARGUMENT",
  "DEADLINE_EXCEEDED",
  "NOT_FOUND",
  "ALREADY_EXISTS",
  "PERMISSION_DENIED",
  "RESOURCE_EXHAUSTED",
  "FAILED_PRECONDITION",
  "ABORTED",
  "OUT_OF_RANGE",
  "UNIMPLEMENTED",
  "INTERNAL",
  "UNAVAILABLE",
  "DATA_LOSS",
  "UNAUTHENTICATED",
] as const;

export type GrpcCode = (typeof grpcCodes)[number];

/** What ts-proto generates for a message. */
export interface Codec<Message> {
  encode(message: Message): { finish(): Uint8Array };
  decode(bytes: Uint8Array): Message;
}

export interface GrpcMethod<Request, Response> {
  /** `/package.Service/Method` */
  readonly path: string;
  readonly request: Codec<Request>;
  readonly response: Codec<Response>;
}

/** Whose word a failure is: the server's, that of an HTTP gateway in front of it, or nobody's. */
export type FailureSource = "server" | "gateway" | "connection";

/** A gRPC call ended with a status other than OK, from the server or from the way to it. */
export class GrpcError extends Error {
  constructor(
    /** Such as `Bootstrap on 10.0.0.5:50000`. */
    call: string,
    readonly code: GrpcCode,
    readonly details: string,
    /** Whether the request may have reached the server, and so taken effect. */
    readonly sent: boolean,
    readonly source: FailureSource = "server",
  ) {
    super(`${call} failed with ${code}: ${details}`);
  }
}

import type { X509Certificate } from "node:crypto";
import type { OutgoingHttpHeaders } from "node:http2";
import { deadline, messageOf, untilAborted } from "terrasmith";
import { joinHostPort } from "../net/ipv6.js";
import { GrpcError, type GrpcMethod } from "../net/transport.js";
import { exchange } from "./call.js";
import { Connection, type Server } from "./connection.js";
import { CallFailure } from "./status.js";

export interface GrpcOptions extends Server {
  /** Milliseconds for a whole call, from connecting to the reply's last byte. */
  readonly timeout?: number | undefined;
  readonly maxReplyBytes?: number | undefined;
}

export interface CallOptions {
  readonly signal?: AbortSignal | undefined;
  readonly metadata?: Readonly<Record<string, string | readonly string[]>> | undefined;
  /** Milliseconds for the whole call, a stream's last message included. */
  readonly timeout?: number | undefined;
  /** Given the server's certificate when the call ends, well or not, if there was a handshake. */
  readonly onServer?: ((certificate: X509Certificate) => void) | undefined;
}

const defaultTimeout = 60_000;
const defaultMaxReplyBytes = 32 * 2 ** 20;

/** Makes each call once. It throws a `GrpcError`, or the signal's reason when aborted. */
export class GrpcClient {
  #current: Connection | undefined;

  constructor(private readonly options: GrpcOptions) {}

  async unary<Request, Response>(
    method: GrpcMethod<Request, Response>,
    request: NoInfer<Request>,
    options: CallOptions = {},
  ): Promise<Response> {
    // On the wire, a unary call is a stream of one message.
    const replies: Response[] = [];
    for await (const reply of this.stream(method, request, options)) {
      if (replies.push(reply) > 1) break;
    }
    const [reply, extra] = replies;
    if (reply !== undefined && extra === undefined) return reply;
    throw new GrpcError(this.#describe(method.path), "INTERNAL", "the reply was not one whole message", true);
  }

  async *stream<Request, Response>(
    method: GrpcMethod<Request, Response>,
    request: NoInfer<Request>,
    { signal, onServer, metadata = {}, timeout = this.options.timeout ?? defaultTimeout }: CallOptions = {},
  ): AsyncGenerator<Response, void> {
    signal?.throwIfAborted();
    const headers = {
      ...toHeaders(metadata),
      ":method": "POST",
      ":path": method.path,
      ":authority": joinHostPort(this.options),
      "content-type": "application/grpc",
      te: "trailers",
      // The header has room for eight digits.
      "grpc-timeout": `${Math.min(Math.ceil(timeout / 1000), 99_999_999)}S`,
    };
    const bytes = method.request.encode(request).finish();
    const { maxReplyBytes = defaultMaxReplyBytes } = this.options;
    if (!this.#current?.isUsable) this.#current = new Connection(this.options);
    const connection = this.#current;
    const leave = connection.use();
    const limit = deadline(timeout, { signal });
    let sent = false;
    try {
      const session = await untilAborted(connection.ready, limit.signal);
      if (session.closed || session.destroyed) throw new Error("the server closed the connection");
      sent = true;
      const call = { headers, request: bytes, maxReplyBytes, signal: limit.signal };
      for await (const message of exchange(session, call)) yield method.response.decode(message);
    } catch (thrown) {
      signal?.throwIfAborted();
      const failure = limit.signal.aborted
        ? new CallFailure("DEADLINE_EXCEEDED", `no reply within ${timeout / 1000}s`, "connection", sent)
        : explain(thrown, sent);
      // A silent connection stays silent, and a load balancer may have a better one, so the next call dials again.
      if (failure.code === "UNAVAILABLE" || failure.code === "DEADLINE_EXCEEDED") connection.retire();
      throw new GrpcError(
        this.#describe(method.path),
        failure.code,
        failure.message,
        failure.sent,
        failure.source,
      );
    } finally {
      limit.release();
      leave();
      if (connection.certificate) onServer?.(connection.certificate);
    }
  }

  /** Calls under way finish first. */
  close(): void {
    this.#current?.retire();
  }

  #describe(path: string): string {
    return `${path.slice(path.lastIndexOf("/") + 1)} on ${joinHostPort(this.options)}`;
  }
}

function explain(thrown: unknown, sent: boolean): CallFailure {
  if (thrown instanceof CallFailure) return thrown;
  if (sent) return new CallFailure("INTERNAL", `the reply cannot be read (${messageOf(thrown)})`, "server");
  // A host with several addresses fails with one error for each, and OpenSSL's message is a line of codes.
  const causes = (thrown instanceof AggregateError ? thrown.errors : [thrown]).map((cause) =>
    cause instanceof Error && "library" in cause && "reason" in cause ? cause.reason : messageOf(cause),
  );
  return new CallFailure("UNAVAILABLE", `could not connect (${causes.join(", ")})`, "connection", false);
}

function toHeaders(metadata: NonNullable<CallOptions["metadata"]>): OutgoingHttpHeaders {
  const entries = Object.entries(metadata).map(([name, given]): [string, string[]] => {
    const values = [given].flat();
    // Node would drop such a header, and send the call without it.
    if (values.some((value) => !/^[ -~]*$/.test(value))) {
      throw new Error(`The value for "${name}" must be printable ASCII on one line.`);
    }
    return [name, values];
  });
  return Object.fromEntries(entries);
}

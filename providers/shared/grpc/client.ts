import type { X509Certificate } from "node:crypto";
import { Metadata, status } from "@grpc/grpc-js";
import { onTimeout } from "../net/signals.js";
import { defaultTimeout, GrpcError, type GrpcMethod, grpcCodes, replyTooLarge } from "../net/transport.js";
import { addressOf, type Channel, type GrpcOptions, openChannel } from "./channel.js";

export type { GrpcOptions } from "./channel.js";

export interface CallOptions {
  readonly signal?: AbortSignal | undefined;
  readonly metadata?: Readonly<Record<string, string | readonly string[]>> | undefined;
  /** Milliseconds for the whole call, a stream's last message included. */
  readonly timeout?: number | undefined;
  /** Given the server's certificate when the call ends, well or not, if there was a handshake. */
  readonly onServer?: ((certificate: X509Certificate) => void) | undefined;
}

interface Connection extends Channel {
  calls: number;
}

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
    const headers = toMetadata(metadata);
    this.#current ??= { ...openChannel(this.options), calls: 0 };
    const connection = this.#current;
    const call = connection.channel.makeServerStreamRequest(
      method.path,
      (message: Request) => Buffer.from(method.request.encode(message).finish()),
      (bytes) => method.response.decode(bytes),
      request,
      headers,
      { deadline: Date.now() + timeout },
    );
    connection.calls++;
    const cancel = (): void => call.cancel();
    signal?.addEventListener("abort", cancel);
    // The library's deadline tells the server; this one follows the SDK's clock.
    const cancelTimeout = onTimeout(timeout, () =>
      call.call?.cancelWithStatus(status.DEADLINE_EXCEEDED, "Deadline exceeded after its limit"),
    );
    // Cancelling a call that nobody reads any more still emits an error.
    call.on("error", () => {});

    try {
      yield* call;
    } catch (thrown) {
      signal?.throwIfAborted();
      const error = this.#explain(method.path, thrown, timeout);
      // A failed channel backs off, and a silent one stays silent, so the next call dials again.
      const broken = error.code === "UNAVAILABLE" || error.code === "DEADLINE_EXCEEDED";
      if (broken && this.#current === connection) this.#current = undefined;
      throw error;
    } finally {
      signal?.removeEventListener("abort", cancel);
      cancelTimeout();
      cancel();
      if (--connection.calls === 0 && this.#current !== connection) connection.channel.close();
      if (connection.credentials.server) onServer?.(connection.credentials.server);
    }
  }

  /** Calls under way finish first. */
  close(): void {
    if (this.#current?.calls === 0) this.#current.channel.close();
    this.#current = undefined;
  }

  #describe(path: string): string {
    return `${path.slice(path.lastIndexOf("/") + 1)} on ${addressOf(this.options)}`;
  }

  #explain(path: string, thrown: unknown, timeout: number): GrpcError {
    const isStatus = thrown instanceof Error && "code" in thrown && "details" in thrown;
    const code = (isStatus && grpcCodes[Number(thrown.code)]) || "UNKNOWN";
    const details = String(isStatus ? thrown.details : thrown);
    // grpc-js tells its own failures from the server's only by their wording.
    const unsent =
      code === "UNAVAILABLE" && /^(No connection established|Name resolution failed)/.test(details);
    const cause = details
      .replace(/^Deadline exceeded after.*/s, `no reply within ${timeout / 1000}s`)
      .replace(/^Received message larger than max \(\d+ vs (\d+)\)/, (_, limit) =>
        replyTooLarge(Number(limit)),
      )
      .replace(/\.? Resolution note: $/, "");
    return new GrpcError(this.#describe(path), code, cause, !unsent);
  }
}

function toMetadata(entries: NonNullable<CallOptions["metadata"]>): Metadata {
  const metadata = new Metadata();
  for (const [name, values] of Object.entries(entries)) {
    for (const value of [values].flat()) {
      // The library's own refusal would quote the value.
      if (!/^[ -~]*$/.test(value)) {
        throw new Error(`The value for "${name}" must be printable ASCII on one line.`);
      }
      metadata.add(name, value);
    }
  }
  return metadata;
}

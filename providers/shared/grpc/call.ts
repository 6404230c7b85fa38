// One gRPC call as an HTTP/2 stream: framed messages both ways, and the status in the trailers.
import { on } from "node:events";
import {
  type ClientHttp2Session,
  constants,
  type IncomingHttpHeaders,
  type OutgoingHttpHeaders,
} from "node:http2";
import { messageOf } from "terrasmith";
import { CallFailure, failureOfReset, failureOfStatus } from "./status.js";

const prefixBytes = 5;

export interface Call {
  readonly headers: OutgoingHttpHeaders;
  readonly request: Uint8Array;
  readonly maxReplyBytes: number;
  readonly signal: AbortSignal;
}

/** Yields the reply's messages, and then throws a `CallFailure` unless the status is OK. */
export async function* exchange(session: ClientHttp2Session, call: Call): AsyncGenerator<Buffer, void> {
  const stream = session.request(call.headers);
  let head: IncomingHttpHeaders = {};
  let trailers: IncomingHttpHeaders = {};
  let error: unknown;
  let resetCode: number | undefined;
  stream.on("response", (headers) => (head = headers));
  stream.on("trailers", (headers) => (trailers = headers));
  stream.on("error", (thrown) => (error = thrown));
  stream.end(frame(call.request));

  const reader = new MessageReader(call.maxReplyBytes);
  const isGrpc = (): boolean => head["content-type"]?.startsWith("application/grpc") ?? false;
  try {
    const options = { signal: call.signal, close: ["end", "close"], highWaterMark: 16 };
    for await (const [chunk] of on(stream, "data", options)) {
      call.signal.throwIfAborted();
      if (!isGrpc()) break;
      yield* reader.push(chunk);
    }
  } catch (thrown) {
    if (thrown !== error) throw thrown;
  } finally {
    resetCode = stream.rstCode;
    if (!stream.closed) stream.close(constants.NGHTTP2_CANCEL);
  }

  // A failure before any message may come in the headers alone.
  const ending = { ...head, ...trailers };
  const isWhole = ending["grpc-status"] !== undefined && stream.readableLength === 0;
  if (isWhole || (head[":status"] !== undefined && !isGrpc())) {
    const failure = failureOfStatus(ending);
    if (failure) throw failure;
    if (reader.isMidway) throw new CallFailure("INTERNAL", "the reply ended inside a message", "server");
  } else if (session.destroyed) {
    const cause = error ? ` (${messageOf(error)})` : "";
    throw new CallFailure("UNAVAILABLE", `the connection ended before a whole reply${cause}`, "connection");
  } else throw failureOfReset(resetCode);
}

function frame(message: Uint8Array): Buffer {
  const prefix = Buffer.alloc(prefixBytes);
  prefix.writeUInt32BE(message.length, 1);
  return Buffer.concat([prefix, message]);
}

/** Cuts messages out of the chunks in which they arrive. */
class MessageReader {
  #chunks: Buffer[] = [];
  #received = 0;
  /** The length of the message whose prefix has been read. */
  #length: number | undefined;

  constructor(private readonly limit: number) {}

  get isMidway(): boolean {
    return this.#received > 0 || this.#length !== undefined;
  }

  *push(chunk: Buffer): Generator<Buffer, void> {
    this.#chunks.push(chunk);
    this.#received += chunk.length;
    while (this.#received >= (this.#length ?? prefixBytes)) {
      const isPrefix = this.#length === undefined;
      const bytes = this.#take(this.#length ?? prefixBytes);
      this.#length = isPrefix ? this.#lengthIn(bytes) : undefined;
      if (!isPrefix) yield bytes;
    }
  }

  #take(count: number): Buffer {
    const [first, second] = this.#chunks;
    const all = first && !second ? first : Buffer.concat(this.#chunks);
    this.#chunks = all.length > count ? [all.subarray(count)] : [];
    this.#received -= count;
    return all.subarray(0, count);
  }

  #lengthIn(prefix: Buffer): number {
    if (prefix[0] !== 0) throw new CallFailure("INTERNAL", "the reply is compressed, unasked", "server");
    const length = prefix.readUInt32BE(1);
    if (length <= this.limit) return length;
    const limit = this.limit % 2 ** 20 ? `${this.limit} bytes` : `${this.limit / 2 ** 20} MiB`;
    throw new CallFailure("RESOURCE_EXHAUSTED", `the reply is larger than the limit of ${limit}`, "server");
  }
}

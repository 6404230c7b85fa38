// gRPC's framing: a byte that says whether the message is compressed, its length in four, then the message.

/** As Go providers allow. */
export const maxMessageBytes: number = 256 * 1024 * 1024;
const headerBytes = 5;

export const grpcStatus = { ok: 0, resourceExhausted: 8, unimplemented: 12, internal: 13 } as const;

export class GrpcFailure extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export function frame(message: Uint8Array): Buffer {
  const framed = Buffer.allocUnsafe(headerBytes + message.length);
  framed[0] = 0;
  framed.writeUInt32BE(message.length, 1);
  framed.set(message, headerBytes);
  return framed;
}

/** Gathers the one message of a request from the chunks in which it arrives. */
export class RequestReader {
  private chunks: Buffer[] = [];
  private received = 0;
  private expected: number | undefined;

  /** Gives the message once it is whole. */
  push(chunk: Buffer): Buffer | undefined {
    this.chunks.push(chunk);
    this.received += chunk.length;
    if (this.received < headerBytes) return undefined;
    this.expected ??= headerBytes + lengthIn(this.joined());
    if (this.received > this.expected) {
      throw new GrpcFailure(grpcStatus.internal, "A request holds more than one message.");
    }
    return this.received === this.expected ? this.joined().subarray(headerBytes) : undefined;
  }

  private joined(): Buffer {
    if (this.chunks.length > 1) this.chunks = [Buffer.concat(this.chunks)];
    return this.chunks[0] as Buffer;
  }
}

function lengthIn(header: Buffer): number {
  if (header[0] !== 0) {
    throw new GrpcFailure(grpcStatus.unimplemented, "Compressed messages are not supported.");
  }
  const length = header.readUInt32BE(1);
  if (length > maxMessageBytes) {
    throw new GrpcFailure(
      grpcStatus.resourceExhausted,
      `A message of ${length} bytes is over the limit of 256 MiB.`,
    );
  }
  return length;
}

import type { ServerHttp2Stream } from "node:http2";
import { frame, GrpcFailure, grpcStatus, RequestReader } from "./framing.js";

/** Sends one message of a streamed reply. Resolves to false if the client has gone. */
export type Send = (message: Uint8Array) => Promise<boolean>;

/** Answers a request. What it returns, if anything, is the reply's last message. */
export type Method = (request: Uint8Array, send: Send) => Promise<Uint8Array | undefined>;

const headers = { ":status": 200, "content-type": "application/grpc" };
const succeeded = { "grpc-status": grpcStatus.ok };

export function serveCall(stream: ServerHttp2Stream, method: Method | undefined): void {
  // A cancelled call is the client's business, and must not end the process.
  stream.on("error", () => {});
  let trailers: Record<string, string | number> = succeeded;
  const gone = (): boolean => stream.destroyed || stream.closed || stream.writableEnded;
  const begin = (): void => {
    if (stream.headersSent) return;
    stream.respond(headers, { waitForTrailers: true });
    stream.once("wantTrailers", () => stream.sendTrailers(trailers));
  };
  const send: Send = async (message) => {
    if (gone()) return false;
    begin();
    return new Promise((resolve) => stream.write(frame(message), (error) => resolve(!error)));
  };
  const finish = (message: Uint8Array | undefined): void => {
    if (gone()) return;
    begin();
    stream.end(message && frame(message));
  };
  const fail = (error: unknown): void => {
    trailers = {
      "grpc-status": error instanceof GrpcFailure ? error.status : grpcStatus.internal,
      "grpc-message": encodeURIComponent(error instanceof Error ? error.message : "The call failed."),
    };
    stream.removeAllListeners("data").resume();
    if (!gone() && !stream.headersSent) stream.respond({ ...headers, ...trailers }, { endStream: true });
    else finish(undefined);
  };

  if (!method) {
    fail(new GrpcFailure(grpcStatus.unimplemented, "This provider does not have that method."));
    return;
  }
  const reader = new RequestReader();
  let request: Buffer | undefined;
  stream.on("data", (chunk: Buffer) => {
    try {
      request = reader.push(chunk);
      if (request) method(request, send).then(finish, fail);
    } catch (error) {
      fail(error);
    }
  });
  stream.on(
    "end",
    () => request ?? fail(new GrpcFailure(grpcStatus.internal, "The request ended before its message did.")),
  );
}

import type { X509Certificate } from "node:crypto";
import type { GrpcCode, GrpcMethod } from "../net/transport.js";

export interface GrpcCall {
  readonly path: string;
  readonly metadata: Readonly<Record<string, string[] | undefined>>;
  readonly peer?: X509Certificate | undefined;
  /** Aborted when the client goes away. */
  readonly signal: AbortSignal;
}

export interface GrpcRoute {
  readonly path: string;
  serve(request: Uint8Array, call: GrpcCall): AsyncIterable<Uint8Array>;
}

/** A handler throws this to end its call with that status. */
export class GrpcStatus extends Error {
  constructor(
    readonly code: GrpcCode,
    message: string,
  ) {
    super(message);
  }
}

export function serverStream<Request, Response>(
  method: GrpcMethod<Request, Response>,
  handle: (
    request: Request,
    call: GrpcCall,
  ) => AsyncIterable<NoInfer<Response>> | Iterable<NoInfer<Response>>,
): GrpcRoute {
  return {
    path: method.path,
    async *serve(request, call) {
      for await (const response of handle(method.request.decode(request), call)) {
        yield method.response.encode(response).finish();
      }
    },
  };
}

export function unary<Request, Response>(
  method: GrpcMethod<Request, Response>,
  handle: (request: Request, call: GrpcCall) => NoInfer<Response> | Promise<NoInfer<Response>>,
): GrpcRoute {
  return serverStream(method, async function* (request, call) {
    yield await handle(request, call);
  });
}

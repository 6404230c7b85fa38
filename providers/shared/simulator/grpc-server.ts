// Written on node:http2, because a gRPC library cannot be made to cut, truncate or answer like a gateway.
import { createSecureServer, type Http2ServerRequest, type Http2ServerResponse } from "node:http2";
import { buffer } from "node:stream/consumers";
import { grpcCodes } from "../net/transport.js";
import { type Fault, Faults, gatewayPage, takesEffect } from "./faults.js";
import { type GrpcCall, type GrpcRoute, GrpcStatus } from "./grpc-routes.js";
import { type Listener, listen, peerOf, type ServerTls, tlsOptions } from "./listen.js";

export { type GrpcCall, type GrpcRoute, GrpcStatus, serverStream, unary } from "./grpc-routes.js";

export interface GrpcServerOptions {
  readonly routes: readonly GrpcRoute[];
  readonly tls: ServerTls;
  readonly faults?: Faults | undefined;
  /** A loopback address. */
  readonly host?: string | undefined;
  readonly port?: number | undefined;
}

export interface GrpcServer extends Listener {
  readonly host: string;
  readonly requests: GrpcCall[];
  readonly faults: Faults;
}

const prefixLength = 5;

export async function serveGrpc(options: GrpcServerOptions): Promise<GrpcServer> {
  const { routes, faults = new Faults(), host = "127.0.0.1" } = options;
  const requests: GrpcCall[] = [];

  async function serve(request: Http2ServerRequest, response: Http2ServerResponse): Promise<void> {
    const call = describeCall(request);
    const message = (await buffer(request)).subarray(prefixLength);
    requests.push(call);
    const fault = faults.next(call.path);
    const healthy = fault.kind === "none" && !fault.onHit;
    const heldBack: Buffer[] = [];
    let status = new GrpcStatus("OK", "");

    response.setHeader("content-type", "application/grpc");
    try {
      const route = routes.find(({ path }) => path === call.path);
      if (!route) throw new GrpcStatus("UNIMPLEMENTED", `unknown method ${call.path}`);
      for await (const reply of takesEffect(fault) ? route.serve(message, call) : []) {
        if (call.signal.aborted) return;
        if (healthy) response.write(frame(reply));
        else heldBack.push(frame(reply));
      }
    } catch (error) {
      status =
        error instanceof GrpcStatus ? error : new GrpcStatus("INTERNAL", `The simulator failed: ${error}`);
    }
    await fault.onHit?.();
    finish(response, fault, Buffer.concat(heldBack), status);
  }

  const server = createSecureServer(tlsOptions(options.tls), (request, response) => {
    serve(request, response).catch(() => response.destroy());
  });
  return { ...(await listen(server, options.port, host)), host, requests, faults };
}

function describeCall({ url, rawHeaders, socket, stream }: Http2ServerRequest): GrpcCall {
  const metadata: Record<string, string[]> = {};
  for (let index = 0; index < rawHeaders.length; index += 2) {
    const [name = "", value = ""] = rawHeaders.slice(index, index + 2);
    metadata[name] = [...(metadata[name] ?? []), value];
  }
  const closed = new AbortController();
  stream.on("close", () => closed.abort());
  return { path: url, metadata, peer: peerOf(socket), signal: closed.signal };
}

function frame(message: Uint8Array): Buffer {
  const prefix = Buffer.alloc(prefixLength);
  prefix.writeUInt32BE(message.length, 1);
  return Buffer.concat([prefix, message]);
}

function finish(response: Http2ServerResponse, { kind }: Fault, frames: Buffer, status: GrpcStatus): unknown {
  const { session } = response.stream;
  // Not at once: Node 20 can corrupt its heap when a session is destroyed while it serves a call.
  const cut = (): unknown => setImmediate(() => session?.destroy());
  const end = ({ code, message }: GrpcStatus): unknown => {
    response.addTrailers({
      "grpc-status": grpcCodes.indexOf(code),
      "grpc-message": encodeURI(message),
    });
    return response.end(frames);
  };

  switch (kind) {
    case "none":
      return end(status);
    case "cut-before":
    case "cut-after":
      return cut();
    case "truncate":
      return response.write(frames.subarray(0, frames.length >> 1), cut);
    case "silence":
      return undefined;
    case "expired":
      return end(new GrpcStatus("UNAUTHENTICATED", "the credential has expired"));
    case "throttle":
      return response.writeHead(429, { "content-type": "text/plain", "retry-after": "1" }).end();
    case "server-error":
      return response.writeHead(503, { "content-type": "text/plain" }).end();
    case "html":
      return response.writeHead(404, { "content-type": "text/html" }).end(gatewayPage);
  }
}

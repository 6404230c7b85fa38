import type { X509Certificate } from "node:crypto";
import http, { type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import https from "node:https";
import { text as readText } from "node:stream/consumers";
import { type FaultKind, Faults, gatewayPage, takesEffect } from "./faults.js";
import { parseJson } from "./json.js";
import { type Listener, listen, peerOf, type ServerTls, tlsOptions } from "./listen.js";

export interface HttpRequest {
  readonly method: string;
  /** As sent, still percent-encoded. */
  readonly path: string;
  readonly query: URLSearchParams;
  readonly headers: IncomingHttpHeaders;
  readonly text: string;
  readonly json: unknown;
  readonly peer?: X509Certificate | undefined;
}

export interface HttpResponse {
  readonly status?: number;
  readonly headers?: Readonly<Record<string, string>>;
  readonly json?: unknown;
  readonly body?: string | Uint8Array;
}

export interface HttpServerOptions {
  handle(request: HttpRequest): HttpResponse | Promise<HttpResponse>;
  readonly tls?: ServerTls | undefined;
  readonly faults?: Faults | undefined;
  /** The service's own shape for an injected error. */
  readonly errorBody?: ((status: number, message: string) => unknown) | undefined;
  readonly port?: number | undefined;
}

export interface HttpServer extends Listener {
  readonly url: string;
  readonly requests: HttpRequest[];
  readonly faults: Faults;
  readonly server: http.Server;
}

export async function serveHttp(options: HttpServerOptions): Promise<HttpServer> {
  const { tls, faults = new Faults(), errorBody = (code, message) => ({ code, message }) } = options;
  const requests: HttpRequest[] = [];
  const error = (status: number, message: string): HttpResponse => ({
    status,
    json: errorBody(status, message),
  });
  const refusals: Partial<Record<FaultKind, HttpResponse>> = {
    throttle: { ...error(429, "Too many requests"), headers: { "retry-after": "1" } },
    "server-error": error(503, "The service is unavailable"),
    expired: error(401, "The credential has expired"),
    // A 404 is the page most easily mistaken for the service's own answer.
    html: { status: 404, headers: { "content-type": "text/html" }, body: gatewayPage },
  };

  async function serve(incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
    const request = await readRequest(incoming);
    requests.push(request);
    const fault = faults.next(`${request.method} ${request.path}`);
    const response = takesEffect(fault) ? await options.handle(request) : refusals[fault.kind];
    await fault.onHit?.();

    if (response === undefined || fault.kind === "cut-after") outgoing.destroy();
    else if (fault.kind !== "silence") send(outgoing, response, fault.kind === "truncate");
  }

  const server = tls ? https.createServer(tlsOptions(tls)) : http.createServer();
  // The client closes idle connections. Were the server to, a request could cross the close.
  server.keepAliveTimeout = 0;
  server.on("request", (incoming: IncomingMessage, outgoing: ServerResponse) => {
    serve(incoming, outgoing).catch((cause) =>
      send(outgoing, error(500, `The simulator failed: ${cause}`), false),
    );
  });
  const listener = await listen(server, options.port);
  return {
    ...listener,
    url: `${tls ? "https" : "http"}://127.0.0.1:${listener.port}`,
    requests,
    faults,
    server,
  };
}

async function readRequest(incoming: IncomingMessage): Promise<HttpRequest> {
  const { method = "GET", url = "/", headers, socket } = incoming;
  const { pathname: path, searchParams: query } = new URL(`http://localhost${url}`);
  const peer = peerOf(socket);
  const text = await readText(incoming);
  return { method, path, query, headers, text, json: parseJson(text), peer };
}

function send(outgoing: ServerResponse, response: HttpResponse, truncated: boolean): void {
  const { status = 200, headers, json, body = "" } = response;
  const bytes = Buffer.from(json === undefined ? body : JSON.stringify(json));
  if (truncated && bytes.length === 0) {
    outgoing.socket?.end(`HTTP/1.1 ${status} `);
    return;
  }
  outgoing.writeHead(status, {
    ...(json !== undefined && { "content-type": "application/json" }),
    ...(status !== 204 && { "content-length": bytes.length }),
    ...headers,
  });
  if (truncated) outgoing.write(bytes.subarray(0, bytes.length >> 1), () => outgoing.destroy());
  else outgoing.end(bytes);
}

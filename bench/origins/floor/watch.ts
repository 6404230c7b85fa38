// Notes what a provider sends to its service, by watching Node's own clients.
import { AsyncLocalStorage } from "node:async_hooks";
import { writeFileSync } from "node:fs";
import type { ClientRequest } from "node:http";
import http2, { type ClientHttp2Session, type ClientHttp2Stream, type OutgoingHttpHeaders } from "node:http2";
import https from "node:https";
import { syncBuiltinESMExports } from "node:module";
import tls, { type SecureContextOptions } from "node:tls";
import { type Request, type Rounds, tlsFile } from "./traffic.js";

const calls = new AsyncLocalStorage<Rounds>();

/** Has `see` told the result and the arguments of each call of a method. */
function watch<Name extends string>(
  owner: Record<Name, CallableFunction>,
  name: Name,
  see: (result: never, ...args: never[]) => void,
): void {
  owner[name] = new Proxy(owner[name], {
    apply(method, self, args) {
      const result = Reflect.apply(method, self, args);
      Reflect.apply(see, undefined, [result, ...args]);
      return result;
    },
  });
}

function note(outgoing: ClientRequest | ClientHttp2Stream, head: Omit<Request, "body" | "status">): Request {
  const request = { ...head, body: "", status: "" };
  const rounds = calls.getStore() ?? [];
  const last = rounds.at(-1);
  if (last?.some(({ status }) => status === "")) last.push(request);
  else rounds.push([request]);
  watch(outgoing, "end", (_result, body: unknown) => {
    if (body instanceof Uint8Array) request.body = Buffer.from(body).toString("base64");
  });
  return request;
}

watch(tls, "createSecureContext", (_context, options: SecureContextOptions) => {
  writeFileSync(tlsFile, JSON.stringify(options));
});

watch(https, "request", (outgoing: ClientRequest, url: URL) => {
  const request = note(outgoing, { url: url.href, method: outgoing.method, headers: outgoing.getHeaders() });
  outgoing.on("response", ({ statusCode }) => (request.status = String(statusCode)));
});

let connections = 0;
watch(http2, "connect", (session: ClientHttp2Session, url: URL) => {
  const connection = connections++;
  watch(session, "request", (stream: ClientHttp2Stream, headers: OutgoingHttpHeaders) => {
    const request = note(stream, { url: url.href, connection, headers });
    const ending = (found: OutgoingHttpHeaders): string =>
      (request.status = String(found["grpc-status"] ?? ""));
    stream.on("response", ending).on("trailers", ending);
  });
});
syncBuiltinESMExports();

/** Gives the result of some work, and the requests that it sent. */
export async function withTraffic<T>(work: () => Promise<T> | undefined): Promise<[T | undefined, Rounds]> {
  const rounds: Rounds = [];
  return [await calls.run(rounds, work), rounds];
}

import { once } from "node:events";
import http, { type IncomingMessage, type Server, type ServerResponse } from "node:http";
import https from "node:https";
import { buffer } from "node:stream/consumers";
import { urlToHttpOptions } from "node:url";
import { messageOf } from "../../async/message.js";
import { type Fault, gatewayPage, takesEffect } from "./fault.js";
import type { Reply, Traffic } from "./traffic.js";

function error(status: number, message: string, headers = {}): Reply {
  const body = Buffer.from(JSON.stringify({ message }));
  return { status, headers: { "content-type": "application/json", ...headers }, body };
}

function page(status: number): Reply {
  return { status, headers: { "content-type": "text/html" }, body: Buffer.from(gatewayPage) };
}

/** What the client gets in place of the service's reply. */
const substitutes: Partial<Record<Fault["kind"], Reply>> = {
  throttle: error(429, "Too many requests", { "retry-after": "1" }),
  "server-error": error(503, "The service is unavailable"),
  expired: error(401, "The credential has expired"),
  // A 404 is the page most easily mistaken for the service's own answer.
  html: page(404),
  "gateway-timeout": page(504),
};

/** A server that passes each HTTP request on to `target`, unless a fault says otherwise. */
export function httpRelay(target: URL, traffic: Traffic): Server {
  async function serve(incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
    const body = await buffer(incoming);
    const request = `${incoming.method} ${incoming.url?.split("?")[0]}`;
    const fault = traffic.decide(request);
    async function deliver(): Promise<Reply> {
      const reply = await forward(target, incoming, body);
      traffic.exchanges.push({ request, reply });
      return reply;
    }
    const served = traffic.played(request) ?? (takesEffect(fault) ? await deliver() : undefined);
    if (fault.kind === "delay") traffic.delayed.push(deliver);
    await fault.onHit?.();

    const reply = substitutes[fault.kind] ?? served;
    if (fault.kind === "silence" || fault.kind === "delay") traffic.silence(incoming.socket);
    else if (!reply || fault.kind === "cut-after") outgoing.destroy();
    else send(outgoing, reply, fault);
  }

  // The client closes idle connections. Were the relay to, a request could cross the close.
  return http.createServer({ keepAliveTimeout: 0 }, (incoming, outgoing) => {
    serve(incoming, outgoing).catch((cause: unknown) => {
      const { status, headers, body } = error(
        502,
        `The relay to ${target.origin} failed: ${messageOf(cause)}`,
      );
      outgoing.writeHead(status, headers).end(body);
    });
  });
}

/** Gets the service's whole reply. Links to the service in its headers are turned to lead back to the relay. */
async function forward(target: URL, incoming: IncomingMessage, body: Buffer): Promise<Reply> {
  const { hostname, port } = urlToHttpOptions(target);
  const request = (target.protocol === "https:" ? https : http).request({
    hostname,
    port,
    method: incoming.method,
    path: incoming.url,
    headers: { ...incoming.headers, host: target.host, connection: "close" },
    agent: false,
  });
  const [response] = (await once(request.end(body), "response")) as [IncomingMessage];
  const { connection: _connection, "transfer-encoding": _encoding, ...headers } = response.headers;
  for (const [name, value] of Object.entries(headers)) {
    if (typeof value === "string") {
      headers[name] = value.replaceAll(`${target.origin}/`, `http://${incoming.headers.host}/`);
    }
  }
  return { status: response.statusCode ?? 502, headers, body: await buffer(response) };
}

function send(outgoing: ServerResponse, { status, headers, body }: Reply, { kind }: Fault): void {
  const half = body.length >> 1;
  if (kind === "truncate" && body.length === 0) {
    outgoing.socket?.end(`HTTP/1.1 ${status} `);
    return;
  }
  outgoing.writeHead(status, headers);
  if (kind === "truncate") outgoing.write(body.subarray(0, half), () => outgoing.destroy());
  else outgoing.end(kind === "garble" ? Buffer.from(body).fill(0, half) : body);
}

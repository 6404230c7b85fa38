import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createTcpServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { loopbackCertificates } from "../../../providers/shared/simulator/certificates.js";
import { serveConnectProxy } from "../../../providers/shared/simulator/connect-proxy.js";
import { serveHttp } from "../../../providers/shared/simulator/http-server.js";
import { listen } from "../../../providers/shared/simulator/listen.js";
import { serveSocksProxy } from "../../../providers/shared/simulator/socks-proxy.js";
import { failure } from "../fixtures/service.js";
import { jsonClient } from "../index.js";

const { ca, server: serverKeys, client: clientKeys } = await loopbackCertificates();

async function serve(options = {}) {
  const effects = [];
  const handle = (request) => {
    effects.push(request.path);
    return { json: { echo: request.json ?? null } };
  };
  const server = await serveHttp({ handle, ...options });
  onTestFinished(server.close);
  return { ...server, effects };
}

const once = (options) => jsonClient({ retry: { attempts: 1 }, ...options });
const get = (options, request = {}) => once(options).request("GET", "", request);

afterEach(() => vi.unstubAllEnvs());

test("sends a body and parses the reply", async () => {
  const { url, requests } = await serve();
  const reply = await once({ url }).request("POST", "/a?b=c%26d", { body: { é: 1 } });
  expect(reply).toMatchObject({ status: 200, json: { echo: { é: 1 } } });
  expect(requests[0].query.get("b")).toBe("c&d");
});

test("throws nothing more after it has given up on a connection that is not ready", async () => {
  let isClosed = false;
  const stop = new AbortController();
  const silent = createTcpServer((socket) => {
    socket.once("data", () => stop.abort(new Error("Stopped."))).on("close", () => (isClosed = true));
  });
  await new Promise((listening) => silent.listen(0, "127.0.0.1", listening));
  const uncaught = vi.fn();
  process.on("uncaughtExceptionMonitor", uncaught);
  onTestFinished(() => {
    process.off("uncaughtExceptionMonitor", uncaught);
    silent.close();
  });

  const url = `https://127.0.0.1:${silent.address().port}`;
  await expect(get({ url, tls: { ca } }, { signal: stop.signal })).rejects.toThrow("Stopped.");
  await vi.waitFor(() => expect(isClosed).toBe(true), { timeout: 30_000 });
  expect(uncaught).not.toHaveBeenCalled();
});

test("follows no redirect", async () => {
  const elsewhere = await serve();
  const { url } = await serve({
    handle: () => ({ status: 307, headers: { location: `${elsewhere.url}/?k=v` } }),
  });
  const error = await failure(get({ url, headers: { authorization: "Bearer secret" } }));
  expect(error.message).toBe(
    `GET ${url}/ answered 307 Temporary Redirect, a redirect to ${elsewhere.url}, which is not followed.`,
  );
  expect(elsewhere.requests).toEqual([]);
});

describe("failures", () => {
  test.each([
    ["cut-before", "cut", 0],
    ["cut-after", "cut", 1],
    ["truncate", "cut", 1],
  ])("%s may have been applied, is sent once and quotes no secret", async (kind, reason, effects) => {
    const server = await serve();
    server.faults.inject({ kind });
    const client = once({ url: server.url, headers: { authorization: "secret" } });
    const error = await failure(client.request("GET", "/a?key=secret"));
    expect(error).toMatchObject({ failure: reason, uncertain: true });
    expect(error.message).toContain(`GET ${server.url}/a failed`);
    expect(error.message).not.toContain("secret");
    expect([server.requests.length, server.effects.length]).toEqual([1, effects]);
    expect((await client.request("GET", "/a?key=secret")).status).toBe(200);
  });

  test("a refused connection was not sent", async () => {
    const { url, close } = await serve();
    await close();
    expect(await failure(get({ url }))).toMatchObject({
      failure: "unreachable",
      uncertain: false,
    });
  });

  test("silence ends at the deadline", async () => {
    const { url, faults } = await serve();
    faults.inject({ kind: "silence" });
    expect(await failure(get({ url, timeout: 100 }))).toMatchObject({
      failure: "timeout",
    });
  });

  test("an abort throws the signal's reason", async () => {
    const { url, faults } = await serve();
    const stop = new AbortController();
    faults.inject({ kind: "silence", onHit: () => stop.abort(new Error("interrupted")) });
    await expect(get({ url }, { signal: stop.signal })).rejects.toThrow(/^interrupted$/);
  });

  test("a reply past the limit is refused", async () => {
    const { url } = await serve({ handle: () => ({ body: "x".repeat(2001) }) });
    expect(await failure(get({ maxReplyBytes: 2000, url }))).toMatchObject({
      failure: "too-large",
    });
    expect((await get({ maxReplyBytes: 2001, url })).text).toHaveLength(2001);
  });

  test("a line break in a header is refused without quoting it", async () => {
    const { url, requests } = await serve();
    const error = await failure(get({ url, headers: { authorization: "secret\nx: y" } }));
    expect(error.message).toBe(
      "The authorization header must be one line of ASCII text. Check the setting that it comes from.",
    );
    expect(requests).toEqual([]);
  });

  test("refusals have their status, and have no effect", async () => {
    const { url, faults, effects } = await serve();
    const meet = (kind) => {
      faults.inject({ kind });
      return failure(get({ url }));
    };
    expect(await meet("throttle")).toMatchObject({ status: 429, retryAfter: 1000 });
    expect(await meet("server-error")).toMatchObject({ status: 503 });
    expect(await meet("expired")).toMatchObject({ status: 401 });
    expect((await meet("html")).message).toContain('404 Not Found, an HTML page titled "Gateway"');
    expect(effects).toEqual([]);
  });
});

describe("TLS", () => {
  test.each([
    { ca },
    { ca: serverKeys.cert },
    { ca: ca.replaceAll("\n", "\r\n   ") },
    { ca, systemRoots: true },
    { insecure: true },
  ])("accepts a private CA, way %#", async (tls) => {
    const { url } = await serve({ tls: serverKeys });
    expect((await get({ tls, url })).status).toBe(200);
  });

  test.each([{}, { ca, serverName: "other.localhost" }])(
    "refuses an untrusted server, way %#",
    async (tls) => {
      const { url, requests } = await serve({ tls: serverKeys });
      expect(await failure(get({ tls, url }))).toMatchObject({
        failure: "tls",
        uncertain: false,
      });
      expect(requests).toEqual([]);
    },
  );

  test("systemRoots takes in NODE_EXTRA_CA_CERTS, and does without a missing file", async () => {
    const { url } = await serve({ tls: serverKeys });
    const folder = mkdtempSync(join(tmpdir(), "roots-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    vi.stubEnv("NODE_EXTRA_CA_CERTS", join(folder, "extra.pem"));
    const other = await loopbackCertificates();
    const trusting = (systemRoots) => get({ tls: { ca: other.ca, systemRoots }, url });
    expect(await failure(trusting(true))).toMatchObject({ failure: "tls" });
    writeFileSync(join(folder, "extra.pem"), ca);
    expect((await trusting(true)).status).toBe(200);
    expect(await failure(trusting(false))).toMatchObject({ failure: "tls" });
  });

  test("shows a client certificate", async () => {
    const { url, requests } = await serve({ tls: { ...serverKeys, clientCa: ca } });
    await expect(get({ tls: { ca }, url })).rejects.toThrow("failed");
    await get({ tls: { ca, ...clientKeys }, url });
    expect(requests.map(({ peer }) => peer.subject)).toEqual(["CN=client"]);
  });
});

test.each([
  ["https", "HTTP"],
  ["http", "HTTP"],
  ["https", "SOCKS5"],
  ["http", "SOCKS5"],
])("sends %s through the environment's %s proxy", async (scheme, kind) => {
  const { port } = await serve({ tls: scheme === "https" ? serverKeys : undefined });
  const proxy = await (kind === "HTTP" ? serveConnectProxy : serveSocksProxy)({ credentials: "me:p@ss" });
  onTestFinished(proxy.close);
  vi.stubEnv(`${scheme}_proxy`, proxy.url.replace("//", "//me:p%40ss@"));
  expect((await get({ tls: { ca }, url: `${scheme}://proxied.localhost:${port}` })).status).toBe(200);
  expect((await get({ tls: { ca }, url: `${scheme}://127.0.0.1:${port}` })).status).toBe(200);
  const isForwarded = scheme === "http" && kind === "HTTP";
  expect(isForwarded ? proxy.forwarded : proxy.tunnels).toEqual([`proxied.localhost:${port}`]);
});

test("names the proxy that refuses, without its password", async () => {
  const proxy = await serveConnectProxy({ credentials: "me:right" });
  onTestFinished(proxy.close);
  const wrong = `http://me:wrong@127.0.0.1:${proxy.port}`;
  const error = await failure(get({ proxy: wrong, url: `https://proxied.localhost:${proxy.port}` }));
  expect(error).toMatchObject({ failure: "unreachable", uncertain: false });
  expect(error.message).toContain("407");
  expect(error.message).not.toContain("wrong");
});

test("checks the server's certificate through a SOCKS5 proxy, and says when that refuses", async () => {
  const { port, requests } = await serve({ tls: serverKeys });
  const proxy = await serveSocksProxy();
  onTestFinished(proxy.close);
  const reach = (host, tls) => failure(get({ proxy: proxy.url, tls, url: `https://${host}:${port}` }));
  expect(await reach("proxied.localhost", {})).toMatchObject({ failure: "tls" });
  expect(await reach("other.localhost", { ca })).toMatchObject({ failure: "tls" });
  await proxy.close();
  expect(await reach("proxied.localhost", { ca })).toMatchObject({
    failure: "unreachable",
    uncertain: false,
  });
  expect(requests).toEqual([]);
});

test("requests share a connection", async () => {
  const { url, server } = await serve({ tls: serverKeys });
  let connections = 0;
  server.on("connection", () => connections++);
  const client = once({ url, tls: { ca } });
  for (let count = 0; count < 3; count++) await client.get("/");
  expect(connections).toBe(1);
  client.close();
  await client.get("/");
  expect(connections).toBe(2);
});

test("a server that ends a used connection without warning costs no POST", async () => {
  const { url, server } = await serve();
  const used = new WeakSet();
  server.prependListener("request", ({ socket }) => (used.has(socket) ? socket.destroy() : used.add(socket)));
  const client = once({ url });
  await client.get("/");
  for (const count of [1, 2]) expect(await client.post("/", count)).toEqual({ echo: count });
});

test("a connection to a forwarding proxy is used once, since some close it without warning", async () => {
  const sockets = new Set();
  const proxy = await listen(
    createServer(({ socket, url }, response) => {
      sockets.add(socket);
      response.end(JSON.stringify(url));
    }),
  );
  onTestFinished(proxy.close);
  const client = once({ url: "http://proxied.localhost", proxy: `127.0.0.1:${proxy.port}` });
  for (const path of ["/a", "/b?c"]) expect(await client.get(path)).toBe(`http://proxied.localhost${path}`);
  expect(sockets.size).toBe(2);
});

test("takes a client certificate as an editor on Windows saves it", async () => {
  const { url, requests } = await serve({ tls: { ...serverKeys, clientCa: ca } });
  const saved = (text) => `\uFEFF  ${text.replaceAll("\n", "\r\n  ")}`;
  await get({ url, tls: { ca: saved(ca), cert: saved(clientKeys.cert), key: saved(clientKeys.key) } });
  expect(requests[0].peer.subject).toBe("CN=client");
});

test.each([
  [{ ca: "/etc/ca.pem" }, "certificate authority must be PEM text with a BEGIN CERTIFICATE line"],
  [{ ca: ca + ca.slice(0, 200) }, "certificate 2 in it is damaged"],
  [{ cert: clientKeys.cert }, "must be given together"],
  [{ cert: clientKeys.cert, key: serverKeys.key }, "must be the unencrypted PEM key of its certificate"],
])("refuses wrong TLS settings when the client is made, case %#", (tls, message) => {
  expect(() => jsonClient({ url: "https://127.0.0.1:1", tls })).toThrow(message);
});

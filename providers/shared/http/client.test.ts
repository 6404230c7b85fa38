import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { loopbackCertificates } from "../simulator/certificates.js";
import { serveConnectProxy } from "../simulator/connect-proxy.js";
import { serveHttp } from "../simulator/http-server.js";
import { serveSocksProxy } from "../simulator/socks-proxy.js";
import { describeReply, HttpClient } from "./client.js";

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

const failure = (promise) => promise.then(expect.unreachable, (error) => error);

afterEach(() => vi.unstubAllEnvs());

test("sends a body and parses the reply", async () => {
  const { url, requests } = await serve();
  const reply = await new HttpClient().request({ method: "POST", url: `${url}/a?b=c%26d`, body: '{"é":1}' });
  expect(reply).toMatchObject({ status: 200, json: { echo: { é: 1 } } });
  expect(requests[0].query.get("b")).toBe("c&d");
});

test("follows no redirect", async () => {
  const elsewhere = await serve();
  const { url } = await serve({
    handle: () => ({ status: 307, headers: { location: `${elsewhere.url}/?k=v` } }),
  });
  const reply = await new HttpClient().request({ url, headers: { authorization: "Bearer secret" } });
  expect(describeReply(reply)).toBe(
    `307 Temporary Redirect, a redirect to ${elsewhere.url}, which is not followed`,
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
    const http = new HttpClient();
    const request = { url: `${server.url}/a?key=secret`, headers: { authorization: "secret" } };
    const error = await failure(http.request(request));
    expect(error).toMatchObject({ reason, sent: true });
    expect(error.message).toContain(`GET ${server.url}/a failed`);
    expect(error.message).not.toContain("secret");
    expect([server.requests.length, server.effects.length]).toEqual([1, effects]);
    expect((await http.request(request)).status).toBe(200);
  });

  test("a refused connection was not sent", async () => {
    const { url, close } = await serve();
    await close();
    expect(await failure(new HttpClient().request({ url }))).toMatchObject({
      reason: "unreachable",
      sent: false,
    });
  });

  test("silence ends at the deadline", async () => {
    const { url, faults } = await serve();
    faults.inject({ kind: "silence" });
    expect(await failure(new HttpClient().request({ url, timeout: 100 }))).toMatchObject({
      reason: "timeout",
    });
  });

  test("an abort throws the signal's reason", async () => {
    const { url, faults } = await serve();
    const stop = new AbortController();
    faults.inject({ kind: "silence", onHit: () => stop.abort(new Error("interrupted")) });
    await expect(new HttpClient().request({ url, signal: stop.signal })).rejects.toThrow(/^interrupted$/);
  });

  test("a reply past the limit is refused", async () => {
    const { url } = await serve({ handle: () => ({ body: "x".repeat(2001) }) });
    expect(await failure(new HttpClient({ maxReplyBytes: 2000 }).request({ url }))).toMatchObject({
      reason: "too-large",
    });
    expect((await new HttpClient({ maxReplyBytes: 2001 }).request({ url })).text).toHaveLength(2001);
  });

  test("a line break in a header is refused without quoting it", async () => {
    const { url, requests } = await serve();
    const error = await failure(
      new HttpClient().request({ url, headers: { authorization: "secret\nx: y" } }),
    );
    expect(error.message).toBe("invalid authorization header");
    expect(requests).toEqual([]);
  });

  test("refusals are replies, and have no effect", async () => {
    const { url, faults, effects } = await serve();
    const get = (kind) => {
      faults.inject({ kind });
      return new HttpClient().request({ url });
    };
    expect(await get("throttle")).toMatchObject({ status: 429, retryAfter: 1000 });
    expect(await get("server-error")).toMatchObject({ status: 503 });
    expect(await get("expired")).toMatchObject({ status: 401 });
    expect(describeReply(await get("html"))).toBe('404 Not Found, an HTML page titled "Gateway"');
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
    expect((await new HttpClient({ tls }).request({ url })).status).toBe(200);
  });

  test.each([{}, { ca, serverName: "other.localhost" }])(
    "refuses an untrusted server, way %#",
    async (tls) => {
      const { url, requests } = await serve({ tls: serverKeys });
      expect(await failure(new HttpClient({ tls }).request({ url }))).toMatchObject({
        reason: "tls",
        sent: false,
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
    const get = (systemRoots) => new HttpClient({ tls: { ca: other.ca, systemRoots } }).request({ url });
    expect(await failure(get(true))).toMatchObject({ reason: "tls" });
    writeFileSync(join(folder, "extra.pem"), ca);
    expect((await get(true)).status).toBe(200);
    expect(await failure(get(false))).toMatchObject({ reason: "tls" });
  });

  test("shows a client certificate", async () => {
    const { url, requests } = await serve({ tls: { ...serverKeys, clientCa: ca } });
    await expect(new HttpClient({ tls: { ca } }).request({ url })).rejects.toThrow("failed");
    await new HttpClient({ tls: { ca, ...clientKeys } }).request({ url });
    expect(requests.map(({ peer }) => peer.subject)).toEqual(["CN=client"]);
  });
});

test.each([
  ["https", "HTTP"],
  ["http", "HTTP"],
  ["https", "SOCKS5"],
  ["http", "SOCKS5"],
])("tunnels %s through the environment's %s proxy", async (scheme, kind) => {
  const { port } = await serve({ tls: scheme === "https" ? serverKeys : undefined });
  const proxy = await (kind === "HTTP" ? serveConnectProxy : serveSocksProxy)({ credentials: "me:p@ss" });
  onTestFinished(proxy.close);
  vi.stubEnv(`${scheme}_proxy`, proxy.url.replace("//", "//me:p%40ss@"));
  const http = new HttpClient({ tls: { ca } });
  expect((await http.request({ url: `${scheme}://proxied.localhost:${port}` })).status).toBe(200);
  expect((await http.request({ url: `${scheme}://127.0.0.1:${port}` })).status).toBe(200);
  expect(proxy.tunnels).toEqual([`proxied.localhost:${port}`]);
});

test("names the proxy that refuses, without its password", async () => {
  const proxy = await serveConnectProxy({ credentials: "me:right" });
  onTestFinished(proxy.close);
  const http = new HttpClient({ proxy: `http://me:wrong@127.0.0.1:${proxy.port}` });
  const error = await failure(http.request({ url: `https://proxied.localhost:${proxy.port}` }));
  expect(error).toMatchObject({ reason: "unreachable", sent: false });
  expect(error.message).toContain("407");
  expect(error.message).not.toContain("wrong");
});

test("checks the server's certificate through a SOCKS5 proxy, and says when that refuses", async () => {
  const { port, requests } = await serve({ tls: serverKeys });
  const proxy = await serveSocksProxy();
  onTestFinished(proxy.close);
  const get = (host, tls) =>
    failure(new HttpClient({ proxy: proxy.url, tls }).request({ url: `https://${host}:${port}` }));
  expect(await get("proxied.localhost", {})).toMatchObject({ reason: "tls" });
  expect(await get("other.localhost", { ca })).toMatchObject({ reason: "tls" });
  await proxy.close();
  expect(await get("proxied.localhost", { ca })).toMatchObject({ reason: "unreachable", sent: false });
  expect(requests).toEqual([]);
});

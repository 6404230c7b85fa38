import { get } from "node:http";
import { text } from "node:stream/consumers";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { serveHttp } from "../../../providers/shared/simulator/http-server.js";
import { noFault } from "./fault.js";
import { startRelay } from "./relay.js";

async function start(scheme) {
  const server = await serveHttp({
    handle: () => ({ body: "hello!", headers: { link: `<${server.url}/next>; rel="next"` } }),
  });
  const relay = await startRelay([server.url.replace("http", scheme)]);
  onTestFinished(() => Promise.all([relay.close(), server.close()]));
  const url = relay.urls[0].replace(scheme, "http");
  const request = (signal) =>
    new Promise((resolve, reject) => {
      get(`${url}/a?key=secret`, { agent: false, signal }, (reply) =>
        text(reply).then(
          (body) => resolve({ status: reply.statusCode, body, link: reply.headers.link }),
          reject,
        ),
      ).on("error", reject);
    });
  const spoil = (at, fault) => {
    let count = 0;
    relay.traffic.decide = () => (++count === at ? fault : noFault);
  };
  return { server, relay, url, request, spoil };
}

describe.each(["http", "tcp"])("over %s", (scheme) => {
  test.each([
    ["cut-before", 0],
    ["cut-after", 1],
    ["truncate", 1],
    ...(scheme === "tcp" ? [["html", 0]] : []),
  ])("%s spoils one request, which the server sees %i times", async (kind, served) => {
    const { server, request, spoil } = await start(scheme);
    spoil(2, { kind });
    expect((await request()).body).toBe("hello!");
    await expect(request()).rejects.toThrow(/hang up|aborted|Parse Error/);
    expect(server.requests).toHaveLength(1 + served);
    expect((await request()).body).toBe("hello!");
  });

  test("onHit runs after the effect and before the reply", async () => {
    const { server, request, spoil } = await start(scheme);
    const stop = new AbortController();
    spoil(1, { kind: "none", onHit: () => stop.abort(`served ${server.requests.length}`) });
    await expect(request(stop.signal)).rejects.toMatchObject({ cause: "served 1" });
  });

  test("silence holds the connection until the client gives up", async () => {
    const { relay, request, spoil } = await start(scheme);
    const stop = new AbortController();
    spoil(1, { kind: "silence" });
    const waiting = expect(request(stop.signal)).rejects.toThrow("aborted");
    await vi.waitUntil(() => relay.traffic.silenced.size === 1);
    stop.abort();
    await waiting;
    await vi.waitUntil(() => relay.traffic.silenced.size === 0);
  });
});

test.each([
  ["garble", 200, "hel\0\0\0", 1],
  ["gateway-timeout", 504, "<html>", 1],
  ["html", 404, "<html>", 0],
  ["throttle", 429, "Too many", 0],
  ["server-error", 503, "unavailable", 0],
  ["expired", 401, "expired", 0],
])("%s answers %i", async (kind, status, body, served) => {
  const { server, request, spoil } = await start("http");
  spoil(1, { kind });
  expect(await request()).toMatchObject({ status, body: expect.stringContaining(body) });
  expect(server.requests).toHaveLength(served);
});

test("addresses the service by its own name, leads its links back, and names a request without its query", async () => {
  const { server, relay, url, request } = await start("http");
  expect((await request()).link).toBe(`<${url}/next>; rel="next"`);
  expect(server.requests[0].headers.host).toBe(new URL(server.url).host);
  expect(server.requests[0].query.get("key")).toBe("secret");
  expect(relay.traffic.exchanges).toMatchObject([{ request: "GET /a" }]);

  await server.close();
  expect(await request()).toMatchObject({ status: 502, body: expect.stringContaining("ECONNREFUSED") });
});

test.each([
  ["https://localhost/api/", "http://127.0.0.1:PORT/api/"],
  [" HTTP://localhost:1?a=b@c\n", "HTTP://127.0.0.1:PORT?a=b@c"],
  ["postgres://ann:p%40ss@[::1]:1/db", "postgres://ann:p%40ss@127.0.0.1:PORT/db"],
])("changes only the address of %j", async (url, relayed) => {
  const relay = await startRelay([url]);
  await relay.close();
  expect(relay.urls[0].replace(/(?<=127\.0\.0\.1:)\d+/, "PORT")).toBe(relayed);
});

test.each(["localhost:3000", "postgres://ann:hunter2@localhost/db"])("refuses %s", async (url) => {
  await expect(startRelay([url])).rejects.toThrow(/^url must start with [^@]+$/);
});

import { createServer } from "node:net";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { serveConnectProxy } from "../simulator/connect-proxy.js";
import { serveHttp } from "../simulator/http-server.js";
import { listen } from "../simulator/listen.js";
import { openTunnel } from "./tunnel.js";

test("dials the proxy, and carries bytes both ways", async () => {
  const server = await serveHttp({ handle: () => ({ body: "hello" }) });
  const proxy = await serveConnectProxy();
  onTestFinished(server.close);
  onTestFinished(proxy.close);
  const socket = await openTunnel(new URL(proxy.url), `proxied.localhost:${server.port}`);
  socket.write("GET / HTTP/1.0\r\n\r\n");
  expect(await text(socket)).toMatch(/hello$/);
});

test("a silent proxy ends with the signal's reason, and an absent one is named", async () => {
  const stop = new AbortController();
  const { port, close } = await listen(createServer(() => stop.abort(new Error("interrupted"))));
  const proxy = new URL(`http://127.0.0.1:${port}`);
  const address = `proxied.localhost:${port}`;
  await expect(openTunnel(proxy, address, { signal: stop.signal })).rejects.toThrow(/^interrupted$/);
  await close();
  await expect(openTunnel(proxy, address)).rejects.toThrow(/^The proxy http:.*ECONNREFUSED/);
});

import { expect, onTestFinished, test } from "vitest";
import { sendOnce } from "../../../test/support/send-once.js";
import { serveHttp } from "./http-server.js";
import { serveTcpProxy } from "./tcp-proxy.js";

async function start() {
  const server = await serveHttp({ handle: () => ({ body: "hello" }) });
  const proxy = await serveTcpProxy({ target: server.port });
  onTestFinished(() => Promise.all([proxy.close(), server.close()]));
  return { server, proxy, get: (signal) => sendOnce({ url: `http://127.0.0.1:${proxy.port}`, signal }) };
}

test.each([
  ["cut-before", 0],
  ["html", 0],
  ["cut-after", 1],
  ["truncate", 1],
])("%s spoils one turn, which the server sees %i times", async (kind, served) => {
  const { server, proxy, get } = await start();
  proxy.faults.inject({ kind, at: 2 });
  expect((await get()).text).toBe("hello");
  await expect(get()).rejects.toThrow("the connection ended");
  expect(server.requests).toHaveLength(1 + served);
  expect((await get()).text).toBe("hello");
});

test("onHit runs after the effect and before the reply", async () => {
  const { server, proxy, get } = await start();
  const stop = new AbortController();
  proxy.faults.inject({
    kind: "silence",
    onHit: () => stop.abort(new Error(`served ${server.requests.length}`)),
  });
  await expect(get(stop.signal)).rejects.toThrow("served 1");
});

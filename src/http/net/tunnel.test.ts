import { createServer } from "node:net";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { serveConnectProxy } from "../../../providers/shared/simulator/connect-proxy.js";
import { serveHttp } from "../../../providers/shared/simulator/http-server.js";
import { listen } from "../../../providers/shared/simulator/listen.js";
import { serveSocksProxy } from "../../../providers/shared/simulator/socks-proxy.js";
import { openSocket, proxyFor } from "../index.js";

const openTunnel = (proxy, address, options = {}) =>
  openSocket(new URL(`http://${address}`), { proxy: proxy.href, ...options });

test.each([
  ["an HTTP", serveConnectProxy],
  ["a SOCKS5", serveSocksProxy],
])("dials %s proxy, and carries bytes both ways", async (_kind, serveProxy) => {
  const server = await serveHttp({ handle: () => ({ body: "hello" }) });
  const proxy = await serveProxy();
  onTestFinished(server.close);
  onTestFinished(proxy.close);
  const socket = await openTunnel(new URL(proxy.url), `proxied.localhost:${server.port}`);
  socket.write("GET / HTTP/1.0\r\n\r\n");
  expect(await text(socket)).toMatch(/hello$/);
});

test.each(["http", "socks5"])(
  "a silent %s proxy ends with the signal's reason, and an absent one is named",
  async (scheme) => {
    const stop = new AbortController();
    const { port, close } = await listen(createServer(() => stop.abort(new Error("interrupted"))));
    const proxy = new URL(`${scheme}://127.0.0.1:${port}`);
    const address = `proxied.localhost:${port}`;
    await expect(openTunnel(proxy, address, { signal: stop.signal })).rejects.toThrow(/^interrupted$/);
    await close();
    await expect(openTunnel(proxy, address)).rejects.toThrow(
      new RegExp(`^The proxy ${scheme}:.*ECONNREFUSED`),
    );
  },
);

test("a SOCKS5 proxy is given each kind of address, and its refusal is passed on", async () => {
  const proxy = await serveSocksProxy();
  onTestFinished(proxy.close);
  const url = new URL(proxy.url.replace("socks5", "socks5h"));
  for (const host of ["127.0.0.2", "[::1]"]) (await openTunnel(url, `${host}:${proxy.port}`)).destroy();
  expect(proxy.tunnels).toEqual([`127.0.0.2:${proxy.port}`, `[${"0000:".repeat(7)}0001]:${proxy.port}`]);

  const gone = await listen(createServer());
  await gone.close();
  await expect(openTunnel(url, `proxied.localhost:${gone.port}`)).rejects.toThrow("ConnectionRefused");
  expect(proxyFor(url, "socks5://proxy.test").port).toBe("1080");
});

test.each([
  ["", "no accepted authentication"],
  ["me:wrong@", "Authentication failed"],
])("names a SOCKS5 proxy that refuses the login %j, without the password", async (login, cause) => {
  const proxy = await serveSocksProxy({ credentials: "me:right" });
  onTestFinished(proxy.close);
  const url = new URL(proxy.url.replace("//", `//${login}`));
  const { message } = await openTunnel(url, `proxied.localhost:${proxy.port}`).catch((error) => error);
  expect(message).toMatch(new RegExp(`^The proxy ${proxy.url} gave no connection to .*${cause}`));
  expect(message).not.toContain("wrong");
});

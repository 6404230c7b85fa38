import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { loopbackCertificates } from "../simulator/certificates.js";
import { serveConnectProxy } from "../simulator/connect-proxy.js";
import { GrpcStatus, serveGrpc, serverStream, unary } from "../simulator/grpc-server.js";
import { serveSocksProxy } from "../simulator/socks-proxy.js";
import { GrpcClient } from "./client.js";

const { ca, server: serverKeys, client: clientKeys } = await loopbackCertificates();
const text = {
  encode: (value) => ({ finish: () => Buffer.from(value) }),
  decode: (bytes) => `${Buffer.from(bytes)}`,
};
const echo = { path: "/test.Service/Echo", request: text, response: text };
const spell = { ...echo, path: "/test.Service/Spell" };

async function serve(options = {}) {
  const effects = [];
  const routes = [
    unary(echo, (word) => {
      if (word === "missing") throw new GrpcStatus("NOT_FOUND", "no “missing” here, 100%");
      effects.push(word);
      return word;
    }),
    serverStream(spell, function* (word) {
      yield* word.replace("!", "");
      if (word.endsWith("!")) throw new GrpcStatus("ABORTED", "stopped");
    }),
  ];
  const server = await serveGrpc({ routes, tls: serverKeys, ...options });
  onTestFinished(server.close);
  return { ...server, effects };
}

function dial({ host, port }, options = {}) {
  const client = new GrpcClient({ host, port, tls: { ca }, ...options });
  onTestFinished(() => client.close());
  return client;
}

const failure = (promise) => promise.then(expect.unreachable, (error) => error);

afterEach(() => vi.unstubAllEnvs());

test("calls with metadata and a client certificate", async () => {
  const server = await serve({ tls: { ...serverKeys, clientCa: ca } });
  const client = dial(server, { tls: { ca, ...clientKeys } });
  expect(await client.unary(echo, "héllo", { metadata: { nodes: ["a", "b"] } })).toBe("héllo");
  expect(await client.unary(echo, "")).toBe("");
  expect(server.requests[0].metadata).toMatchObject({
    nodes: ["a", "b"],
    ":authority": [`127.0.0.1:${server.port}`],
  });
  expect(server.requests[0].peer.subject).toBe("CN=client");
  expect(await failure(dial(server).unary(echo, "a"))).toMatchObject({
    code: "UNAVAILABLE",
    details: expect.stringContaining("certificate required"),
    sent: false,
  });
});

test("passes on the server's status", async () => {
  const server = await serve();
  const error = await failure(dial(server).unary(echo, "missing"));
  expect(error.code).toBe("NOT_FOUND");
  expect(error.message).toBe(
    `Echo on 127.0.0.1:${server.port} failed with NOT_FOUND: no “missing” here, 100%`,
  );
});

test("a stream yields its messages before its error, and can be left early", async () => {
  const client = dial(await serve());
  const letters = [];
  const read = async () => {
    for await (const letter of client.stream(spell, "abc!")) {
      letters.push(letter);
      await client.unary(echo, "a slow reader");
    }
  };
  expect(await failure(read())).toMatchObject({ code: "ABORTED" });
  expect(letters).toEqual(["a", "b", "c"]);
  for await (const _ of client.stream(spell, "abc")) break;
  expect(await failure(client.unary(spell, "abc"))).toMatchObject({ code: "INTERNAL" });
});

test.each([
  ["cut-before", "UNAVAILABLE", 0],
  ["cut-after", "UNAVAILABLE", 1],
  ["truncate", "UNAVAILABLE", 1],
  ["throttle", "UNAVAILABLE", 0],
  ["server-error", "UNAVAILABLE", 0],
  ["html", "UNIMPLEMENTED", 0],
  ["expired", "UNAUTHENTICATED", 0],
])("%s is %s, and the next call works", async (kind, code, effects) => {
  const server = await serve();
  const client = dial(server);
  server.faults.inject({ kind });
  expect(await failure(client.unary(echo, "a long enough word"))).toMatchObject({ code, sent: true });
  expect([server.requests.length, server.effects.length]).toEqual([1, effects]);
  expect(await client.unary(echo, "b")).toBe("b");
});

test("dials again as soon as a server is back", async () => {
  const server = await serve();
  const client = dial(server);
  await server.close();
  expect(await failure(client.unary(echo, "a"))).toMatchObject({ code: "UNAVAILABLE", sent: false });
  await serve({ port: server.port });
  expect(await client.unary(echo, "a")).toBe("a");
});

test("silence ends at the deadline, or with the signal's reason", async () => {
  const server = await serve();
  const stop = new AbortController();
  server.faults.inject({ kind: "silence", onHit: () => stop.abort(new Error("interrupted")), lasting: true });
  await expect(dial(server).unary(echo, "a", { signal: stop.signal })).rejects.toThrow(/^interrupted$/);
  await expect(dial(server).unary(echo, "a", { timeout: 100 })).rejects.toThrow("no reply within 0.1s");
});

test("a reply past the limit is refused", async () => {
  const client = dial(await serve(), { maxReplyBytes: 10 });
  expect(await failure(client.unary(echo, "x".repeat(11)))).toMatchObject({ code: "RESOURCE_EXHAUSTED" });
});

test("checks the authority and the address", async () => {
  const server = await serve();
  const other = await loopbackCertificates();
  await expect(dial(server, { tls: { ca: other.ca } }).unary(echo, "a")).rejects.toThrow(
    "unable to get local issuer",
  );
  await expect(dial(server, { tls: { ca, serverName: "127.0.0.2" } }).unary(echo, "a")).rejects.toThrow(
    "not 127.0.0.2",
  );
  await expect(dial(server, { tls: { ca, serverName: "other.localhost" } }).unary(echo, "a")).rejects.toThrow(
    "altnames",
  );
  expect(server.requests).toEqual([]);
  expect(await dial(server, { tls: { insecure: true } }).unary(echo, "a")).toBe("a");
});

test("a line break in metadata is refused without quoting it", async () => {
  const call = dial(await serve()).unary(echo, "a", { metadata: { authorization: "secret\n" } });
  await expect(call).rejects.toThrow(/^The value for "authorization" must be printable ASCII on one line.$/);
});

test.each([
  ["HTTP", serveConnectProxy],
  ["SOCKS5", serveSocksProxy],
])("tunnels through the environment's %s proxy", async (_kind, serveProxy) => {
  const server = await serve();
  const proxy = await serveProxy({ credentials: "me:p@ss" });
  onTestFinished(proxy.close);
  vi.stubEnv("HTTPS_PROXY", proxy.url.replace("//", "//me:p%40ss@"));
  expect(await dial({ ...server, host: "proxied.localhost" }).unary(echo, "a")).toBe("a");
  expect(await dial(server).unary(echo, "a")).toBe("a");
  expect(proxy.tunnels).toEqual([`proxied.localhost:${server.port}`]);
});

test("names the proxy that refuses, without its password", async () => {
  const server = await serve();
  const proxy = await serveConnectProxy({ credentials: "me:right" });
  onTestFinished(proxy.close);
  vi.stubEnv("HTTPS_PROXY", proxy.url.replace("//", "//me:wrong@"));
  const error = await failure(dial({ ...server, host: "proxied.localhost" }).unary(echo, "a"));
  expect(error).toMatchObject({ code: "UNAVAILABLE", sent: false });
  expect(error.message).toContain(
    `The proxy ${proxy.url} gave no connection to proxied.localhost:${server.port}: it answered 407`,
  );
  expect(error.message).not.toContain("wrong");
});

test("refuses an https:// proxy that Node does not trust", async () => {
  const server = await serve();
  const proxy = await serveConnectProxy({ tls: serverKeys });
  onTestFinished(proxy.close);
  vi.stubEnv("HTTPS_PROXY", proxy.url);
  const call = dial({ ...server, host: "proxied.localhost" }).unary(echo, "a");
  await expect(call).rejects.toThrow(/The proxy https:.*unable to verify/);
  expect(proxy.tunnels).toEqual([]);
});

test("shows the server's certificate to a check that may refuse it", async () => {
  const server = await serve();
  const checkServer = ({ subject }) => new Error(`${subject} is another node`);
  await expect(dial(server, { checkServer }).unary(echo, "a")).rejects.toThrow(
    "CN=localhost is another node",
  );
  expect(server.requests).toEqual([]);
});

test("reports an unverified server's certificate, even when the call fails", async () => {
  const onServer = vi.fn();
  await failure(dial(await serve(), { tls: { insecure: true } }).unary(echo, "missing", { onServer }));
  expect(onServer.mock.calls.map(([{ subject }]) => subject)).toEqual(["CN=localhost"]);
});

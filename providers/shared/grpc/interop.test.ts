// The client against servers that share no code with it: the library's, and ones that break the rules.
import { once } from "node:events";
import { constants, createSecureServer } from "node:http2";
import { createServer } from "node:net";
import { Server, ServerCredentials, status } from "@grpc/grpc-js";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { loopbackCertificates } from "../simulator/certificates.js";
import { GrpcClient } from "./client.js";

const { ca, server: keys } = await loopbackCertificates();
const raw = { encode: (bytes) => ({ finish: () => bytes }), decode: (bytes) => Buffer.from(bytes) };
const method = { path: "/test.Service/Call", request: raw, response: raw };
const failure = (promise) => promise.then(expect.unreachable, (error) => error);
const nothing = Buffer.alloc(0);

function dial(port) {
  const client = new GrpcClient({ host: "127.0.0.1", port, tls: { ca } });
  onTestFinished(() => client.close());
  return client;
}

describe("with the server of @grpc/grpc-js", () => {
  async function serve(handler, options = {}) {
    const server = new Server({ "grpc.max_receive_message_length": -1, ...options });
    const same = (bytes) => bytes;
    server.register(method.path, handler, same, same, "serverStream");
    const pair = { private_key: Buffer.from(keys.key), cert_chain: Buffer.from(keys.cert) };
    const port = await new Promise((resolve) =>
      server.bindAsync("127.0.0.1:0", ServerCredentials.createSsl(null, [pair]), (_, port) => resolve(port)),
    );
    onTestFinished(() => server.forceShutdown());
    return dial(port);
  }

  test("messages of every size arrive whole and in order, for a slow reader too", async () => {
    const sizes = [0, 1, 4, 5, 16_379, 16_384, 0, 65_536, 9_000_000, 3];
    const sent = sizes.map((size, index) => Buffer.alloc(size, index));
    const client = await serve((call) => {
      for (const message of [call.request, ...sent]) call.write(message);
      call.end();
    });
    const request = Buffer.alloc(5_000_000, "r");
    const same = [];
    for await (const message of client.stream(method, request)) {
      same.push(message.equals([request, ...sent][same.length]));
      await new Promise((resolve) => setTimeout(resolve, 5));
    }
    expect(same).toEqual(Array(sizes.length + 1).fill(true));
  });

  test("a status that comes with no message is the server's word", async () => {
    const client = await serve((call) => call.emit("error", { code: status.NOT_FOUND, details: "né 100%" }));
    expect(await failure(client.unary(method, nothing))).toMatchObject({
      code: "NOT_FOUND",
      details: "né 100%",
      source: "server",
    });
  });

  test("the server learns the deadline, and that the reader has left", async () => {
    const handler = vi.fn((call) => call.write(nothing));
    const client = await serve(handler);
    for await (const _ of client.stream(method, nothing, { timeout: 3_600_000 })) break;
    const [call] = handler.mock.lastCall;
    expect(Math.round((call.getDeadline() - Date.now()) / 600_000)).toBe(6);
    await vi.waitFor(() => expect(call.cancelled).toBe(true));
  });

  test("calls share a connection, and leave one that the server has dismissed", async () => {
    const peers = [];
    const answer = (call) => {
      peers.push(call.getPeer());
      call.write(nothing);
      call.end();
    };
    const client = await serve(answer, { "grpc.max_connection_age_ms": 300 });
    await Promise.all([1, 2, 3].map(() => client.unary(method, nothing)));
    expect(new Set(peers).size).toBe(1);
    await vi.waitFor(async () => {
      await client.unary(method, nothing);
      expect(new Set(peers).size).toBe(2);
    }, 10_000);
  });
});

describe("with a server that breaks the rules", () => {
  async function listen(server) {
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close());
    return dial(server.address().port);
  }
  const serve = (answer) =>
    listen(createSecureServer(keys).on("stream", (stream) => answer(stream.on("error", () => {}).resume())));
  const reply = (bytes, trailers) => (stream) => {
    stream.respond({ "content-type": "application/grpc" }, { waitForTrailers: true });
    stream.on("wantTrailers", () => stream.sendTrailers(trailers)).end(Buffer.from(bytes));
  };
  const ok = { "grpc-status": 0 };

  test.each([
    ["no status", reply([0, 0, 0, 0, 0], {}), { code: "INTERNAL", source: "connection" }],
    ["an empty status", reply([0, 0, 0, 0, 0], { "grpc-status": "" }), { code: "UNKNOWN" }],
    [
      "half a message",
      reply([0, 0, 0, 0, 0, 0, 0, 0, 0, 9, 1], ok),
      { details: "the reply ended inside a message" },
    ],
    ["compression", reply([1, 0, 0, 0, 0], ok), { code: "INTERNAL" }],
    ["a length of 4 GB", reply([0, 255, 255, 255, 255], ok), { code: "RESOURCE_EXHAUSTED" }],
    ["a page", (stream) => stream.respond() || stream.end("<html>"), { code: "UNKNOWN", source: "gateway" }],
    [
      "a refusal",
      (stream) => stream.close(constants.NGHTTP2_REFUSED_STREAM),
      { code: "UNAVAILABLE", sent: false },
    ],
    ["a reset", (stream) => stream.close(constants.NGHTTP2_INTERNAL_ERROR), { code: "INTERNAL", sent: true }],
  ])("%s is no success", async (_name, answer, expected) => {
    const client = await serve(answer);
    expect(await failure(client.unary(method, nothing))).toMatchObject(expected);
  });

  test("silence before the handshake is known to have sent nothing", async () => {
    const client = await listen(createServer((socket) => socket.on("error", () => {}).resume()));
    expect(await failure(client.unary(method, nothing, { timeout: 100 }))).toMatchObject({
      code: "DEADLINE_EXCEEDED",
      sent: false,
    });
  });
});

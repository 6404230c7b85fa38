// The provider's process, driven as Terraform drives it, and as Terraform never would.
import { spawn } from "node:child_process";
import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import http2 from "node:http2";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import tls from "node:tls";
import { decode, ExtData, encode } from "@msgpack/msgpack";
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from "vitest";
import { bundle } from "../bundle/bundle.js";
import { createServerIdentity } from "./certificate.js";
import { frame } from "./framing.js";
import * as wire from "./generated/tfplugin6.js";

const folder = mkdtempSync(join(tmpdir(), "serve-"));
const main = join(folder, "main.cjs");
const terraform = createServerIdentity();
const env = {
  ...process.env,
  TF_PLUGIN_MAGIC_COOKIE: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
  PLUGIN_PROTOCOL_VERSIONS: "6,5",
  PLUGIN_CLIENT_CERT: terraform.cert,
};

beforeAll(async () => {
  for (const [name, content] of (await bundle("test/sdk/fixtures/acme.ts")).files) {
    writeFileSync(join(folder, name), content);
  }
});
afterAll(() => rmSync(folder, { recursive: true }));

async function start(command = process.execPath, args = [main]) {
  const child = spawn(command, args, { env });
  // It saves its compiled code as it exits, into a home folder that is about to be removed.
  const closed = once(child, "close");
  onTestFinished(async () => {
    child.kill();
    await closed;
  });
  const [line] = await once(createInterface(child.stdout), "line");
  const [, , , path, , certificate] = line.split("|");
  const ca = new X509Certificate(Buffer.from(certificate, "base64")).toString();
  const connect = (identity) => {
    const createConnection = () =>
      tls.connect({
        path,
        servername: "localhost",
        ca,
        ALPNProtocols: ["h2"],
        cert: identity?.cert,
        key: identity?.key,
      });
    const session = http2.connect("https://localhost", { createConnection }).on("error", () => {});
    onTestFinished(() => session.destroy());
    return session;
  };
  return { child, line, path, connect };
}

/** Gives the status and the reply's one message; no status if the server answered nothing. */
function call(session, path: string, body: Uint8Array = frame(new Uint8Array())) {
  return new Promise((resolve) => {
    const [chunks, stream] = [[], session.request({ ":method": "POST", ":path": path })];
    let status: string | undefined;
    const note = (headers) => {
      status = headers["grpc-status"];
    };
    stream
      .on("response", note)
      .on("trailers", note)
      .on("error", () => {})
      .on("data", (chunk) => chunks.push(chunk));
    stream.on("close", () => resolve({ status, message: Buffer.concat(chunks).subarray(5) })).end(body);
  });
}

const health = "/grpc.health.v1.Health/Check";

it("serves only the holder of Terraform's certificate", async () => {
  const { line, connect } = await start();
  expect(line).toMatch(/^1\|6\|unix\|[^|]+\|grpc\|[A-Za-z0-9+/]{51,}$/);
  for (const stranger of [undefined, createServerIdentity()]) {
    expect(await call(connect(stranger), health)).toEqual({ status: undefined, message: Buffer.alloc(0) });
    expect((await call(connect(stranger), "/plugin.GRPCController/Shutdown")).status).toBeUndefined();
  }
  expect(await call(connect(terraform), health)).toEqual({ status: "0", message: Buffer.from([8, 1]) });
});

it("outlives bad requests and Ctrl-C, and exits on Shutdown with its socket removed", async () => {
  const { child, path, connect } = await start();
  const session = connect(terraform);
  child.kill("SIGINT");
  expect((await call(session, "/tfplugin6.Provider/constructor")).status).toBe("12");
  expect((await call(session, health, Buffer.from("0010000001", "hex"))).status).toBe("8");
  expect((await call(session, health, Buffer.from("0000", "hex"))).status).toBe("13");
  expect(
    (await call(session, "/tfplugin6.Provider/ReadResource", frame(Buffer.from("ffffff", "hex")))).status,
  ).toBe("13");
  void call(session, "/plugin.GRPCController/Shutdown");
  expect(await once(child, "exit")).toEqual([0, null]);
  expect(existsSync(dirname(path))).toBe(false);
});

it("stays to answer Terraform after SIGTERM, and exits when that has gone", async () => {
  const { child, connect } = await start();
  const session = connect(terraform);
  await call(session, health);
  child.kill("SIGTERM");
  const send = (method, codec, request) =>
    call(session, `/tfplugin6.Provider/${method}`, frame(codec.encode(request).finish()));
  const config = { msgpack: encode({ cluster: "c1", zone: null, ids: null }) };
  await vi.waitFor(async () => {
    const { message } = await send("ReadDataSource", wire.ReadDataSourceRequest, {
      typeName: "acme_census",
      config,
    });
    expect(wire.StateResponse.decode(message).diagnostics[0].summary).toBe(
      "Interrupted during read of acme_census.",
    );
  }, 60_000);
  session.destroy();
  expect(await once(child, "exit")).toEqual([0, null]);
});

it("exits when its parent dies", async () => {
  const { child, path } = await start("/bin/sh", ["-c", '"$0" "$1" & wait', process.execPath, main]);
  child.kill("SIGKILL");
  await vi.waitFor(() => expect(existsSync(path)).toBe(false), { timeout: 60_000 });
});

it("explains itself when a person runs it", async () => {
  const errors = join(folder, "stderr");
  const child = spawn("/bin/sh", ["-c", '"$0" "$1" 2>"$2"', process.execPath, main, errors]);
  expect(await once(child, "exit")).toEqual([1, null]);
  expect(readFileSync(errors, "utf8")).toContain("This is a provider for Terraform and OpenTofu");
});

// No release of either CLI allows deferral, so this is tested on the wire alone.
it("defers, where that is allowed, what needs an unknown configuration or an absent prerequisite", async () => {
  const session = (await start()).connect(terraform);
  const send = async (method, codec, request) =>
    (await call(session, `/tfplugin6.Provider/${method}`, frame(codec.encode(request).finish()))).message;
  const configure = (file) =>
    send("ConfigureProvider", wire.ConfigureRequest, { config: { msgpack: encode({ file, token: null }) } });
  const read = async (deferralAllowed) => {
    const config = { msgpack: encode({ cluster: "later", zone: null, ids: null }) };
    return wire.StateResponse.decode(
      await send("ReadDataSource", wire.ReadDataSourceRequest, {
        typeName: "acme_census",
        config,
        clientCapabilities: { deferralAllowed },
      }),
    );
  };

  await configure(new ExtData(0, Uint8Array.of(0)));
  expect((await read(true)).deferred).toEqual({ reason: 2 });
  await configure(join(folder, "cloud.json"));
  const deferred = await read(true);
  expect([deferred.deferred, deferred.diagnostics]).toEqual([{ reason: 3 }, undefined]);
  expect(decode(deferred.state.msgpack)).toMatchObject({ cluster: "later", ids: expect.any(ExtData) });
  expect(await read(false)).toMatchObject({
    diagnostics: [{ severity: 1, summary: "The cluster does not exist yet." }],
  });
});

it.for([
  ["TF_LOG=debug", true],
  ["TF_LOG_PROVIDER=debug", true],
  ["TF_LOG_CORE=debug", false],
])("writes a log only where Terraform would show it: %s", async ([setting, isLogged]) => {
  const { child, connect } = await start("env", [setting, process.execPath, main]);
  const log = text(child.stderr);
  const request = { typeName: "acme_census", config: { msgpack: encode({ cluster: "a" }) } };
  const bytes = frame(wire.ReadDataSourceRequest.encode(request).finish());
  const session = connect(terraform);
  const { message } = await call(session, "/tfplugin6.Provider/ReadDataSource", bytes);
  session.destroy();
  child.kill();
  const [{ summary }] = wire.StateResponse.decode(message).diagnostics;
  expect((await log).includes(summary)).toBe(isLogged);
});

it("listens on loopback when it cannot make a socket in the temporary folder", async () => {
  // A file in the folder's place fails for every user, as a read-only folder does for all but root.
  const { line } = await start("env", [`TMPDIR=${main}`, process.execPath, main]);
  expect(line).toMatch(/^1\|6\|tcp\|127\.0\.0\.1:\d+\|grpc\|/);
});

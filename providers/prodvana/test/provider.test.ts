import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { harness } from "terrasmith/testing";
import { expect, onTestFinished, test } from "vitest";
import { FastClock } from "../../../src/testing/faults/fast-clock.js";
import { describeSlowWith } from "../../../test/support/tools.js";
import { loopbackCertificates } from "../../shared/simulator/certificates.js";
import { serveConnectProxy } from "../../shared/simulator/connect-proxy.js";
import { ecsRuntimeData } from "../data-sources/ecs-runtime.js";
import plugin from "../index.js";
import { locate } from "../provider.js";
import { block, ecs, inProcess, underCli } from "./fixtures/service.js";

async function start() {
  const { sim } = await inProcess();
  sim.addEcs("main");
  const read = (config, env = sim.env) =>
    harness(plugin, { config, env }).read(ecsRuntimeData, { name: "main" });
  return { sim, read };
}

test.each([
  [{ org_slug: "acme" }, "acme.grpc.runprodvana.com", 443],
  [{ org_slug: "Acme", base_domain: "" }, "acme.grpc.runprodvana.com", 443],
  [{ org_slug: "acme", base_domain: "pvn.example" }, "acme.grpc.pvn.example", 443],
  [{ org_slug: "acme", endpoint: "api.example:8443" }, "api.example", 8443],
])("%j names the server %s", (config, host, port) => {
  expect(locate(config)).toEqual({ host, port });
});

test("attributes beat variables, and may be saved as on Windows", async () => {
  const { sim, read } = await start();
  const saved = (text) => `\ufeff${text}\n`.replaceAll("\n", "\r\n  ");
  const config = {
    endpoint: saved(sim.env.PVN_APISERVER_URL),
    org_slug: saved("Acme"),
    api_token: saved(sim.env.PVN_API_TOKEN),
    ca_certificate: saved(sim.env.PVN_CA_CERTIFICATE),
  };
  const env = { PVN_APISERVER_URL: "not an address", PVN_API_TOKEN: "wrong-token" };
  expect(await read(config, env)).toMatchObject({ region: "us-east-1" });
});

test.each([
  [{ endpoint: "http://127.0.0.1:1" }, /endpoint.*host:port/s],
  [{ org_slug: "acme.runprodvana.com" }, /org_slug.*such as my-org/s],
  [{ base_domain: "pvn.example:8443" }, /base_domain.*endpoint takes a port/s],
  [{ api_token: "Bearer abcdef" }, /api_token.*the token alone/s],
  [{ ca_certificate: "./ca.pem" }, /ca_certificate.*looks like a path/s],
  [{ api_token: "wrong-token" }, /did not accept the API token.*UNAUTHENTICATED/s],
])("refuses %j", async (config, message) => {
  await expect((await start()).read(config)).rejects.toThrow(message);
});

test("says which setting is missing", async () => {
  const { read } = await start();
  await expect(read({}, {})).rejects.toThrow("Set org_slug or PVN_ORG_SLUG");
  await expect(read({ org_slug: "acme", base_domain: "localhost" }, {})).rejects.toThrow(
    "Set api_token or PVN_API_TOKEN",
  );
});

test("sends no token to a server that it does not trust", async () => {
  const clock = new FastClock(1000);
  onTestFinished(() => clock.restore());
  const { sim, read } = await start();
  await expect(read({ ca_certificate: (await loopbackCertificates()).ca })).rejects.toThrow(
    "unable to get local issuer",
  );
  expect(sim.requests).toEqual([]);
});

// Node reads NODE_EXTRA_CA_CERTS only at start, so this takes a process.
describeSlowWith(["terraform"], "the prodvana provider", (cli) => {
  test("goes through an https:// proxy", async () => {
    const { ca, server: tls } = await loopbackCertificates();
    const proxy = await serveConnectProxy({ tls });
    const folder = mkdtempSync(join(tmpdir(), "roots-"));
    onTestFinished(proxy.close);
    onTestFinished(() => rmSync(folder, { recursive: true }));
    writeFileSync(join(folder, "ca.pem"), ca);
    const env = { HTTPS_PROXY: proxy.url, NODE_EXTRA_CA_CERTS: join(folder, "ca.pem") };
    const { sim, tf } = await underCli(cli, env);
    const endpoint = sim.env.PVN_APISERVER_URL.replace("127.0.0.1", "proxied.localhost");
    await tf.apply(
      block('provider "prodvana"', { endpoint }) + block('resource "prodvana_ecs_runtime" "it"', ecs),
    );
    expect(new Set(proxy.tunnels)).toEqual(new Set([endpoint]));
  });
});

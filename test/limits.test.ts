// Input far past each limit, given to a provider that real Terraform runs with little memory.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import { workspace } from "terrasmith/testing";
import { afterAll, expect, it, onTestFinished } from "vitest";
import { agentHcl } from "../providers/anthos/test/fixtures/configurations.js";
import { getCluster } from "../providers/prodvana/api/methods.js";
import { loopbackCertificates } from "../providers/shared/simulator/certificates.js";
import { serveGrpc, serverStream } from "../providers/shared/simulator/grpc-server.js";
import { listen } from "../providers/shared/simulator/listen.js";
import { methods } from "../providers/talos/api/methods.js";
import { describeSlowWith } from "./support/tools.js";

const mebibyte = 2 ** 20;
const folder = mkdtempSync(join(tmpdir(), "limits-"));
afterAll(() => rmSync(folder, { recursive: true }));

function file(name: string, content: string): string {
  writeFileSync(join(folder, name), content, { mode: 0o700 });
  return join(folder, name);
}

// The kernel caps all of the process's data, buffers included. V8 is told, as it is in a container.
const cappedNode = file(
  "node",
  `#!/bin/sh\nulimit -d ${384 * 1024}\nexec "${process.execPath}" --max-old-space-size=192 "$@"\n`,
);

function* forever<T>(item: T): Generator<T> {
  for (;;) yield item;
}

/** Ten levels of ten aliases each: ten thousand million items. */
const aliasBomb = Array.from({ length: 10 }, (_item, level) => {
  const item = level === 0 ? "text" : `*a${level - 1}`;
  return `a${level}: &a${level} [${Array(10).fill(item).join(", ")}]\n`;
}).join("");

const manyLines = Array.from({ length: 300_000 }, (_item, at) => `  line ${at} ${"x".repeat(50)}\n`).join("");

const { ca, server: tls, client } = await loopbackCertificates();

async function grpcServer(route): Promise<string> {
  const { port, close } = await serveGrpc({ routes: [route], tls });
  onTestFinished(close);
  return `127.0.0.1:${port}`;
}

describeSlowWith(["terraform"], "under a memory cap", (cli) => {
  async function refusal(name: string, hcl: string): Promise<string> {
    const providers = { [name]: new URL(`../providers/${name}/index.ts`, import.meta.url) };
    const tf = await workspace({ cli, providers, env: { TERRASMITH_NODE: cappedNode } });
    onTestFinished(() => tf.close());
    return tf.apply(hcl).then(
      () => "It was accepted.",
      (error) => error.message,
    );
  }

  it("a huge message from Terraform is refused", async () => {
    const huge = file("huge.txt", "x".repeat(300 * mebibyte));
    const hcl = `resource "enos_local_exec" "it" { content = file("${huge}") }`;
    expect(await refusal("enos", hcl)).toMatch(/over the limit of 256 MiB/);
  });

  it("a value that is nested too deeply is refused", async () => {
    const deep = file("deep.json", `${"[".repeat(300)}${"]".repeat(300)}`);
    const hcl = `resource "enos_host_info" "it" { transport = jsondecode(file("${deep}")) }`;
    expect(await refusal("enos", hcl)).toMatch(/more than 200 levels/);
  });

  it("an endless HTTP reply is refused", async () => {
    const { port, close } = await listen(
      createServer((_request, response) =>
        Readable.from(forever(Buffer.alloc(mebibyte, "["))).pipe(response),
      ),
    );
    onTestFinished(close);
    const url = `http://127.0.0.1:${port}`;
    const hcl = `
      provider "ocm" {
        url           = "${url}"
        token_url     = "${url}"
        client_id     = "robot"
        client_secret = "a-client-secret"
      }
      data "ocm_versions" "it" {}`;
    expect(await refusal("ocm", hcl)).toMatch(/larger than the limit of 32 MiB/);
  });

  it("a huge gRPC reply is refused", async () => {
    const endpoint = await grpcServer({
      path: getCluster.path,
      async *serve() {
        yield Buffer.alloc(400 * mebibyte);
      },
    });
    const hcl = `
      provider "prodvana" {
        endpoint       = "${endpoint}"
        ca_certificate = ${JSON.stringify(ca)}
      }
      data "prodvana_ecs_runtime" "it" { name = "main" }`;
    expect(await refusal("prodvana", hcl)).toMatch(/larger than the limit of 32 MiB/);
  });

  it.for([
    ["never ends", () => forever(Buffer.alloc(mebibyte)), /larger than the limit of 4 MiB/],
    [
      "unpacks to 2 GiB",
      () => Array(128).fill(gzipSync(Buffer.alloc(16 * mebibyte))),
      /unpacks to more than the limit of 4 MiB/,
    ],
  ])("an archive that %s is refused", async ([, pieces, message]) => {
    const endpoint = await grpcServer(
      serverStream(methods.kubeconfig, async function* () {
        for (const bytes of pieces()) yield await new Promise((next) => setImmediate(next, { bytes }));
      }),
    );
    const hcl = `
      data "talos_kubeconfig" "it" {
        endpoint    = "${endpoint}"
        machine_ca  = ${JSON.stringify(ca)}
        machine_crt = ${JSON.stringify(client.cert)}
        machine_key = ${JSON.stringify(client.key)}
      }`;
    expect(await refusal("talos", hcl)).toMatch(message);
  });

  const yaml = [
    ["too many aliases", aliasBomb, /1000 (uses of )?aliases/],
    ["too many levels", `a: ${"[".repeat(mebibyte / 2)}`, /more than 100 levels/],
    ["too many items", `a: [${"1,".repeat(mebibyte)}]`, /limit of \d+ YAML tokens/],
    ["too many bytes", `a: |\n${manyLines}`, /larger than the limit of \d+ MiB/],
  ];

  it.for(yaml)("a patch with %s is refused", async ([, text, message]) => {
    const hcl = `
      resource "talos_gen_config" "it" {
        cluster_name     = "demo"
        cluster_endpoint = "https://127.0.0.1:6443"
        config_patch     = [file("${file("patch.yaml", text)}")]
      }`;
    expect(await refusal("talos", hcl)).toMatch(message);
  });

  const withKubeconfig = (text: string): string => `
    provider "anthos" {
      hub_url      = "http://127.0.0.1:1"
      access_token = "an-access-token"
    }
    ${agentHcl({ k8s_config_file: file("kubeconfig", text) })}`;

  it.for(yaml)("a kubeconfig with %s is refused", async ([, text, message]) => {
    expect(await refusal("anthos", withKubeconfig(text))).toMatch(message);
  });

  it("a credential plugin that never stops printing is refused", async () => {
    const exec = { apiVersion: "client.authentication.k8s.io/v1", command: "yes", interactiveMode: "Never" };
    const kubeconfig = {
      "current-context": "it",
      contexts: [{ name: "it", context: { cluster: "it", user: "it" } }],
      clusters: [{ name: "it", cluster: { server: "https://127.0.0.1:1" } }],
      users: [{ name: "it", user: { exec } }],
    };
    expect(await refusal("anthos", withKubeconfig(JSON.stringify(kubeconfig)))).toMatch(/limit of 1 MiB/);
  });

  it.for(["yes", "cat /dev/zero"])("the endless output of `%s` is refused", async (command) => {
    const hcl = `resource "enos_local_exec" "it" { inline = ["${command}"] }`;
    expect(await refusal("enos", hcl)).toMatch(/passed the limit of 16 MiB/);
  });
});

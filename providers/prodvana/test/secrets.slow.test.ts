import { assertNoSecrets, secretMarker, storedTexts } from "terrasmith/testing";
import { expect, test, vi } from "vitest";
import { describeWith } from "../../../test/support/tools.js";
import { GrpcStatus } from "../../shared/simulator/grpc-server.js";
import { block, ecs, underCli } from "./fixtures/service.js";

describeWith(["terraform"], "secrets", (cli) => {
  test("stay out of logs and errors even if the service echoes them, and write-only ones out of files", async () => {
    const [stored, writeOnly] = [secretMarker("stored"), secretMarker("write-only")];
    const { sim, tf } = await underCli(cli, {
      TF_LOG: "trace",
      TF_VAR_stored: `${stored}\n`,
      TF_VAR_write_only: `${writeOnly}\n`,
    });
    const runtime = (name, line) =>
      block(`resource "prodvana_ecs_runtime" "${name}"`, { ...ecs, name, secret_key: null }).replace(
        "secret_key = null",
        line,
      );
    await tf.write(
      block('variable "stored"', { sensitive: true }) +
        block('variable "write_only"', { sensitive: true, ephemeral: true }) +
        runtime("a", "secret_key = var.stored") +
        runtime("b", "secret_key_wo = var.write_only") +
        block('resource "prodvana_k8s_runtime" "c"', { name: "c", labels: [{ label: "a", value: "1" }] }),
    );

    const { organisation, env } = sim;
    const link = organisation.link.bind(organisation);
    vi.spyOn(organisation, "link").mockImplementation((request) => {
      const reply = link(request);
      const key = request.auth.ecs?.secretKey;
      return key
        ? { ...reply, success: false, msg: `bad key ${key} (${btoa(key)}) from ${env.PVN_API_TOKEN}` }
        : reply;
    });
    vi.spyOn(organisation, "configure").mockImplementation(() => {
      throw new GrpcStatus("INTERNAL", `no agent has ${sim.runtimes.get("c").agentToken}`);
    });
    const failed = await tf.run(["apply", "-auto-approve", "-no-color"]);
    expect(failed.stderr.match(/bad\s+key|no\s+agent\s+has/g)).toHaveLength(3);
    const firstAgent = sim.runtimes.get("c").agentToken;

    vi.restoreAllMocks();
    const planned = await tf.run(["plan", "-out=saved.tfplan"]);
    const applied = await tf.run(["apply", "saved.tfplan"]);
    expect(applied.code).toBe(0);
    expect(sim.runtimes.get("b").auth.ecs.secretKey).toBe(writeOnly);

    const output = [failed, planned, applied].map(({ stdout, stderr }) => stdout + stderr).join("");
    const agents = [firstAgent, sim.runtimes.get("c").agentToken];
    assertNoSecrets([stored, writeOnly, env.PVN_API_TOKEN, ...agents], { output, logs: tf.logs });
    assertNoSecrets([writeOnly, env.PVN_API_TOKEN], storedTexts(tf.dir));
  });

  test("of registries and of a managed runtime stay out of logs and errors that echo them", async () => {
    const secrets = Object.fromEntries(
      ["password", "aws", "proxy", "basic"].map((name) => [name, secretMarker(name)]),
    );
    const { sim, tf } = await underCli(cli, { TF_LOG: "trace", TF_VAR_secrets: JSON.stringify(secrets) });
    await tf.write(`
      variable "secrets" {
        type      = map(string)
        sensitive = true
      }
      variable "kube_host" {}
      variable "kube_token" {}
      variable "kube_ca_certificate" {}
      resource "prodvana_container_registry" "a" {
        name     = "a"
        url      = "https://images.invalid"
        username = "ci"
        password = var.secrets.password
      }
      resource "prodvana_ecr_registry" "b" {
        name             = "b"
        region           = "us-east-1"
        credentials_auth = { access_key_id = "AKIA", secret_access_key = var.secrets.aws }
      }
      resource "prodvana_managed_k8s_runtime" "c" {
        name                   = "c"
        host                   = var.kube_host
        token                  = var.kube_token
        password               = var.secrets.basic
        cluster_ca_certificate = var.kube_ca_certificate
        agent_env              = { PROXY_PASSWORD = var.secrets.proxy }
      }`);
    const echo = (what) => {
      throw new GrpcStatus("INVALID_ARGUMENT", `echoed ${JSON.stringify(what)}`);
    };
    vi.spyOn(sim.registries, "put").mockImplementation(echo);
    vi.spyOn(sim.organisation, "status").mockImplementation(() =>
      echo(sim.cluster.requests.slice(-1).map(({ headers, json }) => [headers.authorization, json])),
    );
    const failed = await tf.run(["apply", "-auto-approve", "-no-color"]);
    expect(failed.stderr.match(/echoed/g).length).toBeGreaterThanOrEqual(3);
    const firstAgent = sim.runtimes.get("c").agentToken;

    vi.restoreAllMocks();
    const applied = await tf.run(["apply", "-auto-approve", "-no-color"]);
    expect(applied.code).toBe(0);
    const output = [failed, applied].map(({ stdout, stderr }) => stdout + stderr).join("");
    const agents = [firstAgent, sim.runtimes.get("c").agentToken];
    assertNoSecrets([...Object.values(secrets), sim.kube.token, ...agents], { output, logs: tf.logs });
    assertNoSecrets(agents, storedTexts(tf.dir));
  });
});

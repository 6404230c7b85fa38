import { join } from "node:path";
import { assertNoSecrets, secretMarker, storedTexts } from "terrasmith/testing";
import { expect, it, onTestFinished } from "vitest";
import { describeWith } from "../../../test/support/tools.js";
import { simulate } from "../simulator/index.js";
import { sshdForTest } from "./fixtures/api.js";
import { simulatedTransports, workspaceForTest } from "./fixtures/harness.js";
import { keygen } from "./fixtures/sshd.js";

const hcl = `
  variable "secrets" {
    type      = map(string)
    sensitive = true
  }
  variable "transports" { type = any }
  provider "enos" { transport = var.transports }
  locals {
    kinds       = toset(["ssh", "kubernetes", "nomad"])
    environment = { ONE = var.secrets.line, MANY = var.secrets.lines }
    leak        = "echo \\"$ONE\\"; echo \\"$MANY\\" >&2; printf %s \\"$ONE\\" | base64; echo shown; exit 1"
  }
  resource "enos_file" "written" {
    for_each    = local.kinds
    transport   = { (each.key) = {} }
    content     = var.secrets.file
    destination = "~/\${each.key}"
  }
  resource "enos_remote_exec" "fails" {
    for_each    = local.kinds
    transport   = { (each.key) = {} }
    environment = local.environment
    content     = "# \${var.secrets.script}\\n\${local.leak}"
  }
  resource "enos_local_exec" "fails" {
    environment = local.environment
    inline      = [local.leak]
  }
  resource "enos_host_info" "refused" {
    for_each = {
      ssh        = { user = "stranger", connect_timeout = "0s" }
      kubernetes = { pod = "absent" }
      nomad      = { task_name = "absent" }
    }
    transport = { (each.key) = each.value }
  }`;

describeWith(["terraform", "sshd"], "enos secrets", (cli) => {
  it("reach no log, diagnostic or state, through successes and failures on every transport", async () => {
    const [sshd, simulation] = await Promise.all([sshdForTest(), simulate()]);
    onTestFinished(simulation.close);
    const passphrase = secretMarker("passphrase");
    const key = keygen(join(sshd.dir, "locked"), "-N", passphrase, "-a", "1");
    sshd.authorize(key.publicKey);
    const given = simulation.variables;
    const transports = {
      ssh: { ...sshd.transport, private_key: key.privateKey, passphrase },
      ...simulatedTransports(given),
    };
    const lines = [secretMarker("first"), secretMarker("second")];
    const secrets = {
      line: secretMarker("line"),
      lines: lines.join("\n"),
      file: secretMarker("file"),
      script: secretMarker("script"),
    };
    const variables = { secrets: JSON.stringify(secrets), transports: JSON.stringify(transports) };
    const tf = await workspaceForTest(cli, { variables, env: { TF_LOG: "trace" } });
    await tf.write(hcl);

    const { stdout, stderr } = await tf.run(["apply", "-auto-approve", "-no-color"]);
    expect(stderr.match(/Error: /g)).toHaveLength(7);
    expect(stderr.match(/^shown$/gm)).toHaveLength(4);
    expect(stdout.match(/Creation complete/g)).toHaveLength(3);
    const kubernetesToken = JSON.parse(atob(given.kubeconfig_base64)).users[0].user.token;
    const credentials = [key.privateKey, passphrase, kubernetesToken, given.nomad_secret_id];
    assertNoSecrets([...credentials, ...lines, ...Object.values(secrets)], { logs: tf.logs, stdout, stderr });
    assertNoSecrets(credentials, storedTexts(tf.dir));
  });
});

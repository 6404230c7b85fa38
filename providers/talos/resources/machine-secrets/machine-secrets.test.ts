import { X509Certificate } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Unknown } from "terrasmith";
import { assertNoSecrets, harness } from "terrasmith/testing";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { stringify } from "yaml";
import { describeSlowWith } from "../../../../test/support/tools.js";
import { readCredentials } from "../../api/credentials.js";
import { decodeCredentials } from "../../common/client-configuration.js";
import plugin from "../../index.js";
import { failure } from "../../test/fixtures/lab.js";
import { recorded } from "../../test/fixtures/recorded.js";
import { parsed, talosctlFolder } from "../../test/fixtures/talosctl.js";
import { genConfig } from "../gen-config/index.js";
import { fromGenConfig } from "./existing.js";
import { machineSecretsResource } from "./index.js";

const DAY = 86_400_000;
const resource = (h = harness(plugin)) => h.resource(machineSecretsResource);
const certificate = (state) => new X509Certificate(atob(state.client_configuration.client_certificate));

/** That the administrator's key and certificate belong together, and to this cluster. */
function expectAdmin(state) {
  const { ca } = readCredentials(decodeCredentials(state));
  expect(ca).toBe(atob(state.machine_secrets.certs.os.cert));
  const issued = certificate(state);
  expect([issued.subject, issued.verify(new X509Certificate(ca).publicKey)]).toEqual(["O=os:admin", true]);
  expect(Math.round((Date.parse(issued.validTo) - Date.now()) / DAY)).toBe(365);
}

it("plans Talos 1.13 by default", async () => {
  expect((await resource().plan({})).planned.talos_version).toBe("v1.13");
});

it("keeps its secrets through every edit of talos_version, down as well as up", async () => {
  const h = harness(plugin);
  const secrets = resource(h);
  const { state: first } = await secrets.apply({ talos_version: "v1.6.8" });
  expectAdmin(first);
  expect(first.id).toBe("machine_secrets");
  expect(first.machine_secrets.secrets.aescbc_encryption_secret).toBeUndefined();
  expect((await secrets.apply({})).action).toBe("none");

  const unknown = await secrets.plan({ talos_version: Unknown });
  expect([unknown.action, unknown.planned.machine_secrets]).toEqual(["update", first.machine_secrets]);
  for (const talos_version of ["v1.6", "1.14", "v1.12", "v1.2"]) {
    expect(h.warnings).toEqual([]);
    expect(await secrets.apply({ talos_version })).toEqual({
      action: "update",
      state: { ...first, talos_version },
    });
  }
  expect(h.warnings.join()).toContain("no AES-CBC key");
});

it("has an AES-CBC key and an empty secretbox key for Talos 1.2", async () => {
  const { state } = await resource().apply({ talos_version: "v1.2.0" });
  expect(state.machine_secrets.secrets).toMatchObject({
    aescbc_encryption_secret: expect.stringMatching(/^\S{43}=$/),
    secretbox_encryption_secret: "",
  });
});

it.each([335, 400])(
  "renews the administrator's certificate, and nothing else, after %i days",
  async (days) => {
    onTestFinished(() => void vi.useRealTimers());
    const secrets = resource();
    const config = { talos_version: "v1.6" };
    const { state: first } = await secrets.apply(config);
    const start = Date.now();
    vi.setSystemTime(start + 330 * DAY);
    expect((await secrets.plan(config)).action).toBe("none");

    vi.setSystemTime(start + days * DAY);
    const { action, state } = await secrets.apply(config);
    expect([action, state.machine_secrets]).toEqual(["update", first.machine_secrets]);
    expect(state.client_configuration.client_key).not.toBe(first.client_configuration.client_key);
    expectAdmin(state);
  },
);

describe("existing secrets", () => {
  const { cluster, secrets, trustdinfo, certs } = recorded.machine_secrets;
  const pair = ({ cert, key }) => ({ crt: cert, key });
  const bundle = {
    cluster,
    secrets: {
      bootstraptoken: secrets.bootstrap_token,
      secretboxencryptionsecret: secrets.secretbox_encryption_secret,
    },
    trustdinfo,
    certs: {
      etcd: pair(certs.etcd),
      k8s: pair(certs.k8s),
      k8saggregator: pair(certs.k8s_aggregator),
      k8sserviceaccount: certs.k8s_serviceaccount,
      os: pair(certs.os),
    },
  };
  const text = stringify(bundle, { lineWidth: 0 });
  const expected = {
    ...recorded.machine_secrets,
    secrets: { ...secrets, aescbc_encryption_secret: undefined },
  };

  function file(content: string | Buffer) {
    const dir = mkdtempSync(join(tmpdir(), "talos-secrets-"));
    onTestFinished(() => rmSync(dir, { recursive: true }));
    writeFileSync(join(dir, "secrets.yaml"), content);
    return join(dir, "secrets.yaml");
  }

  it.each([
    ["as written", text],
    ["saved on Windows", `\uFEFF${text.replaceAll("\n", "\r\n")}`],
    ["with folded base64", text.replace(/(?<=^( +)key: \S{60})/gm, "\n$1  ")],
    ["as JSON", JSON.stringify(bundle)],
  ])("are imported from a file %s, and kept under any version", async (_, content) => {
    const imported = resource();
    const state = await imported.import(file(content));
    expect([state.talos_version, state.machine_secrets]).toEqual(["v1.3", expected]);
    expectAdmin(state);
    expect((await imported.plan({})).action).toBe("none");
    expect((await imported.apply({ talos_version: "v1.13" })).state).toEqual({
      ...state,
      talos_version: "v1.13",
    });
  });

  it.each([
    ["it has no secrets.bootstraptoken", ""],
    ["it has no certs.os.key", text.slice(0, text.lastIndexOf("    key:"))],
    ["it is a machine configuration", "machine: {token: a}"],
    ["encrypted with SOPS", `${text}sops: {version: 3}`],
    ["more than one YAML document", `${text}---\n${text}`],
    ["its certs.etcd.key must be base64", text.replace(certs.etcd.key, certs.etcd.key.slice(0, -1))],
    ["not the key of the certificate", text.replace(certs.os.key, certs.etcd.key)],
    ["line ", text.replace("token: ", 'token: "')],
    ["utf-8", Buffer.from(`\uFEFF${text}`, "utf16le")],
    ["limit of 1 MiB", "#".repeat(2 ** 20 + 1)],
  ])("are refused, and not quoted, where the cause is: %s", async (cause, content) => {
    const error = await failure(resource().import(file(content)));
    expect(error).toContain(cause);
    assertNoSecrets([trustdinfo.token, secrets.bootstrap_token, certs.os.key, certs.etcd.key], { error });
  });

  it("cannot be imported from a path that is no file", async () => {
    await expect(resource().import("machine_secrets")).rejects.toThrow(/ENOENT.*path of a file/s);
    await expect(resource().import(tmpdir())).rejects.toThrow("it is not a file");
  });

  it.each([
    ["secretbox", "v1.3"],
    ["aescbc", "v1.2"],
  ])("with a %s key are upgraded from state version 0", async (kind, talos_version) => {
    const upgraded = resource();
    const machine_secrets = text.replace("secretbox", kind);
    const state = await upgraded.restore(
      { id: cluster.id, talos_version: null, machine_secrets },
      { version: 0 },
    );
    expect(state).toMatchObject({
      id: "machine_secrets",
      talos_version,
      machine_secrets: { cluster, certs },
    });
    expect(state.machine_secrets.secrets[`${kind}_encryption_secret`]).toBe(
      secrets.secretbox_encryption_secret,
    );
    expectAdmin(state);
    expect((await upgraded.plan({})).action).toBe("none");
  });

  it("are not moved from a talos_gen_config whose patch deleted one", async () => {
    const { state } = await harness(plugin)
      .resource(genConfig)
      .apply({
        cluster_name: "lab",
        cluster_endpoint: "https://127.0.0.1:6443",
        config_patch_control_plane: ["cluster: {etcd: {$patch: delete}}"],
      });
    await expect(fromGenConfig(state)).rejects.toThrow("has no cluster.etcd.ca.crt, cluster.etcd.ca.key");
  });
});

describeSlowWith(["talosctl"], "with talosctl as the oracle", (program) => {
  const talosctl = talosctlFolder(program);

  it("imports the file that it writes", async () => {
    await talosctl.run("gen", "secrets");
    const [{ certs, trustdinfo }] = parsed(talosctl.read("secrets.yaml"));
    const state = await resource().import(talosctl.path("secrets.yaml"));
    expect(state.machine_secrets).toMatchObject({
      trustdinfo,
      certs: { k8s_serviceaccount: certs.k8sserviceaccount },
    });
    expectAdmin(state);
  });
});

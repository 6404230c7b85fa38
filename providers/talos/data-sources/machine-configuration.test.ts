import { Unknown } from "terrasmith";
import { assertNoSecrets, harness, secretMarker } from "terrasmith/testing";
import { describe, expect, it } from "vitest";
import { validateConfiguration } from "../common/machine-config/generate/validate.js";
import { ephemeralMachineConfiguration } from "../ephemeral/machine-configuration.js";
import plugin from "../index.js";
import { failure } from "../test/fixtures/lab.js";
import { recorded, secretsWith, sha256 } from "../test/fixtures/recorded.js";
import { parsed } from "../test/fixtures/talosctl.js";
import { machineConfigurationSource } from "./machine-configuration.js";

const { machine_secrets } = recorded;
const base = {
  cluster_name: "lab",
  cluster_endpoint: "https://10.0.0.1:6443",
  machine_type: "controlplane",
  machine_secrets,
};

async function read(change = {}) {
  const h = harness(plugin);
  const state = await h.read(machineConfigurationSource, { ...base, ...change });
  return { state, text: state.machine_configuration, warnings: h.warnings.join("\n") };
}

it.each(recorded.machineConfigurations)(
  "has the origin's bytes for $given",
  async ({ given, sha256: digest }) => {
    expect(sha256((await read(given)).text)).toBe(digest);
  },
);

it("gives back the origin's defaults without a warning, and the same text when it is ephemeral", async () => {
  const { state, text, warnings } = await read();
  const defaults = { talos_version: "v1.13", kubernetes_version: "1.36.0", machine_configuration: text };
  expect([state, warnings]).toMatchObject([{ id: "lab", ...defaults }, ""]);
  expect(await harness(plugin).open(ephemeralMachineConfiguration, base)).toMatchObject(defaults);
  const unset = await harness(plugin).open(ephemeralMachineConfiguration, {
    ...base,
    kubernetes_version: "",
  });
  expect(unset.machine_configuration).toBe(text);
});

it("gives the same text for wrapped base64, pasted white space and null patches", async () => {
  const wrapped = secretsWith(({ certs }) => {
    certs.k8s.key = certs.k8s.key.replace(/.{76}/g, "$&\r\n");
  });
  const { text } = await read({
    machine_secrets: wrapped,
    cluster_endpoint: `${base.cluster_endpoint}\n`,
    talos_version: "V1.13\n",
    kubernetes_version: " v1.36.0\n",
    config_patches: [null, ""],
  });
  expect(text).toBe((await read()).text);
});

it.each(["docs", "examples"])("accepts %s, warns, and writes no comments", async (name) => {
  const { text, warnings } = await read({ [name]: true });
  expect([text, warnings]).toEqual([
    (await read()).text,
    expect.stringContaining(`${name} = true has no effect`),
  ]);
});

describe("the 1.14 format", () => {
  const documents = async (change) => parsed((await read({ talos_version: "v1.14", ...change })).text);
  const find = (all, wanted) => all.find(({ kind }) => kind === wanted);

  it("installs from the Image Factory, and leaves the Kubernetes version as it was", async () => {
    const all = await documents({});
    expect(find(all, "UnattendedInstallConfig")).toMatchObject({
      installer: { image: expect.stringMatching(/^factory\.talos\.dev\/metal-installer\/\w{64}:v1\.14\.0$/) },
      provisioning: { diskSelector: { match: 'disk.dev_path == "/dev/sda"' } },
    });
    expect(find(all, "KubeAPIServerConfig").image).toBe("registry.k8s.io/kube-apiserver:v1.36.0");
    expect(find(all, "KubeAPIServerCAConfig").issuingCA.key).toBe(atob(machine_secrets.certs.k8s.key));
  });

  it("gives a worker no key", async () => {
    const { text } = await read({ talos_version: "v1.14", machine_type: "worker" });
    const keys = Object.values(machine_secrets.certs).map(({ key }) => atob(key));
    assertNoSecrets([...keys, machine_secrets.secrets.secretbox_encryption_secret], { text });
    expect(find(parsed(text), "KubeAPIServerCAConfig").acceptedCAs).toEqual([
      atob(machine_secrets.certs.k8s.cert),
    ]);
  });

  it("keeps an AES-CBC key as one", async () => {
    const both = secretsWith(({ secrets }) =>
      Object.assign(secrets, { aescbc_encryption_secret: "b2xkIGtleQ==" }),
    );
    const { config } = find(await documents({ machine_secrets: both }), "KubeEtcdEncryptionConfig");
    expect(config.resources[0].providers).toEqual([
      { secretbox: { keys: [{ name: "key2", secret: both.secrets.secretbox_encryption_secret }] } },
      { aescbc: { keys: [{ name: "key1", secret: "b2xkIGtleQ==" }] } },
    ]);
  });

  it("warns of a Kubernetes setting in its old place, and refuses two host names", async () => {
    const patched = (patch) => read({ talos_version: "v1.14", config_patches: [patch] });
    const { warnings } = await patched("cluster: {proxy: {disabled: true}}");
    expect(warnings).toContain("cluster.proxy is set beside the KubeProxyConfig");
    await expect(patched("machine: {network: {hostname: a}}")).rejects.toThrow("beside the HostnameConfig");
  });

  it("serves a later Talos too, with a warning", async () => {
    const { text, warnings } = await read({ talos_version: "v1.15" });
    expect([text, warnings]).toEqual([
      (await read({ talos_version: "v1.14" })).text,
      expect.stringContaining("newest format"),
    ]);
  });
});

it("warns when the format leaves out the key that etcd is encrypted with, until a patch puts it back", async () => {
  const key = btoa("k".repeat(32));
  const old = secretsWith(({ secrets }) =>
    Object.assign(secrets, { aescbc_encryption_secret: key, secretbox_encryption_secret: "" }),
  );
  expect((await read({ machine_secrets: old })).warnings).toContain("cluster.aescbcEncryptionSecret");
  const config_patches = [`cluster: {aescbcEncryptionSecret: "${key}"}`];
  expect((await read({ machine_secrets: old, config_patches })).warnings).toBe("");
});

it("refuses a wrong patch while other arguments are unknown, but none that they could make right", async () => {
  const validate = (config_patches, more = {}) =>
    validateConfiguration({
      config: { ...base, machine_secrets: Unknown, config_patches, ...more },
      warn() {},
      redact() {},
    });
  const wrong = "machine: {hostname: a}";
  await expect(validate([wrong])).rejects.toThrow(/config_patches\[0\].*machine\.hostname/);
  await expect(validate([Unknown, wrong])).rejects.toThrow(/config_patches\[1\].*machine\.hostname/);
  await expect(validate(["a: ["], { talos_version: Unknown })).rejects.toThrow(/config_patches\[0\].*line 1/);

  const dependent = ["machine: {nodeLabels: {a: {$patch: delete}}}", "[{op: remove, path: /debug}]"];
  await expect(validate([Unknown, ...dependent])).resolves.toBeUndefined();
  await expect(validate(["@written-by-the-apply.yaml"])).resolves.toBeUndefined();
});

it.each([
  [{ cluster_name: "" }, /cluster_name.*not be empty/s],
  [{ cluster_endpoint: "10.0.0.1:6443" }, /cluster_endpoint.*https:\/\//s],
  [{ machine_type: "init" }, /machine_type.*controlplane/s],
  [{ talos_version: "latest" }, /talos_version.*such as "v1.12"/s],
  [{ config_patches: ["@missing.yaml"] }, /config_patches\[0\].*ENOENT/s],
])("refuses %j", async (change, message) => {
  await expect(read(change)).rejects.toThrow(message);
});

it("quotes no secret when it refuses a key or a patch", async () => {
  const pem = atob(machine_secrets.certs.os.key);
  const plain = await failure(
    read({ machine_secrets: secretsWith(({ certs }) => Object.assign(certs.os, { key: pem })) }),
  );
  expect(plain).toMatch(/certs\.os\.key.*base64encode/s);
  const password = secretMarker("password");
  const test = JSON.stringify([{ op: "test", path: "/machine/token", value: password }]);
  const errors = {
    plain,
    syntax: await failure(read({ config_patches: [`machine: {token: "${password}`] })),
    test: await failure(read({ talos_version: "v1.11", config_patches: [test] })),
  };
  assertNoSecrets([pem, password, machine_secrets.trustdinfo.token], errors);
});

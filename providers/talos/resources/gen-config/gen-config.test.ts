import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Unknown } from "terrasmith";
import { harness } from "terrasmith/testing";
import { describe, expect, it, onTestFinished } from "vitest";
import { describeSlowWith } from "../../../../test/support/tools.js";
import plugin from "../../index.js";
import { parsed, secretsBundle, talosctlFolder } from "../../test/fixtures/talosctl.js";
import { genConfig } from "./index.js";

const resource = () => harness(plugin).resource(genConfig);
const base = { cluster_name: "lab", cluster_endpoint: "https://127.0.0.1:6443" };
const secrets = (state) => secretsBundle(state.control_plane_config);
const machine = (text: string) => parsed(text)[0].machine;

describeSlowWith(["talosctl"], "with talosctl as the oracle", (program) => {
  const talosctl = talosctlFolder(program);

  it("has the origin's defaults, and applies common patches before a type's own", async () => {
    const [common, controlPlane, worker] = [
      "machine: {certSANs: [both], sysctls: {a: 1}}",
      '[{"op":"add","path":"/machine/certSANs/-","value":"cp"},{"op":"add","path":"/machine/sysctls/b","value":2}]',
      "machine: {certSANs: [worker]}",
    ];
    const endpoint = "https://API.Example.com:6443";
    const patches = {
      config_patch: [common],
      config_patch_control_plane: [controlPlane],
      config_patch_worker: [worker],
    };
    const { state } = await resource().apply({ cluster_name: "007", cluster_endpoint: endpoint, ...patches });

    talosctl.write("secrets.yaml", JSON.stringify(secrets(state)));
    await talosctl.run(
      ...["gen", "config", "007", endpoint, "--with-secrets=secrets.yaml", "--talos-version=v1.2"],
      ...["--kubernetes-version=1.25.1", "--install-image=ghcr.io/siderolabs/installer:v1.2.3"],
      ...[
        `--config-patch=${common}`,
        `--config-patch-control-plane=${controlPlane}`,
        `--config-patch-worker=${worker}`,
      ],
    );
    expect(parsed(state.control_plane_config)).toEqual(parsed(talosctl.read("controlplane.yaml")));
    expect(parsed(state.worker_config)).toEqual(parsed(talosctl.read("worker.yaml")));

    talosctl.write("ours", state.talos_config);
    const info = JSON.parse(await talosctl.run("config", "info", "--talosconfig=ours", "--output=json"));
    expect(info).toMatchObject({ context: "007", endpoints: ["127.0.0.1"], roles: ["os:admin"] });
  });
});

describe("an edit keeps the secrets", () => {
  it("whichever attribute it changes, and undoing it gives the first text back", async () => {
    const cluster = resource();
    const { state: first } = await cluster.apply(base);
    for (const edit of [
      { cluster_name: "renamed" },
      { cluster_endpoint: "https://127.0.0.1:7443" },
      { talos_version: "v1.12.6" },
      { kubernetes_version: "v1.35.2" },
      { install_disk: "/dev/vda" },
      { install_image: "registry.example/installer:v1" },
      { dns_domain: "lab.internal" },
      { persist: false },
      { with_cluster_discovery: false },
      { with_kubespan: true },
      { additional_sans: ["lab.example"] },
      { registry_mirrors: { "docker.io": "http://mirror.example" } },
      { config_patch: ["debug: true"] },
    ]) {
      const { action, state } = await cluster.apply({ ...base, ...edit });
      expect([action, secrets(state)]).toEqual(["update", secrets(first)]);
      expect(state.control_plane_config).not.toBe(first.control_plane_config);
      const name = edit.cluster_name ?? "lab";
      expect(parsed(state.talos_config)).toEqual([
        { context: name, contexts: { [name]: parsed(first.talos_config)[0].contexts.lab } },
      ]);
      expect((await cluster.apply(base)).state).toEqual(first);
    }
  });

  it("when its value is unknown at plan", async () => {
    const cluster = resource();
    const atPlan = { ...base, config_patch: [Unknown] };
    const { state: first } = await cluster.apply({ ...base, config_patch: ["{}"] }, { atPlan });
    const { state } = await cluster.apply({ ...base, config_patch: ["debug: true"] }, { atPlan });
    expect([secrets(state), parsed(state.worker_config)[0].debug]).toEqual([secrets(first), true]);
  });

  it("when a patch has removed one from the configuration, or has put in its own", async () => {
    const cluster = resource();
    const { state: first } = await cluster.apply(base);
    const patch =
      "cluster: {etcd: {$patch: delete}, secret: {$patch: delete}, token: abcdef.0123456789abcdef}";
    await cluster.apply({ ...base, config_patch: [patch] });
    const expected = secrets(first);
    expected.secrets.bootstraptoken = "abcdef.0123456789abcdef";
    expect(secrets((await cluster.apply(base)).state)).toEqual(expected);
  });

  it("in state that the origin wrote, where an unset attribute may hold an older value", async () => {
    const stored = JSON.parse(
      readFileSync(
        new URL("../../test/fixtures/states/origin-gen-config.state.json", import.meta.url),
        "utf8",
      ),
    );
    const origin = { ...stored.resources[0].instances[0].attributes, install_disk: "/dev/vda" };
    const cluster = resource();
    await cluster.restore(origin);
    expect((await cluster.apply(base)).action).toBe("none");
    expect(
      (await cluster.apply(base, { atPlan: { ...base, cluster_name: Unknown } })).state.install_disk,
    ).toBe("/dev/vda");
    expect((await cluster.apply({ ...base, additional_sans: [] })).state.control_plane_config).toBe(
      origin.control_plane_config,
    );

    const { action, state } = await cluster.apply({
      ...base,
      talos_version: "v1.12",
      install_disk: "/dev/vdb",
    });
    expect([action, secrets(state), state.talos_config]).toEqual([
      "update",
      secrets(origin),
      origin.talos_config,
    ]);
    expect(secrets(state).secrets.aescbcencryptionsecret).toBeTruthy();
    expect(machine(state.worker_config).install.disk).toBe("/dev/vdb");
  });
});

it("follows a patch file, and does not need it while nothing changes", async () => {
  const dir = mkdtempSync(join(tmpdir(), "talos-patch-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const file = join(dir, "patch.yaml");
  const config = { ...base, config_patch_worker: [`@${file}`] };
  const cluster = resource();
  await expect(cluster.apply(config)).rejects.toThrow(
    /Cannot read the file that config_patch_worker\[0\] names.*ENOENT/s,
  );

  for (const encoding of ["latin1", "utf16le"]) {
    writeFileSync(file, "machine: {nodeLabels: {site: Zürich}}", encoding);
    await expect(cluster.plan(config)).rejects.toThrow(/config_patch_worker\[0\] names.*not UTF-8 text/s);
  }

  writeFileSync(file, "\uFEFFmachine:\r\n  certSANs: [a]\r\n");
  const { state: first } = await cluster.apply(config);
  writeFileSync(file, "machine: {certSANs: [b]}");
  const { state } = await cluster.apply(config);
  expect([first, state].map(({ worker_config }) => machine(worker_config).certSANs)).toEqual([["a"], ["b"]]);
  expect(state.control_plane_config).toBe(first.control_plane_config);

  rmSync(file);
  expect((await cluster.apply(config)).action).toBe("none");
});

it.each([
  [{ cluster_endpoint: "10.0.0.1:6443" }, /cluster_endpoint.*https:\/\//s],
  [{ talos_version: "latest" }, /talos_version.*such as "v1.12"/s],
  [{ kubernetes_version: "1.35" }, /kubernetes_version.*full version/s],
  [
    { config_patch_worker: ["{}", "machine: {hostname: a}"] },
    /config_patch_worker\[1\] to the worker configuration: Talos has no setting machine.hostname/,
  ],
  [
    { config_patch: ["[{op: remove, path: /cluster/etcd}]"] },
    /config_patch\[0\] to the worker configuration/,
  ],
  [{ talos_version: "v1.12", config_patch: ["[]"] }, /not supported for a multi-document/],
])("refuses %j at plan", async (change, message) => {
  await expect(resource().plan({ ...base, ...change })).rejects.toThrow(message);
});

it("writes its newest format for a later Talos, and says so", async () => {
  const h = harness(plugin);
  const cluster = h.resource(genConfig);
  await cluster.apply(base);
  expect((await cluster.apply({ ...base, talos_version: "1.14" })).state.worker_config).toContain(
    "HostnameConfig",
  );
  expect(JSON.stringify(h.warnings)).toContain("newest format");
});

it("takes a null patch, and pasted white space, for nothing", async () => {
  const cluster = resource();
  const { state: first } = await cluster.apply({ ...base, registry_mirrors: { "docker.io": "http://a" } });
  const { state } = await cluster.apply({
    cluster_name: " lab\n",
    cluster_endpoint: `${base.cluster_endpoint}\r\n`,
    registry_mirrors: { "docker.io ": "http://a\n" },
    install_disk: "/dev/sda\n",
    config_patch: [null],
    config_patch_worker: ["", null],
  });
  expect([state.control_plane_config, state.worker_config]).toEqual([
    first.control_plane_config,
    first.worker_config,
  ]);
});

it("warns that talos_version alone leaves the installer and Kubernetes behind", async () => {
  const h = harness(plugin);
  const config = { ...base, talos_version: "v1.12.6" };
  const chosen = { kubernetes_version: "1.35.2", install_image: "ghcr.io/siderolabs/installer:v1.12.6" };
  await h.resource(genConfig).plan({ ...config, ...chosen });
  expect(h.warnings).toEqual([]);
  await h.resource(genConfig).plan(config);
  expect(h.warnings).toEqual([
    expect.stringMatching(/installer.*1\.2\b/),
    expect.stringMatching(/Kubernetes.*1\.25/),
  ]);
});

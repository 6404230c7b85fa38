// What every type that takes patches does with them.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Unknown } from "terrasmith";
import { harness } from "terrasmith/testing";
import { afterAll, describe, expect, it, onTestFinished } from "vitest";
import { applyPatch, parseConfig } from "../common/machine-config/patch.js";
import { printYaml } from "../common/machine-config/print-yaml.js";
import { machineConfigurationSource } from "../data-sources/machine-configuration.js";
import { patchConfig } from "../functions/patch-config.js";
import plugin from "../index.js";
import { genConfig } from "../resources/gen-config/index.js";
import { machineConfigurationApply } from "../resources/machine-configuration-apply/index.js";
import { documentOf } from "./fixtures/conflicts.js";
import { failure, openLab } from "./fixtures/lab.js";
import { recorded, sha256 } from "./fixtures/recorded.js";

const cluster = { cluster_name: "lab", cluster_endpoint: "https://127.0.0.1:6443" };
const versions = { talos_version: "v1.12.6", kubernetes_version: "1.35.0" };
const generating = { ...cluster, ...versions, install_image: "installer:v1.12.6" };
const reading = {
  ...cluster,
  ...versions,
  machine_type: "worker",
  machine_secrets: recorded.machine_secrets,
};
const TWO_NAMES = "machine: {network: {hostname: a}}";

const { site, controlPlane, config, encoded } = await openLab();
afterAll(() => site.close());
const { machine_configuration: input } = await harness(plugin).read(machineConfigurationSource, reading);
const applying = { node: "127.0.0.1:1", client_configuration: encoded, machine_configuration_input: input };

const plans = {
  talos_gen_config: (h, config_patch, change) =>
    h.resource(genConfig).plan({ ...generating, config_patch, ...change }),
  talos_machine_configuration: (h, config_patches) =>
    h.read(machineConfigurationSource, { ...reading, config_patches }),
  talos_machine_configuration_apply: (h, config_patches, change) =>
    h.resource(machineConfigurationApply).plan({ ...applying, config_patches, ...change }),
};

it.each(["talos_machine_configuration", "talos_machine_configuration_apply"])(
  "the plan of %s refuses two host names",
  async (type) => {
    await expect(plans[type](harness(plugin), [TWO_NAMES])).rejects.toThrow(
      /A node would refuse.*machine.network.hostname/,
    );
  },
);

it("talos_gen_config warns of two host names, which a later patch may mend", async () => {
  const h = harness(plugin);
  await plans.talos_gen_config(h, [TWO_NAMES]);
  expect(h.warnings.join()).toMatch(/a node would refuse.*machine.network.hostname/);
});

describe.each(Object.entries(plans))("the plan of %s", (_, plan) => {
  it("warns once of an unknown kind, and of nothing else", async () => {
    const h = harness(plugin);
    await plan(h, [documentOf("HostNameConfig", "hostname: a")]);
    expect([...new Set(h.warnings)]).toEqual([expect.stringContaining("Write HostnameConfig")]);
  });
});

it.each([
  ["talos_gen_config", { cluster_endpoint: Unknown }],
  ["talos_machine_configuration_apply", { machine_configuration_input: Unknown }],
])("%s checks the patches that are known while the rest is not", async (type, unknown) => {
  const h = harness(plugin);
  await plans[type](h, [Unknown, "[{op: remove, path: /debug}]", documentOf("Later", "a: b")], unknown);
  expect(h.warnings).toEqual([expect.stringContaining("no document of kind Later")]);
  await expect(plans[type](h, [Unknown, "machine: {hostname: a}"], unknown)).rejects.toThrow(
    /\[1\].*no setting machine.hostname/,
  );
});

it("talos_gen_config warns when only its format is new", async () => {
  const h = harness(plugin);
  await h.resource(genConfig).plan({ ...cluster, talos_version: "v1.12.6" });
  expect(h.warnings.join("\n")).toMatch(/installer image is that of Talos 1.2,.*configuration has 1.25/s);
});

describe("a configuration in the state", () => {
  async function stored(config_patches: string[], added: string) {
    const settings = { ...applying, config_patches };
    const h = harness(plugin);
    const applied = h.resource(machineConfigurationApply);
    const { planned } = await applied.plan({ ...settings, config_patches: [] });
    const machine_configuration = input + added;
    const machine_configuration_hash = sha256(machine_configuration);
    await applied.restore({ ...planned, config_patches, machine_configuration, machine_configuration_hash });
    return { h, applied, settings };
  }

  it("stays while its sources do, even if they merge otherwise by now", async () => {
    const rules = ["skip", "deny"].map((verdict) => `{image: a, ${verdict}: true}`);
    const verifying = (listed: string) => documentOf("ImageVerificationConfig", `rules: [${listed}]`);
    const { applied, settings } = await stored(rules.map(verifying), verifying(rules.join()));
    expect((await applied.plan(settings)).action).toBe("none");
    const { planned } = await applied.plan({
      ...settings,
      config_patches: [...settings.config_patches, "# again"],
    });
    expect(planned.machine_configuration).not.toContain("skip");
  });

  it.each([
    ["release 0.1.0", (patch) => harness(plugin).call(patchConfig, input, patch)],
    ["siderolabs/talos", (patch) => printYaml(applyPatch(parseConfig(input), patch), { lossy: true })],
  ])("is not sent again if it is write-only and %s spelled it", async (_, spell) => {
    const patch =
      'machine: {env: {z: "1", a: "2"}, files: [{path: /var/a, op: create, content: "  a\\n  b\\n"}]}';
    const { machine_configuration_input, ...access } = applying;
    const settings = { ...access, machine_configuration_input_wo: input, config_patches: [patch] };
    const applied = harness(plugin).resource(machineConfigurationApply);
    const { planned } = await applied.plan(settings);
    const machine_configuration_hash = sha256(await spell(patch));
    expect(machine_configuration_hash).not.toBe(planned.machine_configuration_hash);
    await applied.restore({ ...planned, ownership_mark: null, machine_configuration_hash });
    expect((await applied.plan(settings)).action).toBe("none");
  });

  it("makes a fault that it has already a warning", async () => {
    const patch = documentOf("LinkConfig", "name: a") + documentOf("DummyLinkConfig", "name: a");
    const { h, applied, settings } = await stored([patch], patch);
    await applied.plan({ ...settings, config_patches: [patch, "debug: true"] });
    expect(h.warnings).toContainEqual(expect.stringContaining("have the same name"));
    await expect(applied.plan({ ...settings, config_patches: [patch, TWO_NAMES] })).rejects.toThrow(
      "hostname",
    );
  });
});

it.each(["text", "a file"])(
  "a node's error shows no proxy password from a patch given as %s",
  async (form) => {
    const folder = mkdtempSync(join(tmpdir(), "patch-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const patch = "{machine: {env: {https_proxy: 'http://me:hunter2@proxy.test:3128'}}}";
    writeFileSync(join(folder, "patch.yaml"), patch);
    const message = await failure(
      harness(plugin)
        .resource(machineConfigurationApply)
        .apply({
          node: (await controlPlane()).endpoint,
          client_configuration: encoded,
          machine_configuration_input: config("controlplane"),
          config_patches: [form === "text" ? patch : `@${folder}/patch.yaml`],
          apply_mode: "no_reboot",
        }),
    );
    expect(message).toContain("http://me:(sensitive value)@proxy.test");
    expect(message).not.toContain("hunter2");
  },
);

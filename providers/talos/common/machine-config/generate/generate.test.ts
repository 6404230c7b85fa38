import { existsSync, readFileSync } from "node:fs";
import { harness } from "terrasmith/testing";
import { describe, expect, it } from "vitest";
import { describeSlowWith } from "../../../../../test/support/tools.js";
import plugin from "../../../index.js";
import { machineSecretsResource } from "../../../resources/machine-secrets/index.js";
import { clusterOptions } from "../../../test/fixtures/cluster-options.js";
import { parsed, secretsBundle, talosctlFolder } from "../../../test/fixtures/talosctl.js";
import { generateSecrets } from "../../secrets/pki.js";
import { fromMachineSecrets } from "../../secrets/schema.js";
import { printYaml } from "../print-yaml.js";
import { type ClusterOptions, generateConfig } from "./index.js";

const unusual = {
  name: "1.10",
  endpoint: "https://[fd00::1]:6443",
  kubernetesVersion: "v1.31.0",
  installDisk: "/dev/nvme0n1",
  installImage: "registry.example/installer:v1",
  dnsDomain: "off",
  discovery: false,
  kubespan: true,
  additionalSans: ["0o17", "true", "1e3", "1_000", "10.0.0.1", "null", "1:30", "2001-01-01"],
  registryMirrors: { "*": "http://mirror.example:5000" },
};

const flags = (options: ClusterOptions) => [
  `--talos-version=v1.${options.format}`,
  `--kubernetes-version=${options.kubernetesVersion}`,
  `--install-disk=${options.installDisk}`,
  `--install-image=${options.installImage}`,
  `--dns-domain=${options.dnsDomain}`,
  `--with-cluster-discovery=${options.discovery}`,
  `--with-kubespan=${options.kubespan}`,
  ...options.additionalSans.map((name) => `--additional-sans=${name}`),
  ...Object.entries(options.registryMirrors).map(([host, url]) => `--registry-mirror=${host}=${url}`),
];

describeSlowWith(["talosctl"], "generateConfig", (program) => {
  const talosctl = talosctlFolder(program);

  it.each([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12])(
    "equals talosctl gen config in format 1.%i",
    async (format) => {
      // From 1.7 on the secrets differ only by a slow RSA key.
      const secrets = await generateSecrets(format === 12 ? 12 : Math.min(format, 6));
      for (const options of [
        { ...clusterOptions, format },
        { ...clusterOptions, ...unusual, format },
      ]) {
        const ours = (type) => printYaml(generateConfig(type, options, secrets));
        talosctl.write("secrets.yaml", JSON.stringify(secretsBundle(ours("controlplane"))));
        const quiet = [
          "--with-docs=false",
          "--with-examples=false",
          "--force",
          "--with-secrets=secrets.yaml",
        ];
        await talosctl.run("gen", "config", options.name, options.endpoint, ...quiet, ...flags(options));
        for (const type of ["controlplane", "worker"]) {
          expect(parsed(ours(type))).toEqual(parsed(talosctl.read(`${type}.yaml`)));
          if (options.kubespan) continue;
          talosctl.write("ours.yaml", ours(type));
          expect(await talosctl.run("validate", "-c", "ours.yaml", "-m", "metal", "--strict")).toContain(
            "is valid",
          );
        }
      }
    },
  );
});

// Talos's folder pkg/machinery/config/types/v1alpha1/testdata/stability, of 1.14 or later.
const stability = process.env.STABILITY_SAMPLES ?? "";

describe.skipIf(!existsSync(stability)).each(["controlplane", "worker"])(
  "a %s in STABILITY_SAMPLES",
  (type) => {
    const expected = (name: string) => readFileSync(`${stability}/${name}-${type}.yaml`, "utf8");
    const base = {
      ...clusterOptions,
      name: "base",
      endpoint: "https://base:6443",
      kubernetesVersion: "1.28.0",
    };

    async function ours(options: Partial<ClusterOptions>) {
      const imported = await harness(plugin)
        .resource(machineSecretsResource)
        .import(`${stability}/secrets.yaml`);
      const all = { ...base, installDisk: "", installImage: "", ...options };
      return printYaml(generateConfig(type, all, fromMachineSecrets(imported.machine_secrets)));
    }

    it.each([3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14])(
      "has the same bytes in format 1.%i",
      async (format) => {
        expect(await ours({ format })).toBe(expected(`v1.${format}/base`));
      },
    );

    it("has the same documents in format 1.14 for the options that we have", async () => {
      const text = await ours({
        format: 14,
        installDisk: "/dev/vda",
        dnsDomain: "example.com",
        additionalSans: ["foo", "bar"],
        registryMirrors: { "ghcr.io": "https://ghcr.io.my-mirror.com" },
      });
      const chosen = (config: string) =>
        config.split("---\n").filter((part) => /^version|kind: (Unattended|Registry|KubeNetwork)/.test(part));
      expect(chosen(text)).toEqual(chosen(expected("v1.14/overrides")));
      expect(chosen(text)).toHaveLength(4);
    });
  },
);

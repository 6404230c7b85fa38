import { expect, it } from "vitest";
import { describeWith } from "../../../../../test/support/tools.js";
import { clusterOptions } from "../../../test/fixtures/cluster-options.js";
import { parsed, secretsBundle, talosctlFolder } from "../../../test/fixtures/talosctl.js";
import { generateSecrets } from "../../secrets/pki.js";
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

describeWith(["talosctl"], "generateConfig", (program) => {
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

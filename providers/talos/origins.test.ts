import { expect, it } from "vitest";
import { settingsToPin } from "./origins.js";

const configuration = (kubernetes: string, installer = "v1.13.0") => `machine:
    kubelet:
        image: ghcr.io/siderolabs/kubelet:v${kubernetes}
        # image: ghcr.io/siderolabs/kubelet:v1.0.0
    install:
        image: ghcr.io/siderolabs/installer:${installer}
`;
const old = {
  kubernetes_version: "1.34.0",
  talos_version: "v1.11",
  machine_configuration: configuration("1.34.0", "v1.11.0"),
};
const generator = (planned) => settingsToPin({ type: "talos_machine_configuration", stored: old, planned });
const node = (stored, planned) =>
  settingsToPin({ type: "talos_machine_configuration_apply", stored, planned });

it("names each default that an older release had", () => {
  expect(
    generator({
      kubernetes_version: "1.36.0",
      talos_version: "v1.13",
      machine_configuration: configuration("1.36.0"),
    }),
  ).toEqual([
    expect.stringContaining('kubernetes_version = "1.34.0"'),
    expect.stringContaining('talos_version = "v1.11"'),
    expect.stringContaining('image = "ghcr.io/siderolabs/installer:v1.11.0"'),
  ]);
});

it("judges a data source that is read only at apply by its arguments", () => {
  expect(generator({ kubernetes_version: null, talos_version: "1.11.3" })).toEqual([
    expect.stringContaining('kubernetes_version = "1.34.0", or it would become 1.36.0'),
  ]);
  expect(generator({ kubernetes_version: "v1.34.0", talos_version: "v1.11" })).toEqual([]);
});

it("knows where 1.14 keeps the installer, and that its drafts differ", () => {
  const advice = (machine_configuration: string) =>
    settingsToPin({
      type: "talos_machine_configuration",
      stored: { talos_version: "v1.14", machine_configuration },
      planned: { talos_version: "v1.14", machine_configuration: configuration("1.36.0") },
    });
  const documents =
    "---\nkind: KubeClusterConfig\n---\nkind: UnattendedInstallConfig\ninstaller:\n    image: factory/installer/a:v1.14.2\n";
  expect(advice(documents)).toEqual([
    expect.stringContaining('installer = { image = "factory/installer/a:v1.14.2" }'),
  ]);
  expect(advice(old.machine_configuration)).toEqual([expect.stringContaining("a draft of the 1.14 format")]);
});

it("passes a configuration that patches keep the same", () => {
  expect(generator({ ...old, kubernetes_version: "1.36.0" })).toEqual([]);
});

it("stops another Kubernetes version on its way to a node, even in a write-only configuration", () => {
  const stored = { machine_configuration: configuration("1.34.0") };
  expect(node(stored, { machine_configuration: configuration("1.36.0") })).toEqual([
    expect.stringContaining("Kubernetes 1.34.0 would become 1.36.0"),
  ]);
  expect(node(stored, { machine_configuration: `${configuration("1.34.0")}debug: true\n` })).toEqual([]);

  const writeOnly = { machine_configuration: null, machine_configuration_hash: "aa" };
  expect(node(writeOnly, { machine_configuration_hash: "bb" })).toEqual([
    expect.stringContaining("write-only"),
  ]);
  expect(node(writeOnly, writeOnly)).toEqual([]);
});

import { expect, it } from "vitest";
import { clusterOptions } from "../../../test/fixtures/cluster-options.js";
import { conflicts, documentOf, harmless } from "../../../test/fixtures/conflicts.js";
import { defaultInstaller } from "../generate/defaults.js";
import { generateConfig } from "../generate/index.js";
import { applyPatch, parseConfig } from "../patch.js";
import { PLACEHOLDER_SECRETS } from "../secrets.js";
import { examine } from "./index.js";

function generated(format: number, change = {}, type = "controlplane") {
  const options = {
    ...clusterOptions,
    format,
    installImage: defaultInstaller(format),
    kubernetesVersion: "1.35.0",
  };
  return generateConfig(type, { ...options, ...change }, PLACEHOLDER_SECRETS);
}

const sound = { refusals: [], doubts: [] };
const only = (text: string) => [expect.stringContaining(text)];

it.each([12, 13, 14])("finds nothing in what format 1.%i generates", (format) => {
  for (const type of ["controlplane", "worker"])
    expect(examine(generated(format, {}, type), format)).toEqual(sound);
});

it.each(conflicts)("refuses the result of %j", (patch, reason) => {
  expect(examine(applyPatch(generated(13), patch)).refusals).toEqual(only(reason));
});

it.each(harmless)("takes the result of %j", (patch) => {
  expect(examine(applyPatch(generated(13), patch))).toEqual(sound);
});

it.each([
  ["machine: {install: {disk: /dev/vda}}", "machine.install is set beside the UnattendedInstallConfig"],
  ["machine: {nodeLabels: {a: b}}", "machine.nodeLabels is set beside the KubeNodeConfig"],
  ["cluster: {allowSchedulingOnControlPlanes: false}", "cluster.allowSchedulingOnControlPlanes is set"],
  [
    "machine: {features: {hostDNS: {enabled: true}}}",
    "machine.features.hostDNS is set beside the ResolverConfig",
  ],
  [documentOf("KubeProxyConfig", "enabled: false"), "KubeProxyConfig is for control plane nodes only"],
])("refuses %j on a worker in the 1.14 format", (patch, reason) => {
  expect(examine(applyPatch(generated(14, {}, "worker"), patch)).refusals).toEqual(only(reason));
});

it("refuses an unknown key, unless the installer is of a Talos that may know it", () => {
  const withKey = (version: string) =>
    examine(parseConfig(`machine: {later: 1, install: {image: "a:${version}"}}`));
  expect(withKey("v1.14.0").refusals).toEqual(only("Talos has no setting machine.later"));
  expect(withKey("v1.15.0")).toEqual({ refusals: [], doubts: only("Talos has no setting machine.later") });
});

it.each([
  ["{apiVersion: v1alpha1, kind: Later}", "has no document of kind Later"],
  ["{apiVersion: v1alpha1, kind: HostNameConfig}", ". Write HostnameConfig"],
  ["{apiVersion: v1, kind: HostnameConfig}", ". Write apiVersion: v1alpha1"],
])("doubts %s", (document, doubt) => {
  expect(examine(parseConfig(document))).toEqual({ refusals: [], doubts: only(doubt) });
});

it.each([
  [
    12,
    "installer:v1.2.3",
    "1.25.1",
    ["that of Talos 1.2, which is older", "Talos 1.12 runs Kubernetes 1.30 to 1.35"],
  ],
  [12, defaultInstaller(12), "1.36.0", ["runs Kubernetes 1.30 to 1.35, but the configuration has 1.36"]],
  [14, "a.test:5000/b:v1.14.0-rc.1@sha256:00", "1.31.0", ["Talos 1.14 runs Kubernetes 1.32 to 1.37"]],
  [2, "installer:v1.2.3", "1.25.1", []],
  // An upgraded cluster keeps its first format.
  [5, "installer:v1.12.6", "1.35.0", []],
  [12, "installer:latest", "1.35.0", []],
])("format 1.%i with %s and Kubernetes %s", (format, installImage, kubernetesVersion, doubts) => {
  const config = generated(format, { installImage, kubernetesVersion });
  expect(examine(config, format).doubts).toEqual(doubts.flatMap(only));
});

it("tells an old installer from the documents where no format is given", () => {
  expect(examine(generated(12, { installImage: "installer:v1.11.0" })).doubts).toEqual(only("older than"));
});

it("knows that Talos 1.14 has no installer at the old address", () => {
  const installImage = "ghcr.io/siderolabs/installer:v1.14.0";
  expect(examine(generated(13, { installImage })).doubts.join()).toContain("only the Image Factory");
});

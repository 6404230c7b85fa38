// What the service offers: clouds, machine types and versions.
import { page, type Routes } from "./router.js";

export const cloudProviders = [
  { kind: "CloudProvider", id: "aws", name: "aws", display_name: "AWS" },
  { kind: "CloudProvider", id: "azure", name: "azure", display_name: "Azure" },
  { kind: "CloudProvider", id: "gcp", name: "gcp", display_name: "GCP" },
];

function machineType(cloud: string, id: string, cpus: number, gibibytes: number) {
  return {
    kind: "MachineType",
    id,
    name: `${id} - ${gibibytes / cpus > 4 ? "Memory optimized" : "General purpose"}`,
    cloud_provider: { kind: "CloudProviderLink", id: cloud },
    cpu: { value: cpus, unit: "vCPU" },
    memory: { value: gibibytes * 2 ** 30, unit: "B" },
  };
}

export const machineTypes = [
  machineType("aws", "m5.xlarge", 4, 16),
  machineType("aws", "m5.2xlarge", 8, 32),
  machineType("aws", "m5.4xlarge", 16, 64),
  machineType("aws", "r5.xlarge", 4, 32),
  machineType("aws", "r5.2xlarge", 8, 64),
  machineType("gcp", "custom-4-16384", 4, 16),
  machineType("gcp", "custom-16-131072-ext", 16, 128),
];

/** Oldest first. */
export const releases = ["4.14.8", "4.15.2", "4.15.9", "4.15.10", "4.16.1", "4.17.3"];
export const defaultVersionId = "openshift-v4.15.9";

export const versions = ["stable", "fast"].flatMap((group) =>
  releases.map((release, index) => ({
    kind: "Version",
    id: `openshift-v${release}${group === "stable" ? "" : `-${group}`}`,
    raw_id: release,
    channel_group: group,
    enabled: index > 0,
    available_upgrades: releases.slice(index + 1).filter((later) => minor(later) <= minor(release) + 1),
  })),
);

export const gates = [
  {
    kind: "VersionGate",
    id: "removed-apis-4-16",
    version_raw_id_prefix: "4.16",
    description: "OpenShift 4.16 removes several deprecated Kubernetes APIs.",
    documentation_url: "https://docs.example.com/4.16",
    sts_only: false,
  },
];

function minor(release: string): number {
  return Number(release.split(".")[1]);
}

export const catalogRoutes: Routes = {
  "GET /cloud_providers": (request) => page(request, "CloudProvider", cloudProviders),
  "GET /machine_types": (request) => page(request, "MachineType", machineTypes),
  "GET /versions": (request) => page(request, "Version", versions),
};

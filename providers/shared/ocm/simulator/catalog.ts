// What the service offers: products, clouds, regions, machine types and versions.
import { orNotFound } from "./errors.js";
import { page, type Routes } from "./router.js";

export const cloudProviders = [
  { kind: "CloudProvider", id: "aws", name: "aws", display_name: "AWS" },
  { kind: "CloudProvider", id: "azure", name: "azure", display_name: "Azure" },
  { kind: "CloudProvider", id: "gcp", name: "gcp", display_name: "GCP" },
];

export const products = ["osd", "rosa"];

const regions: Record<string, string> = {
  aws: `af-south-1 ap-east-1 ap-northeast-1 ap-northeast-2 ap-northeast-3 ap-south-1 ap-southeast-1 ap-southeast-2
    ca-central-1 eu-central-1 eu-north-1 eu-south-1 eu-west-1 eu-west-2 eu-west-3 me-south-1 sa-east-1
    us-east-1 us-east-2 us-gov-east-1 us-gov-west-1 us-west-1 us-west-2`,
  gcp: `asia-east1 asia-northeast1 asia-south1 asia-southeast1 australia-southeast1 europe-north1 europe-west1
    europe-west2 europe-west3 europe-west4 us-central1 us-east1 us-east4 us-west1 us-west2`,
};

export const regionsOf = (cloud = ""): string[] => regions[cloud]?.split(/\s+/) ?? [];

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
    rosa_enabled: true,
    hosted_control_plane_enabled: true,
    default: group === "stable" && defaultVersionId.endsWith(release),
    available_channels: ["stable", "fast"].flatMap((name) =>
      [minor(release), minor(release) + 1].map((number) => `${name}-4.${number}`),
    ),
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
  {
    kind: "VersionGate",
    id: "iam-policies-4-17",
    version_raw_id_prefix: "4.17",
    description: "OpenShift 4.17 needs newer IAM policies.",
    documentation_url: "https://docs.example.com/4.17",
    sts_only: true,
  },
];

function minor(release: string): number {
  return Number(release.split(".")[1]);
}

export const catalogRoutes: Routes = {
  "GET /cloud_providers": (request) => page(request, "CloudProvider", cloudProviders),
  "GET /cloud_providers/*/regions": (request, cloud) =>
    page(
      request,
      "CloudRegion",
      regionsOf(cloud).map((id) => ({ kind: "CloudRegion", id })),
    ),
  "GET /products": (request) =>
    page(
      request,
      "Product",
      products.map((id) => ({ kind: "Product", id })),
    ),
  "GET /versions/*": (_request, id) =>
    orNotFound(
      versions.find((version) => version.id === id),
      `Version '${id}'`,
    ),
  "GET /machine_types": (request) => page(request, "MachineType", machineTypes),
  "GET /versions": (request) => page(request, "Version", versions),
};

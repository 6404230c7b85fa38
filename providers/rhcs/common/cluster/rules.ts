// OCM's rules across attributes. They are checked at plan, so before a replacement has destroyed anything.
import { known, ProviderError } from "terrasmith";
import { creatorKey } from "./properties.js";
import type { DraftValues } from "./values.js";

export function refuseUnless(holds: unknown, path: string, message: string): void {
  if (!holds) throw new ProviderError(message, { path });
}

/** The rules that hold for as long as the cluster lasts. */
export function checkRegion(config: DraftValues): void {
  if (!known(config, "cloud_region")) return;
  const { cloud_region: region = "", availability_zones: zones, spot_termination_queue_url: queue } = config;
  for (const zone of Array.isArray(zones) ? zones : []) {
    refuseUnless(
      typeof zone !== "string" || zone.startsWith(region),
      "availability_zones",
      `availability_zones has "${String(zone)}", which is not in ${region}.`,
    );
  }
  refuseUnless(
    typeof queue !== "string" || queue.split(".")[1] === region,
    "spot_termination_queue_url",
    `spot_termination_queue_url must be a queue in the cluster's region, ${region}.`,
  );
}

/** The rules for a new cluster. A rule is passed over while a value that it needs is unknown. */
export function checkNewCluster(config: DraftValues, hosted: boolean): void {
  checkNodes(config, hosted);
  const { version, properties, wait_for_create_complete: waits } = config;
  refuseUnless(
    typeof version !== "string" || !version.startsWith("openshift-"),
    "version",
    'version must be a release such as "4.16.1", without "openshift-v".',
  );
  if (known(config, "properties") && properties) {
    refuseUnless(
      /^arn:aws[\w-]*:(iam|sts)::\d{12}:\S+$/.test(config.properties?.[creatorKey] ?? ""),
      "properties",
      `properties must have ${creatorKey}, the ARN of whoever creates the cluster, such as data.aws_caller_identity.current.arn.`,
    );
  }
  for (const name of ["kms_key_arn", "etcd_kms_key_arn"] as const) {
    const arn = config[name];
    refuseUnless(
      typeof arn !== "string" || /^(arn:aws[\w-]*:kms:[\w-]+:\d{12}:key\/[\w-]+)?$/.test(arn),
      name,
      `${name} must be the ARN of a key, not of an alias, such as arn:aws:kms:us-east-1:123456789012:key/ID.`,
    );
  }
  for (const name of ["wait_for_std_compute_nodes_complete", "auto_node"] as const) {
    refuseUnless(
      waits || !known(config, name) || !config[name],
      name,
      `${name} also requires wait_for_create_complete = true.`,
    );
  }
  if (hosted && known(config, "etcd_encryption", "etcd_kms_key_arn")) {
    refuseUnless(
      !config.etcd_encryption === !config.etcd_kms_key_arn,
      "etcd_encryption",
      "etcd_encryption = true and etcd_kms_key_arn each require the other.",
    );
  }
  if (config.aws_private_link === true) {
    refuseUnless(
      config.private || !config.sts,
      "aws_private_link",
      "aws_private_link also requires private = true.",
    );
    refuseUnless(config.aws_subnet_ids, "aws_private_link", "aws_private_link also requires aws_subnet_ids.");
  }
}

function checkNodes(config: DraftValues, hosted: boolean): void {
  const {
    autoscaling_enabled: scales,
    multi_az: multiAz = false,
    worker_disk_size: disk,
    availability_zones: zones,
  } = config;
  const smallest = hosted ? 75 : 128;
  refuseUnless(
    typeof disk !== "number" || (disk >= smallest && disk <= 16_384),
    "worker_disk_size",
    `worker_disk_size must be from ${smallest} to 16384 GiB.`,
  );
  const { min_replicas: min, max_replicas: max } = config;
  refuseUnless(
    typeof min !== "number" || typeof max !== "number" || min <= max,
    "max_replicas",
    "max_replicas must be at least min_replicas.",
  );

  for (const name of ["replicas", "min_replicas", "max_replicas"] as const) {
    const count = config[name];
    if (typeof count !== "number") continue;
    if (name === "replicas")
      refuseUnless(scales !== true, name, "replicas cannot be set when autoscaling_enabled is true.");
    else refuseUnless(scales, name, `${name} also requires autoscaling_enabled = true.`);
    if (hosted) continue;
    refuseUnless(count >= 2, name, `${name} must be at least 2.`);
    refuseUnless(
      multiAz !== true || count % 3 === 0,
      name,
      `${name} must be a multiple of 3 in a cluster with multi_az.`,
    );
  }
  if (!hosted && typeof multiAz === "boolean" && Array.isArray(zones) && zones.length > 0) {
    refuseUnless(
      zones.length === (multiAz ? 3 : 1),
      "availability_zones",
      "availability_zones must have one zone, or with multi_az three.",
    );
  }
}

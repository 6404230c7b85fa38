// What the service fills in and refuses when a cluster is created or edited.
import { randomUUID } from "node:crypto";
import {
  at,
  booleanAt,
  isRecord,
  listAt,
  numberAt,
  recordAt,
  stringAt,
  stringsAt,
} from "../../simulator/json.js";
import { cloudProviders, machineTypes, products, regionsOf } from "./catalog.js";
import { refuseUnless } from "./errors.js";
import { type Json, newId, type Settings } from "./model.js";
import { checkTopology, isHosted } from "./rosa-rules.js";

// Not `nodes`: Red Hat's clients have stopped sending it, and scale the pool `worker`.
const editable = `kind properties proxy additional_trust_bundle version.channel_group channel registry_config
  disable_user_workload_monitoring auto_node aws.auto_node aws.audit_log aws.billing_account_id
  aws.additional_allowed_principals aws.termination_handler_queue_url`.split(/\s+/);

export function completeCluster(request: unknown): Json {
  const cloud = stringAt(request, "cloud_provider", "id");
  const product = stringAt(request, "product", "id") ?? "osd";
  const region = stringAt(request, "region", "id") ?? "";
  const multiAz = booleanAt(request, "multi_az") ?? false;
  refuseUnless(
    cloudProviders.some(({ id }) => id === cloud),
    `Cloud provider '${cloud}' is not supported`,
  );
  refuseUnless(products.includes(product), `Product '${product}' is not supported`);
  refuseUnless(regionsOf(cloud).includes(region), `Region '${region}' is not supported`);
  refuseUnless(
    stringsAt(request, "nodes", "availability_zones").every((zone) => zone.startsWith(region)),
    `The availability zones must be in region '${region}'`,
  );

  const ccs = booleanAt(request, "ccs", "enabled") ?? product === "rosa";
  if (ccs && cloud === "aws") {
    const given = (field: string): unknown => at(request, "aws", field);
    refuseUnless(given("account_id"), "The AWS account ID is mandatory for CCS clusters");
    refuseUnless(
      product === "rosa" || (given("access_key_id") && given("secret_access_key")),
      "The AWS access key is mandatory for CCS clusters",
    );
  }

  const offered = machineTypes.filter((type) => type.cloud_provider.id === cloud).map(({ id }) => id);
  const machineType = stringAt(request, "nodes", "compute_machine_type", "id") ?? offered[0] ?? "";
  refuseUnless(offered.includes(machineType), `Machine type '${machineType}' is not supported on '${cloud}'`);

  const network = {
    machine_cidr: "10.0.0.0/16",
    service_cidr: "172.30.0.0/16",
    pod_cidr: "10.128.0.0/14",
    host_prefix: 23,
    ...recordAt(request, "network"),
  };
  refuseUnless(
    network.host_prefix >= 23 && network.host_prefix <= 26,
    "The host prefix must be from 23 to 26",
  );

  const name = stringAt(request, "name") ?? "";
  const body = {
    domain_prefix: name.slice(0, 15),
    dns: { base_domain: "example.com" },
    ...recordAt(request),
    infra_id: `${name}-${newId().slice(0, 5)}`,
    external_id: randomUUID(),
    creation_timestamp: new Date().toISOString(),
    product: { kind: "ProductLink", id: product },
    cloud_provider: { kind: "CloudProviderLink", id: cloud },
    region: { kind: "CloudRegionLink", id: region },
    multi_az: multiAz,
    etcd_encryption: booleanAt(request, "etcd_encryption") ?? false,
    ccs: { ...recordAt(request, "ccs"), enabled: ccs },
    api: { listening: stringAt(request, "api", "listening") ?? "external" },
    nodes: {
      ...(at(request, "nodes", "autoscale_compute") ? {} : { compute: multiAz ? 3 : 2 }),
      availability_zones: (multiAz ? ["a", "b", "c"] : ["a"]).map((zone) => region + zone),
      ...recordAt(request, "nodes"),
      compute_machine_type: { kind: "MachineTypeLink", id: machineType },
    },
    network,
    aws: recordAt(request, "aws"),
    properties: recordAt(request, "properties"),
    proxy: recordAt(request, "proxy"),
  };
  checkNodes(body);
  checkProxy(body);
  checkTopology(body);
  return body;
}

export function editCluster(body: Json, patch: unknown, { fixedProperties }: Settings): Json {
  const fixed = leavesOf(patch).find((path) => !editable.some((field) => `${path}.`.startsWith(`${field}.`)));
  refuseUnless(fixed === undefined, `Attribute '${fixed}' is not allowed to be updated`);

  const proxy = Object.entries({ ...recordAt(body, "proxy"), ...recordAt(patch, "proxy") }).filter(
    ([, value]) => value !== "",
  );
  const properties = recordAt(patch, "properties");
  const kept = Object.entries(recordAt(body, "properties") ?? {}).filter(([key]) =>
    fixedProperties.includes(key),
  );
  const edited = {
    ...merged(body, { ...recordAt(patch), version: undefined }),
    properties: properties ? { ...properties, ...Object.fromEntries(kept) } : body.properties,
    proxy: proxy.length > 0 ? Object.fromEntries(proxy) : undefined,
  };
  checkProxy(edited);
  checkTopology(edited);
  return edited;
}

/** A PATCH merges objects, but replaces the one map that they hold. */
function merged(old: Json | undefined, patch: Json): Json {
  const fields = Object.entries(patch).map(([key, value]) => [
    key,
    isRecord(value) && key !== "additional_trusted_ca" ? merged(recordAt(old, key), value) : value,
  ]);
  return { ...old, ...Object.fromEntries(fields) };
}

function checkNodes(body: Json): void {
  const compute = numberAt(body, "nodes", "compute");
  const range = recordAt(body, "nodes", "autoscale_compute");
  refuseUnless(compute === undefined || !range, "Compute nodes and autoscaling cannot be used together");
  const min = compute ?? numberAt(range, "min_replicas") ?? 0;
  const max = compute ?? numberAt(range, "max_replicas") ?? 0;
  refuseUnless(min >= 2 && max >= min, "At least 2 compute nodes are required");
  const zones = isHosted(body) ? listAt(body, "nodes", "availability_zones").length : body.multi_az ? 3 : 1;
  refuseUnless(
    min % zones === 0 && max % zones === 0,
    `Multi-AZ clusters require a multiple of ${zones} compute nodes`,
  );
}

function checkProxy(body: Json): void {
  refuseUnless(
    !body.proxy || listAt(body, "aws", "subnet_ids").length > 0,
    "A cluster-wide proxy is supported only for clusters in an existing VPC",
  );
}

function leavesOf(value: unknown): string[] {
  return Object.entries(recordAt(value) ?? {}).flatMap(([key, child]) =>
    recordAt(child) ? leavesOf(child).map((path) => `${key}.${path}`) : key,
  );
}

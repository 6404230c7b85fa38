import { expect, test } from "vitest";
import { creator, hosted, hostedKind, kmsKey, role, running } from "../test/fixtures/clusters.js";
import { setup } from "../test/fixtures/setup.js";
import { clusterRosaHcp } from "./cluster-rosa-hcp.js";

const auto_node = { mode: "enabled", role_arn: role("karpenter") };

test("what only a hosted cluster has is sent, and found again by an import", async () => {
  const { resource, record } = await running(hostedKind, {
    private: true,
    no_cni: true,
    availability_zones: ["us-east-1a", "us-east-1b", "us-east-1c"],
    etcd_encryption: true,
    etcd_kms_key_arn: kmsKey,
    external_auth_providers_enabled: true,
    base_dns_domain: "own.example.com",
    shared_vpc: {
      ingress_private_hosted_zone_id: "Z1",
      internal_communication_private_hosted_zone_id: "Z2",
      route53_role_arn: role("dns"),
      vpce_role_arn: role("endpoints"),
    },
    log_forwarders_at_cluster_creation: [{ s3: { bucket_name: "logs" }, groups: [{ id: "api" }] }],
    auto_node,
  });
  expect(record.body).toMatchObject({
    hypershift: { enabled: true },
    api: { listening: "internal" },
    network: { type: "Other" },
    nodes: { compute: 3 },
    auto_node: { mode: "enabled" },
    control_plane: { log_forwarders: { items: [{ s3: { bucket_name: "logs" } }] } },
    aws: {
      private_link: true,
      hcp_internal_communication_hosted_zone_id: "Z2",
      etcd_encryption: { kms_key_arn: kmsKey },
    },
  });
  await resource.verifyImport();
});

test("settings are changed in place, and cleared when they leave the configuration", async () => {
  const { record, apply, plan } = await running(hostedKind);
  const queue = "https://sqs.us-east-1.amazonaws.com/123456789012/spot";
  await apply({
    aws_billing_account_id: "999999999999",
    aws_additional_allowed_principals: [role("viewer")],
    audit_log_arn: role("audit"),
    spot_termination_queue_url: queue,
    auto_node,
  });
  expect(record.body.aws).toMatchObject({
    billing_account_id: "999999999999",
    additional_allowed_principals: [role("viewer")],
    audit_log: { role_arn: role("audit") },
    termination_handler_queue_url: queue,
  });
  await expect(plan()).rejects.toThrow("AutoNode cannot be switched off");
  await apply({ auto_node });
  expect(record.body.aws).toMatchObject({
    additional_allowed_principals: [],
    audit_log: { role_arn: "" },
    termination_handler_queue_url: "",
  });
});

test("registries that were set elsewhere stay until they are configured, and hidden certificates are no drift", async () => {
  const { resource, record, apply } = await running(hostedKind);
  record.body.registry_config = { registry_sources: { blocked_registries: ["set.elsewhere"] } };
  expect((await apply()).action).toBe("none");
  const registry_config = {
    registry_sources: { allowed_registries: ["quay.example"] },
    allowed_registries_for_import: [{ domain_name: "quay.example" }],
    additional_trusted_ca: { "quay.example": "FIRST" },
  };
  expect((await apply({ registry_config })).state.registry_config.platform_allowlist_id).toBe("default");
  await apply({ registry_config: { additional_trusted_ca: { "quay.example": "SECOND" } } });
  expect(record.body.registry_config).toMatchObject({
    registry_sources: { allowed_registries: [], blocked_registries: [] },
    additional_trusted_ca: { "quay.example": "SECOND" },
  });
  await apply();
  expect(record.body.registry_config.additional_trusted_ca).toEqual({});
  await resource.import(record.id);
  expect(resource.state.registry_config).toBeUndefined();
});

test("the domains that OCM adds to no_proxy without egress are no drift, even where one is configured too", async () => {
  const properties = { ...creator, zero_egress: "true" };
  const { resource, apply } = await running(hostedKind, { properties, proxy: { no_proxy: "a.example" } });
  expect(resource.state.proxy.no_proxy).toBe("a.example");
  const no_proxy = "b.example,sts.us-east-1.amazonaws.com";
  expect((await apply({ proxy: { no_proxy } })).state.proxy.no_proxy).toBe(no_proxy);
});

test("the wait for nodes counts those of an autoscaling pool", async () => {
  const { h } = await setup({ holdNodes: true });
  const waits = {
    wait_for_create_complete: true,
    wait_for_std_compute_nodes_complete: true,
    max_machinepool_wait_timeout_in_minutes: 1,
  };
  const config = { ...hosted, ...waits, autoscaling_enabled: true, min_replicas: 2, max_replicas: 4 };
  await expect(h.resource(clusterRosaHcp).apply(config)).rejects.toThrow("0 of 2 have joined");
});

test("a cluster in GovCloud needs no billing account, and takes that partition's ARNs", async () => {
  const config = JSON.parse(
    JSON.stringify(hosted).replaceAll("arn:aws:", "arn:aws-us-gov:").replaceAll("us-east-1", "us-gov-west-1"),
  );
  const { resource } = await running(
    { ...hostedKind, config },
    { aws_billing_account_id: undefined, fips: true },
  );
  expect(resource.state).toMatchObject({ state: "ready", cloud_region: "us-gov-west-1" });
});

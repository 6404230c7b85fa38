import { expect, test } from "vitest";
import { classicKind, creator, role, running } from "../test/fixtures/clusters.js";

test("what only a classic cluster has is sent, and found again by an import", async () => {
  const { resource, record } = await running(classicKind, {
    multi_az: true,
    availability_zones: ["us-east-1a", "us-east-1b", "us-east-1c"],
    aws_subnet_ids: ["subnet-1"],
    private: true,
    aws_private_link: true,
    disable_scp_checks: true,
    base_dns_domain: "own.example.com",
    private_hosted_zone: { id: "Z1", role_arn: role("dns") },
    default_mp_labels: { tier: "web" },
    aws_additional_infra_security_group_ids: ["sg-1"],
  });
  expect(record.body).toMatchObject({
    ccs: { enabled: true, disable_scp_checks: true },
    nodes: { compute: 3, compute_labels: { tier: "web" } },
    aws: { private_link: true, private_hosted_zone_id: "Z1", additional_infra_security_group_ids: ["sg-1"] },
  });
  await resource.verifyImport();
});

test("the monitoring of workloads is switched off, and on again when the attribute goes", async () => {
  const { record, apply } = await running(classicKind);
  await apply({ disable_workload_monitoring: true });
  expect(record.body.disable_user_workload_monitoring).toBe(true);
  await apply();
  expect(record.body.disable_user_workload_monitoring).toBe(false);
});

test("a later size of the default pool is no change to the cluster", async () => {
  const { record, plan } = await running(classicKind, { replicas: 2 });
  record.body.nodes.compute = 7;
  expect((await plan()).action).toBe("none");
});

test("a cluster of ocm is moved here without a request that changes it", async () => {
  const { resource, record, apply, changes } = await running(classicKind, { replicas: 2, version: "4.15.9" });
  const stored = {
    id: record.id,
    aws_account_id: "123456789012",
    properties: creator,
    version: "openshift-v4.15.9",
  };
  await resource.moveFrom("ocm_cluster_rosa_classic", stored, { provider: "localhost/terrasmith/ocm" });
  await apply();
  expect([resource.state.id, changes()]).toEqual([record.id, []]);
});

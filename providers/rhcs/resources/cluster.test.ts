import { Unknown } from "terrasmith";
import { expect, test } from "vitest";
import { onlyCluster } from "../../shared/ocm/test/fixtures/service.js";
import { setup } from "../test/fixtures/setup.js";
import { cluster } from "./cluster.js";

const osd = {
  name: "prod",
  product: "osd",
  cloud_provider: "aws",
  cloud_region: "us-east-1",
  ccs_enabled: true,
  aws_account_id: "123456789012",
  aws_access_key_id: "AKIAEXAMPLE",
  aws_secret_access_key: "an-aws-secret",
  aws_subnet_ids: ["subnet-1"],
};

async function running(config = osd) {
  const { ocm, h } = await setup();
  const resource = h.resource(cluster);
  await resource.apply(config);
  return { resource, record: onlyCluster(ocm) };
}

test("what ocm_cluster lacks is sent, and the cluster is resized, imported and destroyed", async () => {
  const config = { ...osd, domain_prefix: "shop", aws_additional_infra_security_group_ids: ["sg-1"] };
  const { resource, record } = await running({ ...config, proxy: { additional_trust_bundle: "FIRST" } });
  expect(record.body).toMatchObject({
    domain_prefix: "shop",
    additional_trust_bundle: "FIRST",
    aws: { additional_infra_security_group_ids: ["sg-1"] },
  });
  await resource.apply({ ...config, compute_nodes: 4, proxy: { https_proxy: "http://proxy" } });
  expect([record.pools.get("worker").replicas, record.body.additional_trust_bundle]).toEqual([4, ""]);
  await resource.verifyImport();
  await resource.verifyDestroy();
});

test("it is replaced only where Red Hat's provider would replace it", async () => {
  const { resource } = await running();
  for (const change of [
    { name: "other" },
    { cloud_region: "us-east-2" },
    { aws_account_id: "1" },
    { host_prefix: 24 },
  ]) {
    await expect(resource.plan({ ...osd, ...change })).rejects.toThrow("cannot be changed");
  }
  expect((await resource.plan({ ...osd, aws_account_id: Unknown })).action).toBe("update");
  expect((await resource.plan({ ...osd, multi_az: true })).action).toBe("replace");
});

test("a cluster of ocm is moved here with its keys and properties, and plans no change", async () => {
  const config = { ...osd, properties: { team: "a" }, wait: true, timeouts: { create: "3h" } };
  const { resource, record } = await running(config);
  record.body.properties.foreign = "x";
  await resource.moveFrom(
    "ocm_cluster",
    { ...resource.state, ...config },
    { provider: "localhost/terrasmith/ocm" },
  );
  expect((await resource.plan(config)).action).toBe("none");
});

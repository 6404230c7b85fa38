// What classic and hosted clusters do alike.
import { compareSync } from "bcryptjs";
import { Unknown } from "terrasmith";
import { assertNoSecrets, secretMarker } from "terrasmith/testing";
import { describe, expect, test } from "vitest";
import { onlyCluster } from "../../shared/ocm/test/fixtures/service.js";
import { clusterRosaClassicData } from "../data-sources/cluster-rosa-classic.js";
import { clusterRosaHcpData } from "../data-sources/cluster-rosa-hcp.js";
import { clusterRosaClassicList } from "../resources/cluster-rosa-classic.js";
import { clusterRosaHcp, clusterRosaHcpList } from "../resources/cluster-rosa-hcp.js";
import {
  classicKind,
  creator,
  hosted,
  hostedKind,
  kinds,
  kmsKey,
  role,
  running,
} from "./fixtures/clusters.js";
import { setup } from "./fixtures/setup.js";

const password = "A-long-enough-passw0rd";

describe.each(kinds)("a $kind cluster", (kind) => {
  const { type, config } = kind;

  test("is created, imported by id, name and external id, and destroyed", async () => {
    const more = { fips: true, kms_key_arn: kmsKey, domain_prefix: "shop", replicas: 4, tags: { team: "a" } };
    const { ocm, resource, record } = await running(kind, more, { trustIssuer: true });
    expect(resource.state).toMatchObject({
      state: "ready",
      domain: "shop.example.com",
      current_version: "4.15.9",
      channel: "stable-4.15",
      channel_group: "stable",
      private: false,
      properties: creator,
      sts: { thumbprint: expect.stringMatching(/^[0-9a-f]{40}$/) },
    });
    expect(record.body).toMatchObject({
      fips: true,
      nodes: { compute: 4 },
      aws: { tags: { team: "a" }, kms_key_arn: kmsKey },
    });
    for (const id of [undefined, " prod\n", record.body.external_id.toUpperCase()])
      await resource.verifyImport({ id });
    await resource.verifyDestroy();
    expect(ocm.clusters.size).toBe(0);
  });

  test("takes its whole configuration after an import, and sends nothing", async () => {
    const more = {
      replicas: 4,
      compute_machine_type: "r5.xlarge",
      tags: { a: "1" },
      version: "4.15.9",
      admin_credentials: { username: "ann", password },
    };
    const { resource, record, apply, plan, changes } = await running(kind, more);
    record.versionId = "openshift-v4.15.10";
    record.body.properties.rosa_cli_version = "1.2";
    await resource.import(record.id);
    expect((await apply()).action).toBe("update");
    expect(changes()).toEqual([]);
    await expect(plan({ replicas: 5 })).rejects.toThrow("replicas cannot be changed");
  });

  test("refuses a change of what is fixed, at plan or as soon as it is known", async () => {
    const { resource, plan, changes } = await running(kind, {
      admin_credentials: { username: "ann", password },
    });
    const fixed = {
      name: "other",
      aws_account_id: "999999999999",
      aws_subnet_ids: ["subnet-9"],
      availability_zones: ["us-east-1b"],
      machine_cidr: "10.1.0.0/16",
      domain_prefix: "other",
      private: true,
      fips: true,
      tags: { a: "1" },
      replicas: 4,
      worker_disk_size: 400,
      create_admin_user: true,
      admin_credentials: { username: "bob", password },
    };
    for (const [name, value] of Object.entries(fixed)) {
      await expect(plan({ [name]: value })).rejects.toThrow(`${name} cannot be changed`);
    }
    await expect(plan({ sts: { ...config.sts, role_arn: role("other") } })).rejects.toThrow(
      "sts.role_arn cannot",
    );
    expect((await plan({ name: Unknown })).action).toBe("update");
    await expect(
      resource.apply({ ...config, name: "other" }, { atPlan: { ...config, name: Unknown } }),
    ).rejects.toThrow("name cannot be changed");
    expect(changes()).toEqual([]);
  });

  test("is not held up by another spelling, or by what OCM adds", async () => {
    const { record, apply, changes } = await running(kind, { aws_subnet_ids: ["subnet-1", "subnet-2"] });
    record.body.aws.subnet_ids.push("subnet-of-a-pool");
    record.body.aws.kms_key_arn = kmsKey;
    record.body.nodes.availability_zones.push("us-east-1c");
    await apply({
      cloud_region: " US-EAST-1\n",
      aws_account_id: "123456789012\r\n",
      aws_subnet_ids: ["subnet-2", "subnet-1"],
      fips: false,
      tags: {},
    });
    expect(changes()).toEqual([]);
  });

  test("lets OCM choose a domain that is given as empty", async () => {
    const { h, resource, plan } = await running(kind, { domain_prefix: "", base_dns_domain: "" });
    expect((await resource.refresh()).base_dns_domain).toBe("example.com");
    expect((await plan()).action).toBe("none");
    expect(h.warnings.join()).not.toContain("another value");
  });

  test("keeps its URLs known through an update, so that nothing built on them is replaced", async () => {
    const { resource, plan } = await running(kind);
    const { api_url, console_url, domain, state, current_version, sts } = resource.state;
    const { planned } = await plan({ properties: { ...creator, a: "1" } });
    expect(planned).toMatchObject({ api_url, console_url, domain, state, current_version, sts });
  });

  test("changes its own properties, and neither its creator nor those of others", async () => {
    const { record, apply, changes } = await running(kind, { properties: { ...creator, a: "1" } });
    record.body.properties.foreign = "x";
    const other = { rosa_creator_arn: "arn:aws:sts::123456789012:assumed-role/ci/run-7" };
    expect((await apply({ properties: { ...other, a: "1" } })).action).toBe("none");
    expect(changes()).toEqual([]);
    const { state } = await apply({ properties: { ...other, b: "2" } });
    const all = { ...creator, b: "2", foreign: "x", rosa_tf_version: "", rosa_tf_commit: "" };
    expect([record.body.properties, state.ocm_properties]).toEqual([all, all]);
  });

  test("sets, repairs and removes its proxy and trust bundle", async () => {
    const { record, apply, changes } = await running(kind, { aws_subnet_ids: ["subnet-1"] });
    const proxy = {
      http_proxy: "http://proxy:3128",
      no_proxy: "a.example,b.example",
      additional_trust_bundle: "ONE\nTWO\n",
    };
    await apply({ proxy });
    changes();
    await apply({
      proxy: { ...proxy, no_proxy: "b.example, a.example", additional_trust_bundle: "  ONE\r\n  TWO" },
    });
    expect(changes()).toEqual([]);
    record.body.additional_trust_bundle = "";
    await apply({ proxy });
    expect(record.body.additional_trust_bundle).toBe("ONE\nTWO\n");
    await apply({ proxy: { no_proxy: "a.example" } });
    expect([record.body.proxy, record.body.additional_trust_bundle]).toEqual([{ no_proxy: "a.example" }, ""]);
    await apply();
    expect(record.body.proxy).toBeUndefined();
  });

  test("is neither destroyed nor replaced while it is protected", async () => {
    const { resource, record, apply, changes } = await running(kind, { delete_protection: true });
    await expect(resource.destroy()).rejects.toThrow("is protected");
    expect(changes()).toEqual([]);
    record.state = "error";
    await apply({ delete_protection: false });
    await resource.verifyDestroy();
  });

  test("stays in state when an install fails or an uninstall takes too long", async () => {
    const { ocm, h } = await setup({ installError: "No quota", uninstallTime: Infinity });
    const resource = h.resource(type);
    await expect(
      resource.apply({
        ...config,
        wait_for_create_complete: true,
        create_admin_user: true,
        destroy_timeout: 1,
      }),
    ).rejects.toThrow("No quota");
    expect(resource.state).toMatchObject({
      id: onlyCluster(ocm).id,
      state: "error",
      admin_credentials: { password: expect.any(String) },
    });
    await expect(resource.destroy()).rejects.toThrow("Timed out after 1m");
    expect(resource.state.id).toBe(onlyCluster(ocm).id);
  });

  test("is checked against OCM before a taint replaces it", async () => {
    const { ocm, h } = await setup({ installError: "No quota" });
    const resource = h.resource(type);
    await expect(resource.apply({ ...config, wait_for_create_complete: true })).rejects.toThrow("No quota");
    await expect(resource.plan({ ...config, version: "4.15.99" })).rejects.toThrow(
      /does not offer 4.15.99.*4.15.10, 4.15.9/,
    );
    await expect(resource.plan({ ...config, compute_machine_type: "m5.huge" })).rejects.toThrow("m5.huge");
    expect(ocm.clusters.size).toBe(1);
  });

  test("is found by a data source and a list, and refuses to be imported as the other kind", async () => {
    const { h, record } = await running(kind, { tags: { team: "a" } });
    const isHosted = kind === hostedKind;
    const data = isHosted ? clusterRosaHcpData : clusterRosaClassicData;
    expect(await h.read(data, { id: record.body.external_id })).toMatchObject({
      name: "prod",
      tags: { team: "a" },
      aws_account_id: "123456789012",
    });
    await expect(h.read(data, { id: "nowhere" })).rejects.toThrow('No cluster has the id or name "nowhere"');
    const lists = [clusterRosaClassicList, clusterRosaHcpList];
    const found = await Promise.all(lists.map((list) => h.query(list, { search: "name like 'p%'" })));
    expect(found.map((clusters) => clusters.length)).toEqual(isHosted ? [0, 1] : [1, 0]);
    const other = isHosted ? classicKind : hostedKind;
    await expect(h.resource(other.type).import(record.id)).rejects.toThrow(`Manage it with ${type.name}`);
  });
});

test("an administrator's password is random or given, and OCM sees only its hash", async () => {
  const { resource, record, apply } = await running(classicKind, { create_admin_user: true });
  const [{ username, hashed_password }] = record.body.htpasswd.users.items;
  expect([username, compareSync(resource.state.admin_credentials.password, hashed_password)]).toEqual([
    "cluster-admin",
    true,
  ]);
  const { state } = await apply({ admin_credentials_wo: { password } });
  expect(state.admin_credentials).toEqual({ username: "cluster-admin" });
});

test("no secret is in an error, a warning or the log, and a write-only one is not stored", async () => {
  const [admin, proxy] = [secretMarker("Admin-password"), `http://ann:${secretMarker("proxy")}@proxy`];
  const { ocm, h } = await setup({ installError: `Refused: ${admin} ${proxy}` });
  const resource = h.resource(clusterRosaHcp);
  const config = {
    ...hosted,
    admin_credentials_wo: { password: admin },
    proxy: { http_proxy: proxy },
    wait_for_create_complete: true,
  };
  const error = await resource.apply(config).then(String, String);
  expect(error).toContain("Refused:");
  await resource.refresh();
  const [{ hashed_password }] = onlyCluster(ocm).body.htpasswd.users.items;
  assertNoSecrets([admin, proxy, hashed_password, ...ocm.sso.issued], {
    error,
    warnings: h.warnings,
    logs: h.logs,
  });
  assertNoSecrets([admin], {
    state: JSON.stringify(resource.state),
    sent: ocm.requests.map(({ text }) => text),
  });
});

test.each([
  [classicKind, { version: "openshift-v4.15.9" }, 'without "openshift-v"'],
  [classicKind, { properties: { a: "1" } }, "must have rosa_creator_arn"],
  [classicKind, { properties: { ...creator, rosa_tf_version: "1" } }, "must not have rosa_tf_version"],
  [classicKind, { availability_zones: ["us-west-2a"] }, "not in us-east-1"],
  [classicKind, { multi_az: true, availability_zones: ["us-east-1a"] }, "one zone, or with multi_az three"],
  [classicKind, { multi_az: true, replicas: 4 }, "multiple of 3"],
  [classicKind, { replicas: 1 }, "at least 2"],
  [classicKind, { min_replicas: 2 }, "also requires autoscaling_enabled"],
  [classicKind, { autoscaling_enabled: true, replicas: 2 }, "replicas cannot be set"],
  [classicKind, { autoscaling_enabled: true, min_replicas: 4, max_replicas: 3 }, "at least min_replicas"],
  [classicKind, { worker_disk_size: 100 }, "from 128 to 16384"],
  [classicKind, { aws_private_link: true }, "also requires private = true"],
  [classicKind, { kms_key_arn: "alias/disks" }, "kms_key_arn must be the ARN of a key"],
  [classicKind, { channel: "stable-4.15", channel_group: "stable" }, "cannot be set together"],
  [hostedKind, { etcd_encryption: true }, "each require the other"],
  [hostedKind, { wait_for_std_compute_nodes_complete: true }, "also requires wait_for_create_complete"],
  [
    hostedKind,
    { auto_node: { mode: "enabled", role_arn: role("karpenter") } },
    "also requires wait_for_create_complete",
  ],
  [
    hostedKind,
    { spot_termination_queue_url: "https://sqs.eu-west-1.amazonaws.com/1/q" },
    "in the cluster's region",
  ],
  [
    hostedKind,
    { registry_config: { registry_sources: { allowed_registries: ["a"], blocked_registries: ["b"] } } },
    "must not have both",
  ],
])("bad input %# is refused at plan, and passes while unknown", async ({ type, config }, change, message) => {
  const { ocm, h } = await setup();
  await expect(h.resource(type).plan({ ...config, ...change })).rejects.toThrow(message);
  const unknown = Object.fromEntries(Object.keys(change).map((name) => [name, Unknown]));
  expect((await h.resource(type).plan({ ...config, ...unknown })).action).toBe("create");
  expect(ocm.sent()).toEqual([]);
});

import { createHash, X509Certificate } from "node:crypto";
import { describe, expect, test } from "vitest";
import {
  existingCluster,
  notFound,
  onlyCluster,
  scripted,
} from "../../../shared/ocm/test/fixtures/service.js";
import { connect, operatorRole, rosa, setup, sts } from "../../test/fixtures/setup.js";
import { machinePool } from "../machine-pool/index.js";
import { clusterRosaClassic, clusterRosaClassicList } from "./index.js";

const autoscaling = { autoscaling_enabled: true, min_replicas: 3, max_replicas: 6 };

test("create sends one POST and does not wait, but destroy does", async () => {
  const { ocm, h } = await setup({ installTime: Infinity, uninstallTime: 60_000 });
  const resource = h.resource(clusterRosaClassic);
  const { state } = await resource.apply({ ...rosa, etcd_encryption: true });
  expect(ocm.sent()).toEqual(["POST /clusters", `GET /clusters/${state.id}`]);
  expect(ocm.requests[0].json).toMatchObject({
    product: { id: "rosa" },
    cloud_provider: { id: "aws" },
    ccs: { enabled: true },
    etcd_encryption: true,
    aws: { account_id: rosa.aws_account_id },
  });
  expect(state).toMatchObject({ ccs_enabled: true, external_id: onlyCluster(ocm).body.external_id });
  await resource.destroy();
  expect(ocm.clusters.size).toBe(0);
});

test("wait = true waits for the install too", async () => {
  const { h } = await setup({ installTime: 60_000 });
  const { state } = await h.resource(clusterRosaClassic).apply({ ...rosa, wait: true });
  expect(state.console_url).toBe("https://console.apps.prod.example.com");
});

test("it moves between a fixed size and autoscaling, and upgrades, in place", async () => {
  const { ocm, h } = await setup();
  const resource = h.resource(clusterRosaClassic);
  await resource.apply({ ...rosa, compute_nodes: 4 });
  for (const [change, compute, range] of [
    [autoscaling, undefined, { min_replicas: 3, max_replicas: 6 }],
    [{ ...autoscaling, max_replicas: 9 }, undefined, { min_replicas: 3, max_replicas: 9 }],
    [{ ...autoscaling, autoscaling_enabled: false }, 3, undefined],
    [{ compute_nodes: 5, version: "openshift-v4.15.10" }, 5, undefined],
  ]) {
    expect((await resource.apply({ ...rosa, ...change })).action).toBe("update");
    const pool = onlyCluster(ocm).pools.get("worker");
    expect([pool.replicas, pool.autoscaling]).toEqual([compute, range]);
  }
  expect(onlyCluster(ocm).versionId).toBe("openshift-v4.15.10");
});

test("autoscaling that is switched on or off elsewhere is drift, and is undone", async () => {
  const { ocm, h } = await setup();
  const resource = h.resource(clusterRosaClassic);
  await resource.apply({ ...rosa, ...autoscaling });
  const worker = () => onlyCluster(ocm).pools.get("worker");
  Object.assign(worker(), { replicas: 2, autoscaling: undefined });
  await resource.apply({ ...rosa, ...autoscaling });
  expect(worker().autoscaling).toEqual({ min_replicas: 3, max_replicas: 6 });

  await resource.apply({ ...rosa, compute_nodes: 2 });
  Object.assign(worker(), { replicas: undefined, autoscaling: { min_replicas: 4, max_replicas: 8 } });
  await resource.apply({ ...rosa, compute_nodes: 2 });
  expect(worker()).toMatchObject({ replicas: 2, autoscaling: undefined });
});

test("autoscaling without any bound is ignored with a warning, and with one is refused", async () => {
  const { ocm, h } = await setup();
  const resource = h.resource(clusterRosaClassic);
  const unbounded = { ...rosa, autoscaling_enabled: true };
  await resource.apply({ ...unbounded, compute_nodes: 4 });
  expect(ocm.requests[0].json.nodes).toEqual({ compute: 4 });
  expect(h.warnings.join()).toContain("has no effect");
  await expect(resource.plan({ ...unbounded, min_replicas: 3 })).rejects.toThrow("also requires");
  expect((await resource.apply({ ...rosa, ...autoscaling })).state.compute_nodes).toBe(0);
  expect((await resource.apply(unbounded)).state.compute_nodes).toBe(3);
});

describe("sts", () => {
  test("a cluster that waits for its roles ends the wait with a warning, and is not tainted", async () => {
    const { ocm, h } = await setup({ missingRoles: true, trustIssuer: true });
    const resource = h.resource(clusterRosaClassic);
    const { state } = await resource.apply({ ...rosa, sts, wait: true });
    expect([state.state, resource.tainted]).toEqual(["waiting", false]);
    expect(state.sts.thumbprint).toHaveLength(40);
    expect(h.warnings[0]).toMatch(/waits for its operator roles and OIDC provider.*not waited for/s);
    ocm.settings.missingRoles = false;
    expect((await resource.refresh()).state).toBe("ready");
  });

  test("what needs such a cluster gives its roles some minutes, and then names them", async () => {
    const { ocm, h } = await setup({ missingRoles: true });
    const { state } = await h.resource(clusterRosaClassic).apply({ ...rosa, sts });
    const join = () =>
      h
        .resource(machinePool)
        .apply({ cluster: state.id, name: "web", machine_type: "r5.xlarge", replicas: 2 });
    await expect(join()).rejects.toThrow(/Timed out after 15m.*operator roles and OIDC provider/s);
    const onHit = () => Object.assign(ocm.settings, { missingRoles: false });
    ocm.faults.inject({ kind: "none", at: 4, onHit });
    expect((await join()).action).toBe("create");
  });

  test("a gate that is only for STS is agreed to without asking", async () => {
    const { ocm, h } = await setup();
    const resource = h.resource(clusterRosaClassic);
    await resource.apply({ ...rosa, sts, version: "openshift-v4.16.1" });
    await resource.apply({ ...rosa, sts, version: "openshift-v4.17.3" });
    expect(onlyCluster(ocm)).toMatchObject({
      versionId: "openshift-v4.17.3",
      agreedGates: new Set(["iam-policies-4-17"]),
    });
  });

  test("gives the issuer and its thumbprint, also after an import", async () => {
    const { ocm, h } = await setup({ trustIssuer: true });
    const { state } = await h.resource(clusterRosaClassic).apply({ ...rosa, sts });
    expect(ocm.requests[0].json.aws.sts).toEqual(sts);
    expect(state.sts).toEqual({
      ...sts,
      oidc_endpoint_url: `${new URL(ocm.oidcUrl).host}/${state.id}`,
      thumbprint: createHash("sha1").update(new X509Certificate(ocm.ca).raw).digest("hex"),
    });

    const imported = h.resource(clusterRosaClassic);
    await imported.import(state.id);
    expect(await imported.apply({ ...rosa, sts })).toMatchObject({
      action: "update",
      state: { sts: state.sts },
    });
  });

  test("a failed look-up gives an empty thumbprint and a warning, and never erases a stored one", async () => {
    const notTls = await scripted();
    const oidc_endpoint_url = notTls.url.replace("http:", "https:");
    const reply = { id: "123", state: "ready", aws: { sts: { ...sts, oidc_endpoint_url } } };
    const h = connect(await scripted(reply, reply, notFound, reply, notFound));
    const resource = h.resource(clusterRosaClassic);
    const { state } = await resource.apply({ ...rosa, sts });
    expect(state.sts.thumbprint).toBe("");
    expect(h.warnings.join()).toContain(`Could not fetch the thumbprint of ${oidc_endpoint_url}`);

    await resource.restore({ ...state, sts: { ...state.sts, thumbprint: "abc" } });
    await resource.refresh();
    expect(resource.state.sts.thumbprint).toBe("abc");
  });

  test("roles that the service adds or reorders replace nothing, and other roles do", async () => {
    const { ocm, h } = await setup();
    const resource = h.resource(clusterRosaClassic);
    await resource.apply({ ...rosa, sts });
    const more = [operatorRole("added"), ...sts.operator_iam_roles.toReversed()];
    onlyCluster(ocm).body.aws.sts.operator_iam_roles = more;
    expect((await resource.apply({ ...rosa, sts })).action).toBe("none");

    const imported = h.resource(clusterRosaClassic);
    await imported.import("prod");
    expect((await imported.apply({ ...rosa, sts })).action).toBe("update");

    const otherRoles = [
      { ...operatorRole("credentials"), role_arn: "other" },
      ...sts.operator_iam_roles.slice(1),
    ];
    for (const other of [
      { ...sts, role_arn: "other" },
      { ...sts, operator_iam_roles: otherRoles },
      undefined,
    ]) {
      expect((await resource.plan({ ...rosa, sts: other })).action).toBe("replace");
    }
    expect((await resource.apply({ ...rosa, sts: { ...sts, operator_iam_roles: more } })).action).toBe(
      "update",
    );
    expect(h.warnings.join()).toContain("openshift-added/added are stored, but not sent");
  });
});

test("other products are neither listed nor imported", async () => {
  const { ocm, h } = await setup();
  existingCluster(ocm, { name: "dedicated" });
  existingCluster(ocm, { name: "shop", product: { id: "rosa" }, aws: { account_id: "1" } });
  const found = await h.query(clusterRosaClassicList, { search: "name = 'shop' or name = 'dedicated'" });
  expect(found.map(({ name }) => name)).toEqual(["shop"]);
  await expect(h.resource(clusterRosaClassic).import("dedicated")).rejects.toThrow(
    "Manage it with ocm_cluster",
  );
});

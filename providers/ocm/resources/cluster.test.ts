import { Unknown } from "terrasmith";
import { describe, expect, test } from "vitest";
import { existingCluster, notFound, onlyCluster, scripted } from "../../shared/ocm/test/fixtures/service.js";
import { connect, osd, setup } from "../test/fixtures/setup.js";
import { cluster, clusterList } from "./cluster.js";

const keys = { aws_access_key_id: "AKIAEXAMPLE", aws_secret_access_key: "first-secret-key" };
const ccs = { ...osd, ccs_enabled: true, aws_account_id: "123456789012" };
const everything = {
  ...ccs,
  ...keys,
  multi_az: true,
  availability_zones: ["us-east-1a", "us-east-1b", "us-east-1c"],
  compute_nodes: 6,
  compute_machine_type: "r5.xlarge",
  aws_subnet_ids: ["subnet-1", "subnet-2"],
  aws_private_link: true,
  machine_cidr: "10.1.0.0/16",
  service_cidr: "172.31.0.0/16",
  pod_cidr: "10.132.0.0/14",
  host_prefix: 24,
  proxy: { http_proxy: "http://proxy:3128", https_proxy: "http://proxy:3129", no_proxy: "example.com" },
  properties: { team: "billing" },
  version: "openshift-v4.15.2",
};

describe("create", () => {
  test("sends every attribute where the API expects it", async () => {
    const { ocm, h } = await setup();
    const { state } = await h.resource(cluster).apply(everything);
    expect(state).toMatchObject({
      ...everything,
      state: "ready",
      api_url: "https://api.prod.example.com:6443",
    });
    expect(ocm.requests[0].json).toEqual({
      kind: "Cluster",
      name: "prod",
      product: { kind: "Product", id: "osd" },
      cloud_provider: { kind: "CloudProvider", id: "aws" },
      region: { kind: "CloudRegion", id: "us-east-1" },
      version: { kind: "Version", id: "openshift-v4.15.2" },
      multi_az: true,
      ccs: { enabled: true },
      api: { listening: "internal" },
      properties: { team: "billing" },
      proxy: everything.proxy,
      nodes: {
        compute: 6,
        compute_machine_type: { kind: "MachineType", id: "r5.xlarge" },
        availability_zones: everything.availability_zones,
      },
      network: {
        machine_cidr: "10.1.0.0/16",
        service_cidr: "172.31.0.0/16",
        pod_cidr: "10.132.0.0/14",
        host_prefix: 24,
      },
      aws: {
        account_id: "123456789012",
        access_key_id: "AKIAEXAMPLE",
        secret_access_key: "first-secret-key",
        subnet_ids: ["subnet-1", "subnet-2"],
        private_link: true,
      },
    });
  });

  test("sends one request when the reply is ready, however sparse", async () => {
    const sparse = { id: "123", state: "ready" };
    const server = await scripted(sparse, sparse, notFound);
    const { state } = await connect(server)
      .resource(cluster)
      .apply({ ...osd, aws_private_link: false });
    // The GETs are the refresh of the plan that follows.
    expect(server.sent()).toEqual([
      "POST /clusters",
      "GET /clusters/123",
      "GET /clusters/123/machine_pools/worker",
    ]);
    expect(Object.keys(server.requests[0].json)).toEqual([
      "kind",
      "name",
      "product",
      "cloud_provider",
      "region",
      "aws",
    ]);
    expect(state).toMatchObject({ api_url: "", compute_nodes: 0, ccs_enabled: false, properties: {} });
  });

  test("names the channel group of a version outside stable, as Red Hat's clients do", async () => {
    const { ocm, h } = await setup();
    const id = "openshift-v4.15.9-fast";
    await h.resource(cluster).apply({ ...osd, version: id });
    expect(ocm.requests[0].json.version).toEqual({ kind: "Version", id, channel_group: "fast" });
  });

  test("a taken name is refused once, with how to import it", async () => {
    const { ocm, h } = await setup();
    existingCluster(ocm);
    await expect(h.resource(cluster).apply(osd)).rejects.toThrow("terraform import ocm_cluster.<name> prod");
    expect(ocm.sent()).toEqual(["POST /clusters"]);
  });

  test.each([
    [{ name: "Prod" }, /name.*lower-case letters/s],
    [{ machine_cidr: "10.0.0.0" }, /machine_cidr.*10\.0\.0\.0\/16/s],
    [{ compute_nodes: 2.5 }, /compute_nodes/],
    [{ ...keys, aws_secret_access_key_wo: "x" }, /cannot be set together/],
  ])("%j is refused at plan", async (change, message) => {
    const { h } = await setup();
    await expect(h.resource(cluster).plan({ ...osd, ...change })).rejects.toThrow(message);
  });

  test("write-only keys reach the service without their trailing newline, and are not stored", async () => {
    const { ocm, h } = await setup({ echoAwsKeys: true });
    const config = {
      ...ccs,
      aws_access_key_id_wo: "AKIAEXAMPLE\r\n",
      aws_secret_access_key_wo: "wo-secret\n",
    };
    const { state } = await h.resource(cluster).apply(config);
    expect(onlyCluster(ocm).body.aws).toMatchObject({
      access_key_id: "AKIAEXAMPLE",
      secret_access_key: "wo-secret",
    });
    expect(JSON.stringify(state)).not.toMatch(/AKIA|wo-secret/);
  });
});

describe("a change", () => {
  test.each([
    ["name", "other"],
    ["product", "rosa"],
    ["cloud_provider", "gcp", { cloud_region: "us-east1", availability_zones: [], compute_machine_type: "" }],
    ["cloud_region", "eu-west-1", { availability_zones: [] }],
    ["multi_az", false],
    ["availability_zones", ["us-east-1d"]],
    ["compute_machine_type", "m5.xlarge"],
    ["ccs_enabled", false],
    ["aws_account_id", "210987654321"],
    ["aws_subnet_ids", ["subnet-3"]],
    ["aws_private_link", false],
    ["machine_cidr", "10.2.0.0/16"],
    ["service_cidr", "172.32.0.0/16"],
    ["pod_cidr", "10.136.0.0/14"],
    ["host_prefix", 25],
    ["availability_zones", ["us-east-1a", "us-east-1b", Unknown]],
    ["compute_machine_type", Unknown],
  ])("to %s replaces the cluster", async (name, value, related = {}) => {
    const resource = (await setup()).h.resource(cluster);
    await resource.apply(everything);
    expect(await resource.plan({ ...everything, ...related, [name]: value })).toMatchObject({
      action: "replace",
      replace: expect.arrayContaining([name]),
    });
  });

  test.each([false, true])("to anything else keeps it (keys echoed: %s)", async (echoAwsKeys) => {
    const { ocm, h } = await setup({ echoAwsKeys });
    const resource = h.resource(cluster);
    const { state } = await resource.apply(everything);
    const reordered = { aws_subnet_ids: ["subnet-2", "subnet-1"] };
    expect((await resource.apply({ ...everything, ...reordered })).action).not.toBe("replace");
    expect((await resource.apply({ ...everything, wait: false })).action).toBe("update");
    expect((await resource.apply({ ...everything, aws_secret_access_key: "second-key" })).action).toBe(
      "update",
    );
    expect(h.warnings.join()).toContain("stored, but not sent");
    expect(ocm.sent().filter((request) => request.startsWith("PATCH"))).toEqual([]);

    expect((await resource.apply({ ...osd, compute_nodes: 9 })).action).toBe("update");
    expect(onlyCluster(ocm)).toMatchObject({ id: state.id, body: { nodes: { compute: 9 } } });
  });

  test("that the service refuses is an error, and is planned again", async () => {
    const resource = (await setup()).h.resource(cluster);
    await resource.apply(osd);
    await expect(resource.apply({ ...osd, compute_nodes: 1 })).rejects.toThrow("At least 2 compute nodes");
    expect(resource.state.compute_nodes).toBe(2);
  });
});

describe("the compute nodes", () => {
  test("are read from the pool worker, and scaled through it", async () => {
    const { ocm, h } = await setup();
    const resource = h.resource(cluster);
    const { state } = await resource.apply({ ...osd, compute_nodes: 4 });
    onlyCluster(ocm).pools.get("worker").replicas = 7;
    expect((await resource.refresh()).compute_nodes).toBe(7);
    await resource.apply({ ...osd, compute_nodes: 4 });
    expect(ocm.sent().filter((request) => request.startsWith("PATCH"))).toEqual([
      `PATCH /clusters/${state.id}/machine_pools/worker`,
    ]);
    expect(onlyCluster(ocm).pools.get("worker").replicas).toBe(4);
  });

  test("plan no change once that pool is removed, and a resize is refused before anything else is sent", async () => {
    const { ocm, h } = await setup();
    const resource = h.resource(cluster);
    await resource.apply({ ...osd, compute_nodes: 4 });
    onlyCluster(ocm).pools.clear();
    expect((await resource.plan({ ...osd, compute_nodes: 4 })).action).toBe("none");
    await expect(resource.apply({ ...osd, compute_nodes: 5, version: "openshift-v4.15.10" })).rejects.toThrow(
      '"worker" was removed',
    );
    expect(onlyCluster(ocm).versionId).toBe("openshift-v4.15.9");
  });
});

describe("everyday input", () => {
  const typed = {
    product: "OSD",
    cloud_provider: "AWS",
    cloud_region: "US-East-1\r\n",
    aws_account_id: "123456789012\n",
    availability_zones: ["us-east-1C", " us-east-1b", "us-east-1a\n"],
    aws_subnet_ids: ["subnet-1", " subnet-2"],
    compute_machine_type: "R5.xlarge",
    version: "OpenShift-v4.15.2\n",
  };

  test("in another case, or with white space, gives the same cluster and never replaces it", async () => {
    const { ocm, h } = await setup();
    const resource = h.resource(cluster);
    await resource.apply({ ...everything, ...typed, delete_protection: true });
    expect(onlyCluster(ocm).body).toMatchObject({
      nodes: { availability_zones: everything.availability_zones.toReversed() },
      aws: { account_id: everything.aws_account_id, subnet_ids: everything.aws_subnet_ids },
    });
    ocm.sent();
    await resource.apply(everything);
    await resource.apply({ ...everything, ...typed });
    expect(ocm.sent().filter((request) => !request.startsWith("GET"))).toEqual([]);
  });

  test("that is empty leaves the choice to OCM, and naming that choice later changes nothing", async () => {
    const { ocm, h } = await setup();
    const resource = h.resource(cluster);
    const empty = {
      ...osd,
      availability_zones: [],
      aws_subnet_ids: [],
      aws_account_id: "",
      compute_machine_type: "",
      version: "",
    };
    await resource.apply(empty);
    expect(Object.keys(ocm.requests[0].json)).toEqual([
      "kind",
      "name",
      "product",
      "cloud_provider",
      "region",
    ]);
    expect((await resource.apply({ ...empty, compute_nodes: 4, delete_protection: true })).action).toBe(
      "update",
    );

    const chosen = { availability_zones: ["us-east-1a"], compute_machine_type: "m5.xlarge" };
    expect(resource.state).toMatchObject({ ...chosen, version: "openshift-v4.15.9" });
    expect((await resource.plan({ ...empty, ...chosen })).action).toBe("none");
    await expect(resource.plan({ ...empty, availability_zones: ["us-east-1b"] })).rejects.toThrow(
      "protected",
    );
  });
});

describe("a proxy", () => {
  const inVpc = { ...ccs, ...keys, aws_subnet_ids: ["subnet-1"] };

  test("that is added elsewhere shows as drift, and is removed", async () => {
    const { ocm, h } = await setup();
    const resource = h.resource(cluster);
    await resource.apply(inVpc);
    onlyCluster(ocm).body.proxy = { https_proxy: "http://elsewhere" };
    await resource.refresh();
    expect(resource.state.proxy).toEqual({ http_proxy: "", https_proxy: "http://elsewhere" });
    expect((await resource.apply(inVpc)).action).toBe("update");
    expect(onlyCluster(ocm).body.proxy).toBeUndefined();
  });

  test("loses each field that leaves the configuration", async () => {
    const { ocm, h } = await setup();
    const resource = h.resource(cluster);
    const { no_proxy, ...urls } = everything.proxy;
    await resource.apply({ ...inVpc, proxy: { ...urls, no_proxy } });
    await resource.apply({ ...inVpc, proxy: urls });
    expect(onlyCluster(ocm).body.proxy).toEqual(urls);
    await resource.apply({ ...inVpc, proxy: { http_proxy: "", https_proxy: "" } });
    expect(onlyCluster(ocm).body.proxy).toBeUndefined();
  });
});

describe("import", () => {
  test.each(["id", "name"])("by %s replaces nothing, though the secrets cannot be read", async (key) => {
    const { ocm, h } = await setup();
    await h.resource(cluster).apply(everything);
    const { id } = onlyCluster(ocm);
    const resource = h.resource(cluster);
    await resource.import(onlyCluster(ocm)[key]);
    ocm.sent();
    expect(await resource.apply(everything)).toMatchObject({
      action: "update",
      state: { id, ...everything },
    });
    expect(ocm.sent().filter((request) => !request.startsWith("GET"))).toEqual([]);
  });

  test("takes an absent private link as false", async () => {
    const { ocm, h } = await setup();
    const resource = h.resource(cluster);
    await resource.import(existingCluster(ocm).id);
    expect((await resource.plan(osd)).action).toBe("none");
    expect((await resource.plan({ ...osd, aws_private_link: true })).action).toBe("replace");
    expect((await resource.apply({ ...osd, aws_private_link: false })).action).toBe("update");
  });

  test("keeps a name with quotes as text in the search", async () => {
    const { ocm, h } = await setup();
    existingCluster(ocm);
    await expect(h.resource(cluster).import("x' or name = 'prod")).rejects.toThrow(
      "No cluster has the id or name",
    );
    expect(ocm.requests.at(-1).query.get("search")).toBe("name = 'x'' or name = ''prod'");
  });
});

test("a cluster deleted elsewhere is created again", async () => {
  const { ocm, h } = await setup();
  const resource = h.resource(cluster);
  await resource.apply(osd);
  ocm.clusters.clear();
  expect((await resource.apply(osd)).action).toBe("create");
});

test("a query finds the matching clusters on every page", async () => {
  const { ocm, h } = await setup({ pageCap: 2 });
  for (const name of ["a1", "b1", "a2", "a3"]) existingCluster(ocm, { name });
  const found = await h.query(clusterList, { search: "name like 'a%'" });
  expect(found.map(({ name }) => name)).toEqual(["a1", "a2", "a3"]);
});

test("zones that the origin left null stay null, so that it can take the state back", async () => {
  const { h } = await setup();
  const resource = h.resource(cluster);
  const { state } = await resource.apply(osd);
  await resource.restore({ ...state, availability_zones: null });
  const updated = await resource.apply({ ...osd, compute_nodes: 7 });
  expect(updated).toMatchObject({ action: "update", state: { compute_nodes: 7 } });
  expect((await resource.refresh()).availability_zones).toBeUndefined();
});

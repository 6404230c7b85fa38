import { inject } from "vitest";
import { faultSuite } from "../../../test/faults/suite.js";
import { startOcm } from "../../shared/ocm/simulator/server.js";
import { existingCluster } from "../../shared/ocm/test/fixtures/service.js";
import plugin from "../index.js";
import { cluster } from "../resources/cluster.js";
import { clusterRosaClassic } from "../resources/cluster-rosa-classic/index.js";
import { groupMembership } from "../resources/group-membership.js";
import { identityProvider } from "../resources/identity-provider/index.js";
import { machinePool } from "../resources/machine-pool/index.js";
import { entry, osd, rosa } from "./fixtures/setup.js";

// The full run takes the larger sample.
const sample = inject("quick") ? 3 : 12;

function suite(resource, world, expected, more = {}) {
  async function start() {
    const ocm = await startOcm();
    const provider = (url, token_url) => ({ url, token_url, token: ocm.sso.refreshToken() });
    return { url: [ocm.url, ocm.tokenUrl], provider, close: ocm.close, ...world(ocm) };
  }
  faultSuite({ type: resource.name, plugin, resource, entry, start, expected, sample, ...more });
}

function clusterWorld(create, change) {
  return (ocm) => ({
    create,
    update: { ...create, ...change, version: "openshift-v4.15.10", properties: { a: "1" } },
    objects: () =>
      [...ocm.clusters.values()].map(({ body, pools, versionId }) => [
        pools.get("worker").replicas,
        body.properties,
        versionId,
      ]),
    importId: () => "prod",
  });
}

const created = [[2, undefined, "openshift-v4.15.9"]];

suite(
  cluster,
  clusterWorld(osd, { compute_nodes: 4 }),
  { create: created, update: [[4, { a: "1" }, "openshift-v4.15.10"]], delete: [] },
  { sample: 2 * sample, sampleCli: true },
);

suite(
  clusterRosaClassic,
  clusterWorld(rosa, { autoscaling_enabled: true, min_replicas: 2, max_replicas: 4 }),
  {
    create: created,
    update: [[undefined, { a: "1" }, "openshift-v4.15.10"]],
    delete: [],
  },
);

suite(
  machinePool,
  (ocm) => {
    const { id, pools } = existingCluster(ocm);
    const create = { cluster: id, name: "web", machine_type: "r5.xlarge", replicas: 2 };
    const objects = () =>
      [...pools.values()].filter(({ id }) => id !== "worker").map(({ replicas }) => replicas);
    return { create, update: { ...create, replicas: 3 }, objects, importId: () => `${id},web` };
  },
  { create: [2], update: [3], delete: [] },
);

suite(
  identityProvider,
  (ocm) => {
    const { id, identityProviders } = existingCluster(ocm);
    const withPassword = (password) => ({
      cluster: id,
      name: "local",
      htpasswd: { username: "ann", password },
    });
    return {
      create: withPassword("The-first-passw0rd"),
      update: withPassword("The-second-passw0rd"),
      objects: () =>
        [...identityProviders.values()].map(({ users }) => [...users.values()].map((user) => user.password)),
      importId: () => `${id},local`,
    };
  },
  { create: [["The-first-passw0rd"]], update: [["The-second-passw0rd"]], delete: [] },
);

suite(
  groupMembership,
  (ocm) => {
    const { id, groups } = existingCluster(ocm);
    return {
      create: { cluster: id, group: "cluster-admins", user: "ann" },
      objects: () => [...groups.get("cluster-admins")],
      importId: () => `${id},cluster-admins,ann`,
    };
  },
  { create: ["ann"], delete: [] },
);

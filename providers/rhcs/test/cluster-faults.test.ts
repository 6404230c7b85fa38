import { inject } from "vitest";
import { faultSuite } from "../../../test/faults/suite.js";
import { startOcm } from "../../shared/ocm/simulator/server.js";
import { existingCluster } from "../../shared/ocm/test/fixtures/service.js";
import plugin from "../index.js";
import { cluster } from "../resources/cluster.js";
import { clusterWait } from "../resources/cluster-wait.js";
import { creator, kinds } from "./fixtures/clusters.js";
import { entry } from "./fixtures/setup.js";

// The full run takes the larger sample.
const sample = inject("quick") ? 2 : 12;

function suite(resource, world, expected, more = {}) {
  async function start() {
    const ocm = await startOcm();
    const provider = (url, token_url) => ({ url, token_url, token: ocm.sso.refreshToken() });
    return { url: [ocm.url, ocm.tokenUrl], provider, close: ocm.close, ...world(ocm) };
  }
  faultSuite({ type: resource.name, plugin, resource, entry, start, expected, sample, ...more });
}

function clusterSuite(resource, create, change, more) {
  const world = (ocm) => ({
    create,
    update: { ...create, ...change, properties: { ...creator, a: "1" } },
    objects: () => [...ocm.clusters.values()].map(({ body, versionId }) => [body.properties?.a, versionId]),
    importId: () => "prod",
  });
  const expected = {
    create: [[undefined, "openshift-v4.15.9"]],
    update: [["1", "openshift-v4.16.1"]],
    delete: [],
  };
  suite(resource, world, expected, more);
}

const upgrade_acknowledgements_for = "4.16";

for (const { kind, type, config } of kinds) {
  const change = { version: "4.16.1", upgrade_acknowledgements_for, wait_for_upgrade_complete: true };
  clusterSuite(type, { ...config, wait_for_create_complete: true }, change, { sampleCli: kind === "hosted" });
}

const osd = { name: "prod", product: "osd", cloud_provider: "aws", cloud_region: "us-east-1" };
clusterSuite(cluster, osd, { version: "openshift-v4.16.1", upgrade_acknowledgements_for });

suite(
  clusterWait,
  (ocm) => {
    const record = existingCluster(ocm);
    return { create: { cluster: record.id }, objects: () => record.state };
  },
  { create: "ready", delete: "ready" },
);

import { inject } from "vitest";
import { faultSuite } from "../../../test/faults/suite.js";
import { stringAt } from "../../shared/simulator/json.js";
import plugin from "../index.js";
import { clusterMembership } from "../resources/cluster-membership/index.js";
import { connectAgent } from "../resources/gke-connect-agent/index.js";
import { simulate } from "../simulator/index.js";
import {
  agentConfig,
  entry,
  keyOf,
  membershipConfig,
  newVersion,
  version,
} from "./fixtures/configurations.js";

const sample = inject("quick") ? 2 : 12;

const contents = ({ store }) =>
  [...store.objects.keys()].filter((key) => key !== "namespaces//kube-system").sort();

const installed = (release, key) => ({
  count: 17,
  versioned: [
    "clusterrolebindings",
    "clusterrolebindings",
    "clusterroles",
    "deployments",
    "rolebindings",
    "roles",
  ].map((plural) => `${plural} ${release}`),
  key: btoa(keyOf(key)),
});

faultSuite({
  type: "anthos_gke_connect_agent",
  plugin,
  resource: connectAgent,
  entry,
  sample,
  sampleCli: true,
  async start() {
    const { faults, env, variables, registered, close } = await simulate();
    const create = agentConfig({ cluster_name: "demo-cluster", k8s_config_file: variables.kubeconfig });
    return {
      faults,
      env,
      create,
      update: { ...create, version: newVersion, gcp_sa_key: keyOf("next-key") },
      objects: () => ({
        count: contents(registered).length,
        versioned: contents(registered).flatMap(
          (key) => /^(\w+)\/.*-(\d{8}-\d\d-\d\d)$/.exec(key)?.slice(1).join(" ") ?? [],
        ),
        key: stringAt(
          registered.store.objects.get("secrets/gke-connect/creds-gcp"),
          "data",
          "creds-gcp.json",
        ),
      }),
      close,
    };
  },
  expected: {
    create: installed(version, "first-key"),
    update: installed(newVersion, "next-key"),
    delete: { count: 0, versioned: [] },
  },
});

const registered = {
  memberships: ["demo-cluster READY", "prod READY"],
  cluster: ["customresourcedefinitions//memberships.hub.gke.io", "memberships//membership"],
};

faultSuite({
  type: "anthos_cluster_membership",
  plugin,
  resource: clusterMembership,
  entry,
  sample,
  async start() {
    const { faults, env, variables, hub, unregistered, close } = await simulate();
    const create = membershipConfig({ k8s_config_file: variables.kubeconfig, k8s_context: "unregistered" });
    return {
      faults,
      env,
      create,
      update: { ...create, k8s_config_file: variables.kubeconfig.replace(/kubeconfig$/, "./kubeconfig") },
      objects() {
        hub.state.advance();
        const memberships = [...hub.state.memberships.values()];
        return {
          memberships: memberships.map(({ name, state }) => `${name.split("/").at(-1)} ${state.code}`),
          cluster: contents(unregistered),
        };
      },
      close,
    };
  },
  expected: {
    create: registered,
    update: registered,
    delete: { memberships: ["demo-cluster READY"], cluster: [] },
  },
});

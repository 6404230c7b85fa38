import { harness } from "terrasmith/testing";
import { testStoredStates } from "../../../test/support/stored-states.js";
import plugin from "../index.js";
import { clusterMembership } from "../resources/cluster-membership/index.js";
import { connectAgent } from "../resources/gke-connect-agent/index.js";
import { simulate } from "../simulator/index.js";
import { entry, keyOf } from "./fixtures/configurations.js";

testStoredStates({
  folder: new URL("fixtures/states/", import.meta.url),
  providers: { anthos: entry, "mayaracloud/anthos": entry },
  async start({ name, recording }) {
    const simulation = await simulate();
    const { env, variables, hub, registered } = simulation;
    if (!recording) {
      const h = harness(plugin, { env });
      const cluster = { cluster_name: "demo-cluster", k8s_config_file: variables.kubeconfig };
      await h.resource(clusterMembership).apply({ ...cluster, hub_project_id: "demo-project" });
      await h
        .resource(connectAgent)
        .apply({ ...cluster, project: "demo-project", gcp_sa_key: keyOf("stored-key") });
    }
    // Marks are random, so a recorded state cannot have these ones. Before 0.2.0 there were none.
    delete hub.state.memberships.values().next().value.labels;
    delete registered.store.objects.get("namespaces//gke-connect")?.metadata.annotations[
      "terraform-provider-anthos/owner"
    ];
    if (name.startsWith("origin")) {
      const secret = {
        kind: "Secret",
        metadata: { name: "creds-gcp" },
        data: { "creds-gcp": btoa(keyOf("stored-key")) },
      };
      registered.store.apply("secrets/gke-connect/creds-gcp", secret);
    }
    return { ...simulation, env: { ...env, KUBECONFIG: variables.kubeconfig } };
  },
});

import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Faults } from "../../shared/simulator/faults.js";
import type { Simulation } from "../../shared/simulator/simulation.js";
import { type ClusterSimulator, kubeconfigFor, serveCluster } from "./cluster.js";
import { type HubSimulator, serveHub } from "./hub.js";

export interface AnthosSimulation extends Simulation {
  readonly faults: Faults;
  readonly hub: HubSimulator;
  /** The current context. The Hub knows it as "demo-cluster". */
  readonly registered: ClusterSimulator;
  /** The context "unregistered". */
  readonly unregistered: ClusterSimulator;
}

/** A GKE Hub and two small Kubernetes clusters. */
export async function simulate(): Promise<AnthosSimulation> {
  const faults = new Faults();
  const [hub, registered, unregistered] = await Promise.all([
    serveHub({ faults }),
    serveCluster({ faults, uid: "3f1c9a52-7b0e-4d6a-9c41-5e8d2b7a6f10" }),
    serveCluster({ faults, uid: "b84e0d17-2c95-4f3b-8a6e-91d7c0f5e324" }),
  ]);
  hub.state.register("demo-project", "demo-cluster", registered.store.uid);

  const directory = await mkdtemp(join(tmpdir(), "terrasmith-anthos-"));
  const kubeconfig = join(directory, "kubeconfig");
  await writeFile(kubeconfig, kubeconfigFor({ registered, unregistered }), { mode: 0o600 });
  const key = {
    type: "service_account",
    client_email: "connect@demo-project.iam.gserviceaccount.com",
    private_key: "simulated-private-key",
  };

  return {
    faults,
    hub,
    registered,
    unregistered,
    env: { ANTHOS_HUB_URL: hub.url, GOOGLE_OAUTH_ACCESS_TOKEN: hub.token },
    variables: {
      project: "demo-project",
      membership: "demo-cluster",
      kubeconfig,
      unregistered_context: "unregistered",
      service_account_key: JSON.stringify(key),
    },
    async close() {
      await Promise.all([hub.close(), registered.close(), unregistered.close()]);
      await rm(directory, { recursive: true, force: true });
    },
  };
}

import type { Simulation } from "../../shared/simulator/simulation.js";
import { serveFactory } from "./factory/index.js";
import { readyMadeCluster } from "./ready-made.js";
import { Site } from "./site.js";

/** One configured control plane node that waits to be bootstrapped, and apart from it three blank nodes. */
export async function simulate(): Promise<Simulation & { readonly configured: Site; readonly blank: Site }> {
  const configured = new Site();
  const { admin, config } = await readyMadeCluster(await configured.clusterEndpoint());
  const node = await configured.addNode({ config: config("controlplane") });

  const blank = new Site();
  const nodes = await Promise.all([blank.addNode(), blank.addNode(), blank.addNode()]);
  const factory = await serveFactory();
  return {
    configured,
    blank,
    env: { TALOS_IMAGE_FACTORY_URL: factory.url },
    variables: {
      talos_endpoint: node.endpoint,
      talos_ca: admin.ca,
      talos_crt: admin.crt,
      talos_key: admin.key,
      talos_cluster_endpoint: await blank.clusterEndpoint(),
      talos_nodes: JSON.stringify(nodes.map(({ address, endpoint }) => ({ address, endpoint }))),
    },
    async close() {
      await Promise.all([configured.close(), blank.close(), factory.close()]);
    },
  };
}

import type { Simulation } from "../../shared/simulator/simulation.js";
import { eventFile } from "./events.js";
import { serveFactory } from "./factory/index.js";
import { readyMadeCluster } from "./ready-made.js";
import { Site } from "./site.js";

export interface SimulationOptions {
  /** How many blank nodes there are. */
  readonly nodes?: number | undefined;
  /** A file that gets a JSON line for each thing that happens to one of them. */
  readonly events?: string | undefined;
  readonly talosVersion?: string | undefined;
}

/** One configured control plane node that waits to be bootstrapped, and apart from it some blank nodes. */
export async function simulate({
  nodes: count = 3,
  events,
  talosVersion = "v1.12.6",
}: SimulationOptions = {}): Promise<Simulation & { readonly configured: Site; readonly blank: Site }> {
  const version = talosVersion.replace(/^v?/, "v");
  if (!/^v1\.([2-9]|1[0-4])\./.test(version)) {
    throw new Error(`The stand-in knows Talos 1.2 to 1.14, and not ${talosVersion}.`);
  }
  const blank = new Site(events === undefined ? undefined : eventFile(events));
  // Long enough that nodes which go down together are seen to, and that a hasty client is fooled.
  blank.timing = { shutdown: 200, boot: 400, start: 300 };
  const configured = new Site();
  const { admin, config } = await readyMadeCluster(await configured.clusterEndpoint());
  const node = await configured.addNode({ config: config("controlplane"), version });

  const nodes = await Promise.all(Array.from({ length: count }, () => blank.addNode({ version })));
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

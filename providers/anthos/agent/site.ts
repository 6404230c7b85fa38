import type { Cluster } from "../api/cluster.js";

/** Where one Connect Agent lives. */
export interface Site {
  readonly cluster: Cluster;
  readonly project: string;
  readonly membership: string;
  readonly namespace: string;
}

export const projectLabel = "hub.gke.io/project";

export function siteOf(
  cluster: Cluster,
  names: { project: string; cluster_name: string; namespace: string },
): Site {
  return { cluster, project: names.project, membership: names.cluster_name, namespace: names.namespace };
}

import type { Cluster } from "../../api/cluster.js";
import type { MembershipName } from "../../api/hub.js";

/** Where one Connect Agent lives. */
export interface Site {
  readonly cluster: Cluster;
  readonly project: string;
  readonly membership: string;
  readonly namespace: string;
}

export const projectLabel = "hub.gke.io/project";

/** The resource's identity. */
export interface AgentNames {
  readonly project: string;
  readonly cluster_name: string;
  readonly namespace: string;
}

export function siteOf(cluster: Cluster, { project, cluster_name, namespace }: AgentNames): Site {
  return { cluster, project, membership: cluster_name, namespace };
}

export function membershipOf({ project, cluster_name }: AgentNames): MembershipName {
  return { project, id: cluster_name };
}

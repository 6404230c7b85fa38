import { ProviderError } from "terrasmith";
import type { Cluster } from "../../api/cluster.js";
import type { Hub } from "../../api/hub.js";
import { readExclusivity } from "../../common/exclusivity.js";

const correctIt = "Correct k8s_config_file or k8s_context.";

/** An agent connects as its membership, so it must not run in any other cluster. */
export async function checkMembership(hub: Hub, cluster: Cluster, { moving = false } = {}): Promise<void> {
  const membership = await hub.get();
  if (!membership) {
    throw new ProviderError(
      `The Hub has no ${hub.label}.\nRegister the cluster first, with anthos_cluster_membership.`,
      { path: "cluster_name" },
    );
  }
  if (membership.externalId === cluster.uid) return;
  if (membership.externalId !== undefined) {
    throw new Error(
      `The ${hub.label} is for another cluster.\n` +
        `It names ${membership.externalId}, but the kubeconfig reaches ${cluster.uid}. ` +
        `${correctIt} If the cluster was rebuilt, register it again first.`,
    );
  }

  // The Hub does not say which cluster it means, so only the cluster itself can.
  const { object, otherOwner } = await readExclusivity(hub, cluster);
  if (otherOwner !== undefined) {
    throw new Error(
      `The kubeconfig reaches a cluster that belongs to ${otherOwner}, not to ${hub.label}.\n${correctIt}`,
    );
  }
  if (moving && object === undefined) {
    throw new Error(
      `The Connect Agent was not moved, because nothing ties the cluster ${cluster.uid} to ${hub.label}.\n` +
        `${correctIt} If it is the right cluster, apply with -replace and the agent's address.`,
    );
  }
}

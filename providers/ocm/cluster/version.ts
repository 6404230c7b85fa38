// `version` in state is what the cluster runs. Private state holds the version that was last asked for, which
// tells a downgrade from a configuration that an upgrade made elsewhere has left behind.
import { type Context, type PrivateState, ProviderError } from "terrasmith";
import type { Cluster } from "../api/cluster-model.js";
import type { Call } from "../api/requests.js";
import { hasStopped, listUpgrades } from "../api/upgrade-policies.js";
import { isOlder, parseVersion } from "../api/version.js";

type Remembering = { readonly privateState: PrivateState };

const key = "requested_version";

export function recordRequestedVersion(privateState: PrivateState, version: string | undefined): void {
  privateState.set(key, version);
}

function requestedVersion(privateState: PrivateState): string | undefined {
  const version = privateState.get(key);
  return typeof version === "string" ? version : undefined;
}

/** Forgets an upgrade that nobody waited for and that has stopped, so that the next plan asks for it again. */
export async function trackVersion(
  context: Call & Remembering,
  cluster: Cluster,
  stored?: string,
): Promise<void> {
  const requested = requestedVersion(context.privateState) ?? stored;
  const release = parseVersion(requested)?.release;
  const hasLapsed =
    isOlder(cluster.version, requested) &&
    (await listUpgrades(context, cluster.id)).every(
      (upgrade) => upgrade.release !== release || hasStopped(upgrade),
    );
  recordRequestedVersion(context.privateState, hasLapsed ? cluster.version : requested);
}

/** The version to plan for a cluster that stays. */
export function planVersion(context: Context & Remembering, running: string, configured: string): string {
  if (configured === running) return running;
  if (configured === requestedVersion(context.privateState)) {
    const isUnderWay = isOlder(running, configured);
    if (isUnderWay) return running;
    if (isOlder(configured, running)) {
      context.warn(
        `The cluster was upgraded elsewhere to ${running}, and stays there. Set version to match.`,
        {
          path: "version",
        },
      );
      return running;
    }
  }
  if (!parseVersion(configured)) {
    throw new ProviderError(
      `version must be an id such as "openshift-v4.15.9" or "openshift-v4.15.9-fast", not "${configured}".`,
      { path: "version" },
    );
  }
  if (isOlder(configured, running)) {
    throw new ProviderError(
      `The cluster runs ${running}, and OpenShift cannot be downgraded to ${configured}. ` +
        `Set version to "${running}" or later, or remove it.`,
      { path: "version" },
    );
  }
  return configured;
}

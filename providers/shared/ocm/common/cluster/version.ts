// `version` in state is what the cluster runs. Private state holds the version that was last asked for, and
// those that the cluster has run since. They tell a downgrade from a configuration that was left behind.
import { type Context, type PrivateState, ProviderError, privateValue, t } from "terrasmith";
import type { Cluster } from "../../api/cluster-model.js";
import type { RequestContext } from "../../api/connection.js";
import { hasStopped, listUpgrades, wholeCluster } from "../../api/upgrade-policies.js";
import { isOlder, parseVersion } from "../../api/version.js";
import { identifier } from "../names.js";

type WithPrivateState = { readonly privateState: PrivateState };

const requestedVersion = privateValue("requested_version", identifier);
const passedVersions = privateValue("passed_versions", t.list(identifier));

export function recordRequestedVersion(privateState: PrivateState, version: string | undefined): void {
  requestedVersion.set(privateState, version);
  passedVersions.set(privateState, undefined);
}

/** Brings the private state up to date in a refresh. `stored` is the version in state. */
export async function trackVersion(
  context: RequestContext & WithPrivateState,
  cluster: Cluster,
  stored?: string,
): Promise<void> {
  const { privateState } = context;
  const requested = requestedVersion.get(privateState) ?? stored;
  // A configuration may have caught up with `stored`. That plans no change, so no apply has recorded it.
  if (stored && isOlder(stored, cluster.version) && !isOlder(stored, requested)) {
    passedVersions.set(privateState, [...(passedVersions.get(privateState) ?? []), stored]);
  }

  // An upgrade that nobody waited for and that has stopped is forgotten, so the next plan asks for it again.
  const release = parseVersion(requested)?.release;
  const hasLapsed =
    isOlder(cluster.version, requested) &&
    (await listUpgrades(context, wholeCluster(cluster.id))).every(
      (upgrade) => upgrade.release !== release || hasStopped(upgrade),
    );
  requestedVersion.set(privateState, hasLapsed ? cluster.version : requested);
}

/** The version to plan for a cluster that stays. */
export function planVersion(
  context: Context & WithPrivateState,
  running: string,
  configured: string,
): string {
  const { privateState } = context;
  if (configured === "" || configured === running) return running;
  const wasRequested = requestedVersion.get(privateState) === configured;
  const isUnderWay = wasRequested && isOlder(running, configured);
  if (isUnderWay) return running;
  if (
    (wasRequested || passedVersions.get(privateState)?.includes(configured)) &&
    isOlder(configured, running)
  ) {
    context.warn(`The cluster was upgraded elsewhere to ${running}, and stays there. Set version to match.`, {
      path: "version",
    });
    return running;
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

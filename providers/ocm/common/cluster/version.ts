// `version` in state is what the cluster runs. Private state holds the version that was last asked for, and
// those that the cluster has run since. They tell a downgrade from a configuration that was left behind.
import { type Context, type PrivateState, ProviderError } from "terrasmith";
import { stringsAt } from "../../../shared/http/json.js";
import type { Cluster } from "../../api/cluster-model.js";
import type { Call } from "../../api/requests.js";
import { hasStopped, listUpgrades } from "../../api/upgrade-policies.js";
import { isOlder, parseVersion } from "../../api/version.js";
import { sameId } from "../spelling.js";

type Remembering = { readonly privateState: PrivateState };

const key = "requested_version";
const passedKey = "passed_versions";

export function recordRequestedVersion(privateState: PrivateState, version: string | undefined): void {
  privateState.set(key, version);
  privateState.set(passedKey, undefined);
}

function requestedVersion(privateState: PrivateState): string | undefined {
  const version = privateState.get(key);
  return typeof version === "string" ? version : undefined;
}

function passedVersions(privateState: PrivateState): string[] {
  return stringsAt(privateState.get(passedKey));
}

export async function trackVersion(
  context: Call & Remembering,
  cluster: Cluster,
  stored?: string,
): Promise<void> {
  const { privateState } = context;
  const requested = requestedVersion(privateState) ?? stored;
  // A configuration may have caught up with `stored`. That plans no change, so no apply has recorded it.
  if (stored && isOlder(stored, cluster.version) && !isOlder(stored, requested)) {
    privateState.set(passedKey, [...passedVersions(privateState), stored]);
  }

  // An upgrade that nobody waited for and that has stopped is forgotten, so the next plan asks for it again.
  const release = parseVersion(requested)?.release;
  const hasLapsed =
    isOlder(cluster.version, requested) &&
    (await listUpgrades(context, cluster.id)).every(
      (upgrade) => upgrade.release !== release || hasStopped(upgrade),
    );
  privateState.set(key, hasLapsed ? cluster.version : requested);
}

/** The version to plan for a cluster that stays. */
export function planVersion(context: Context & Remembering, running: string, configured: string): string {
  const { privateState } = context;
  const isConfigured = (version = ""): boolean => sameId(version, configured);
  if (isConfigured("") || isConfigured(running)) return running;
  const wasRequested = isConfigured(requestedVersion(privateState));
  const isUnderWay = wasRequested && isOlder(running, configured);
  if (isUnderWay) return running;
  if ((wasRequested || passedVersions(privateState).some(isConfigured)) && isOlder(configured, running)) {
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

import { type Context, known, type PrivateState, Unknown } from "terrasmith";
import { listRegions } from "../../../shared/ocm/api/catalog.js";
import type { Connection } from "../../../shared/ocm/api/connection.js";
import { isOlderRelease } from "../../../shared/ocm/api/version.js";
import { warnOfForeignKeys } from "../../../shared/ocm/common/cluster/properties.js";
import { clusterReplacements, refuseIfProtected } from "../../../shared/ocm/common/cluster/replacement.js";
import { assertMachineType, assertOffered, withClient } from "../../../shared/ocm/common/replacements.js";
import { sameProperties } from "./properties.js";
import { availableUpgrades } from "./read.js";
import { checkNewCluster, refuseUnless } from "./rules.js";
import type { DraftValues, Values } from "./values.js";
import { assertAvailable, assertInstallable, releaseOf } from "./versions.js";

interface Planning extends Context {
  readonly config: DraftValues;
  readonly state: (Values & { readonly id: string }) | undefined;
  readonly privateState: PrivateState;
  readonly refreshed: boolean;
  client(): Promise<Connection | undefined>;
  keep(name: "properties"): void;
}

type Planned = Partial<Record<"channel" | "channel_group" | "ocm_properties" | "current_version", Unknown>> &
  Pick<Values, "admin_credentials">;

/** Refuses what would fail half way, and says which computed attributes an update changes. */
export async function planCluster(context: Planning, hosted: boolean): Promise<Planned> {
  const { config, state } = context;
  if (!state) checkNewCluster(config, hosted);
  const service = await withClient(context);
  // No attribute replaces a cluster, so there is an old one only after a taint or `-replace`.
  const old = service && clusterReplacements.replacedBy(service, { config, state, replacing: false });
  if (service && old) {
    refuseIfProtected({ state: old });
    await assertOffered("cloud_region", config.cloud_region, () => listRegions(service, "aws"));
    await assertMachineType(service, "compute_machine_type", config.compute_machine_type, "aws");
    if (known(config, "version", "channel", "channel_group", "ec2_metadata_http_tokens")) {
      await assertInstallable(service, config, hosted);
    }
  }
  return state ? planUpdate(context, state) : {};
}

function planUpdate(context: Planning, state: Values): Planned {
  const { config } = context;
  const planned: Planned = {};
  refuseUnless(
    config.auto_node || !state.auto_node,
    "auto_node",
    "AutoNode cannot be switched off. Keep auto_node in the configuration.",
  );
  const moves = (name: "channel" | "channel_group"): boolean =>
    Boolean(config[name]) && config[name] !== state[name];
  if (moves("channel") && config.channel_group === undefined) planned.channel_group = Unknown;
  if (moves("channel_group") && config.channel === undefined) planned.channel = Unknown;

  if (!known(config, "version") || checkVersion(context, state, releaseOf(config.version))) {
    const moved = (["channel", "channel_group"] as const).find(
      (name) => known(config, name, "version") && moves(name),
    );
    refuseUnless(
      !moved,
      "version",
      `${moved} and version cannot change in one apply. Change ${moved} first.`,
    );
  }
  // This also resumes a wait that an earlier apply did not finish.
  const isDue = !known(config, "version") || isOlderRelease(state.current_version, releaseOf(config.version));
  if (isDue && config.wait_for_upgrade_complete) planned.current_version = Unknown;

  if (!known(config, "properties")) planned.ocm_properties = Unknown;
  else if (config.properties) {
    if (sameProperties(config.properties, state.properties ?? {})) context.keep("properties");
    else planned.ocm_properties = Unknown;
    warnOfForeignKeys(context, state.properties ?? {}, config.properties);
  }
  // Moving to the write-only attribute takes the password out of the state.
  if (config.admin_credentials_wo && state.admin_credentials?.password) {
    planned.admin_credentials = { username: state.admin_credentials.username };
  }
  return planned;
}

/** Refuses a release that the cluster cannot move to, and gives whether it is an upgrade. */
function checkVersion(context: Planning, state: Values, release: string | undefined): boolean {
  const { current_version: running } = state;
  if (!release || !running || release === running || release === releaseOf(state.version)) return false;
  refuseUnless(
    /^\d+\.\d+\.\d+/.test(release),
    "version",
    `version must be a release such as "${running}", not "${release}".`,
  );
  if (isOlderRelease(release, running)) {
    const message = `The cluster runs ${running}, and OpenShift cannot be downgraded to ${release}. Set version to "${running}" or later.`;
    // After an import, the configuration may still have the release that the cluster was installed with.
    refuseUnless(!state.version, "version", message);
    context.warn(message, { path: "version" });
    return false;
  }
  const available = context.refreshed && availableUpgrades.get(context.privateState);
  const isMoving = context.config.channel !== undefined && context.config.channel !== state.channel;
  if (available && !isMoving) assertAvailable(release, running, available);
  return true;
}

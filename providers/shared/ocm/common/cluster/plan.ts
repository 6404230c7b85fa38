import { isUnknown, known, type PlanContext, type State, Unknown } from "terrasmith";
import { findClustersNamed } from "../../api/clusters.js";
import type { Connection } from "../../api/connection.js";
import { withClient } from "../replacements.js";
import { sameMembers } from "../spelling.js";
import type { ClusterAttributes } from "./attributes.js";
import { hasWrittenProperties, warnOfForeignKeys } from "./properties.js";
import {
  assertInstallable,
  type ClusterKind,
  clusterReplacements,
  refuseIfProtected,
} from "./replacement.js";
import { assertUpgradable } from "./upgrade.js";
import { planVersion } from "./version.js";

/** Fixed, but the service may choose them or leave them out of its replies, so either side may be empty. */
const mayBeEmpty = ["aws_account_id", "availability_zones", "compute_machine_type"] as const;

type FixedAttribute = (typeof mayBeEmpty)[number] | "aws_private_link";

type ClusterPlanContext = PlanContext<ClusterAttributes, Connection>;

export interface PlannedValues {
  availability_zones?: string[];
  compute_machine_type?: string;
  version?: string;
  properties?: Unknown;
}

/** Plans the shared attributes, and refuses a change that would fail half way. */
export async function planCluster(context: ClusterPlanContext, kind: ClusterKind): Promise<PlannedValues> {
  const { config, state } = context;
  const changed = state ? changedFixedAttributes(config, state) : [];
  context.replace(...changed);
  const replacing = context.replacing || changed.length > 0;
  if (state && replacing) refuseIfProtected({ state });
  const planned = state && !replacing ? planUpdate(context, state) : {};

  const service = await withClient(context);
  if (!service) return planned;
  const old = clusterReplacements.replacedBy(service, { config, state, replacing });
  if (old) {
    refuseIfProtected({ state: old });
    await assertInstallable(service, old, config, kind);
  } else if (state) {
    if (planned.version && planned.version !== state.version)
      await assertUpgradable(service, state.id, planned.version);
  } else if (config.delete_protection === true && typeof config.name === "string") {
    // Under -refresh=false, this is the only sign of a tainted cluster.
    for (const existing of await findClustersNamed(service, config.name))
      refuseIfProtected({ state: existing });
  }
  return planned;
}

function planUpdate(context: ClusterPlanContext, state: State<ClusterAttributes>): PlannedValues {
  const { config, privateState } = context;
  const planned: PlannedValues = {};
  if (isEmpty(config.availability_zones)) planned.availability_zones = state.availability_zones;
  if (isEmpty(config.compute_machine_type)) planned.compute_machine_type = state.compute_machine_type;
  if (typeof config.version === "string" && state.version) {
    planned.version = planVersion(context, state.version, config.version);
  }
  if (config.properties === undefined) {
    if (hasWrittenProperties(privateState) && Object.keys(state.properties).length > 0) {
      planned.properties = Unknown;
    }
  } else if (!isUnknown(config.properties)) {
    warnOfForeignKeys(context, state.properties, config.properties);
  }
  return planned;
}

function isEmpty(value: unknown): boolean {
  return value === undefined || value === "" || (Array.isArray(value) && value.length === 0);
}

/** Learning a value, or leaving it to OCM, is no reason to replace a cluster. */
function changedFixedAttributes(
  config: ClusterPlanContext["config"],
  state: State<ClusterAttributes>,
): FixedAttribute[] {
  const changed: FixedAttribute[] = mayBeEmpty.filter((name) => {
    if (isEmpty(config[name]) || isEmpty(state[name])) return false;
    return !known(config, name) || !sameMembers([config[name] ?? []].flat(), [state[name] ?? []].flat());
  });
  const link = config.aws_private_link;
  return link === undefined || link === (state.aws_private_link ?? false)
    ? changed
    : [...changed, "aws_private_link"];
}

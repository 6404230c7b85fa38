import { isUnknown, known, type PlanContext, ProviderError, type State, Unknown } from "terrasmith";
import type { Connection } from "../../api/connection.js";
import { sameMembers } from "../spelling.js";
import type { ClusterAttributes } from "./attributes.js";
import { foreignKeys, hasWrittenProperties } from "./properties.js";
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

export function planCluster(context: ClusterPlanContext, isReplaced = context.replacing): PlannedValues {
  const { config, state, privateState } = context;
  if (!state) return {};

  const changed = changedFixedAttributes(config, state);
  context.replace(...changed);
  if (isReplaced || changed.length > 0) {
    refuseIfProtected({ state });
    return {};
  }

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
    const kept = foreignKeys(privateState, state.properties, config.properties).join(", ");
    if (kept) {
      context.warn(`These properties may belong to other clients, so they stay on the cluster: ${kept}.`, {
        path: "properties",
      });
    }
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

/** OCM would refuse too, but only after Terraform had destroyed everything that depends on the cluster. */
export function refuseIfProtected({ state }: { state: { id: string; delete_protection?: boolean } }): void {
  if (!state.delete_protection) return;
  throw new ProviderError(
    `This plan would delete cluster ${state.id}, which is protected. Apply delete_protection = false first.`,
    { path: "delete_protection" },
  );
}

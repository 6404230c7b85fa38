import {
  type Context,
  type Draft,
  isUnknown,
  type PrivateState,
  ProviderError,
  type State,
  Unknown,
} from "terrasmith";
import type { ClusterAttributes } from "./attributes.js";
import { foreignKeys, hasWrittenProperties } from "./properties.js";
import { planVersion } from "./version.js";

interface PlanContext extends Context {
  readonly config: Draft<ClusterAttributes>;
  readonly state: State<ClusterAttributes> | undefined;
  readonly privateState: PrivateState;
  readonly replacing: boolean;
  readonly replace: (...names: ("aws_account_id" | "aws_private_link")[]) => void;
}

export interface PlannedValues {
  version?: string;
  properties?: Unknown;
}

export function planCluster(context: PlanContext, isReplaced = context.replacing): PlannedValues {
  const { config, state, privateState } = context;
  if (!state) return {};

  // The service may leave these two out of its replies. Learning a value is no reason to replace a cluster.
  const movesAccount =
    state.aws_account_id && config.aws_account_id && config.aws_account_id !== state.aws_account_id;
  const movesLink =
    config.aws_private_link !== undefined && config.aws_private_link !== (state.aws_private_link ?? false);
  if (movesAccount) context.replace("aws_account_id");
  if (movesLink) context.replace("aws_private_link");
  if (isReplaced || movesAccount || movesLink) {
    refuseIfProtected({ state });
    return {};
  }

  const planned: PlannedValues = {};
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
      context.warn(`These properties were not set by this resource, so they stay on the cluster: ${kept}.`, {
        path: "properties",
      });
    }
  }
  return planned;
}

/** OCM would refuse too, but only after Terraform had destroyed everything that depends on the cluster. */
export function refuseIfProtected({ state }: { state: { id: string; delete_protection?: boolean } }): void {
  if (!state.delete_protection) return;
  throw new ProviderError(
    `This plan would delete cluster ${state.id}, which is protected. Apply delete_protection = false first.`,
    { path: "delete_protection" },
  );
}

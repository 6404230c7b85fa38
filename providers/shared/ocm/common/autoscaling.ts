// The three attributes by which both machine pools and ROSA clusters scale themselves.
import { atLeast, type Draft, known, type Plan, ProviderError, t } from "terrasmith";
import type { ReplicaRange } from "../api/cluster-model.js";

const bound = t.integer().optional().check(atLeast(0));

export const autoscalingAttributes = {
  autoscaling_enabled: t
    .boolean()
    .optional()
    .describe("Lets the number of nodes follow the load, between `min_replicas` and `max_replicas`."),
  min_replicas: bound.describe("The fewest nodes. Ignored unless `autoscaling_enabled` is true."),
  max_replicas: bound.describe("The most nodes. Ignored unless `autoscaling_enabled` is true."),
};

export type Autoscaling = Plan<typeof autoscalingAttributes>;

/** On a ROSA cluster the origin ignored `autoscaling_enabled` without any bound, so that stays valid. */
export function isUnbounded(values: Draft<typeof autoscalingAttributes>): boolean {
  const { autoscaling_enabled, min_replicas, max_replicas } = values;
  return autoscaling_enabled === true && min_replicas === undefined && max_replicas === undefined;
}

/** `fixed` is the attribute that gives a fixed size instead, with its value. */
export function validateAutoscaling(
  config: Draft<typeof autoscalingAttributes>,
  fixed: { name: string; value: unknown },
): void {
  if (config.autoscaling_enabled !== true) return;
  if (typeof fixed.value === "number") {
    throw new ProviderError(`${fixed.name} cannot be set when autoscaling_enabled is true.`, {
      path: fixed.name,
    });
  }
  if (config.min_replicas === undefined || config.max_replicas === undefined) {
    throw new ProviderError("autoscaling_enabled also requires min_replicas and max_replicas.", {
      path: "autoscaling_enabled",
    });
  }
  if (
    known(config, "min_replicas", "max_replicas") &&
    (config.min_replicas ?? 0) > (config.max_replicas ?? 0)
  ) {
    throw new ProviderError("max_replicas must be at least min_replicas.", { path: "max_replicas" });
  }
}

/** The bounds by attribute, while they count. */
export function configuredBounds(config: Draft<typeof autoscalingAttributes>): Record<string, unknown> {
  const { autoscaling_enabled, min_replicas, max_replicas } = config;
  return autoscaling_enabled === true ? { min_replicas, max_replicas } : {};
}

export function rangeOf(values: Autoscaling): ReplicaRange | undefined {
  const { autoscaling_enabled, min_replicas, max_replicas } = values;
  return autoscaling_enabled && !isUnbounded(values) ? { min_replicas, max_replicas } : undefined;
}

/** The attributes for the range that the service has. `written` is the plan or the state. */
export function reportedAutoscaling(range: ReplicaRange | undefined, written: Autoscaling): Autoscaling {
  if (range) return { autoscaling_enabled: true, ...range };
  // While it is off the service knows nothing of these, so they stay as they were written.
  const { autoscaling_enabled, min_replicas, max_replicas } = written;
  return { autoscaling_enabled: autoscaling_enabled && isUnbounded(written), min_replicas, max_replicas };
}

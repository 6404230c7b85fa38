import { atLeast, minLength, oneOf, t } from "terrasmith";
import { autoscalingAttributes } from "../../../shared/ocm/common/autoscaling.js";
import { clusterId } from "../../../shared/ocm/common/child.js";
import { dnsLabel, identifier } from "../../../shared/ocm/common/names.js";

const taint = t.object({
  key: t.string().check(minLength(1)).describe("The taint's key."),
  value: t.string().optional().describe("The taint's value."),
  effect: t
    .string()
    .check(oneOf(["NoSchedule", "PreferNoSchedule", "NoExecute"]))
    .describe("What happens to pods that do not tolerate it."),
});

export const schema = {
  cluster: clusterId.replace(),
  id: t.string().computed().stable().describe("Identifier of the pool, which is its name."),
  name: t.string().replace().check(dnsLabel).describe("Name of the pool."),
  machine_type: identifier
    .replace()
    .keepIfOmitted()
    .describe("Machine type, such as `r5.xlarge`. See `ocm_machine_types`."),
  replicas: t
    .integer()
    .optional()
    .keepIfOmitted()
    .check(atLeast(0))
    .describe("Number of nodes. Needed unless the pool autoscales."),
  ...autoscalingAttributes,
  labels: t.map(t.string()).optional().describe("Kubernetes labels of the nodes."),
  taints: t.set(taint).optional().describe("Kubernetes taints of the nodes."),
};

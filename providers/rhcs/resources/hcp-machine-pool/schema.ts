import { type Draft, isUnknown, matches, minLength, ProviderError, t } from "terrasmith";
import {
  poolAttributes,
  poolFields,
  validateSize,
  validateSpotPrice,
} from "../../common/pools/attributes.js";
import { hostedFields } from "../../common/pools/hosted.js";

export const schema = {
  ...poolAttributes,
  ...hostedFields,
  subnet_id: poolFields.subnet.immutable().keepIfOmitted().check(minLength(1)),
  tuning_configs: hostedFields.tuning_configs.optional(),
  kubelet_configs: hostedFields.kubelet_configs.optional(),
  version: t
    .string()
    .optional()
    .keepIfOmitted()
    .normalize((version) => version.trim().replace(/^(openshift-)?v/, ""))
    .check(matches(/^(\d+\.\d+\.\d+(-[\w.-]+)?)?$/, 'a release such as "4.15.9"'))
    .describe("The release to run. Raising it schedules an upgrade, which the apply does not wait for."),
  upgrade_acknowledgements_for: t
    .string()
    .optional()
    .local()
    .describe("Agrees to what OCM asks before an upgrade to this minor version, such as `4.16`."),
};

export function validate({ config }: { config: Draft<typeof schema> }): void {
  const { replicas, autoscaling, aws_node_pool: aws } = config;
  if (!isUnknown(autoscaling)) {
    const { enabled, min_replicas: min, max_replicas: max } = autoscaling;
    validateSize(
      { replicas, enabled, min, max },
      { enabled: "autoscaling.enabled", bounds: "min_replicas and max_replicas" },
    );
  }
  if (isUnknown(aws)) return;
  validateSpotPrice(aws, "aws_node_pool");
  const [id, preference] = [aws.capacity_reservation_id, aws.capacity_reservation_preference].map((value) =>
    isUnknown(value) ? undefined : value,
  );
  if (id && preference && preference !== "capacity-reservations-only") {
    throw new ProviderError(
      'With a capacity_reservation_id, capacity_reservation_preference can only be "capacity-reservations-only".',
      { path: ["aws_node_pool", "capacity_reservation_preference"] },
    );
  }
  if (aws.use_spot_instances === true && (id || (preference && preference !== "none"))) {
    throw new ProviderError("use_spot_instances cannot be true in a pool with reserved capacity.", {
      path: ["aws_node_pool", "use_spot_instances"],
    });
  }
}

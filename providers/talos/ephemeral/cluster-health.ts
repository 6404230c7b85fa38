import { duration, parseDuration, t } from "terrasmith";
import { DEFAULT_HEALTH_TIMEOUT, healthSchema, waitUntilHealthy } from "../common/cluster-health.js";
import { checkKnownCredentials } from "../common/node-address.js";
import { talos } from "../provider.js";

export const ephemeralClusterHealth = talos.ephemeral("cluster_health", {
  description: "Waits until the listed nodes are healthy, with credentials that no plan or state file holds.",
  schema: {
    ...healthSchema,
    timeout: t
      .string()
      .optional()
      .check(duration())
      .describe(`How long to wait. \`${DEFAULT_HEALTH_TIMEOUT}\` by default.`),
  },
  validate: ({ config }) => checkKnownCredentials(config, { forUse: false }),
  async open(context) {
    const { config } = context;
    await waitUntilHealthy(config, context, parseDuration(config.timeout ?? DEFAULT_HEALTH_TIMEOUT));
  },
});

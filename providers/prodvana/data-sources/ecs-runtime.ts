import { t } from "terrasmith";
import { requireRuntime, runtimeId, runtimeName } from "../common/runtimes.js";
import { prodvana } from "../provider.js";

const shown = t.string().computed().nullable();

export const ecsRuntimeData = prodvana.dataSource("ecs_runtime", {
  description: "An existing Amazon ECS runtime. A value that Prodvana withholds or masks is null.",
  schema: {
    id: runtimeId,
    name: runtimeName,
    access_key: shown.describe("The ID of the AWS access key."),
    secret_key: shown.sensitive().describe("The access key's secret."),
    region: shown.describe("The cluster's AWS region."),
    cluster_arn: shown.describe("The ARN of the ECS cluster."),
    assume_role_arn: shown.describe("The ARN of the role that Prodvana assumes, if there is one."),
  },

  async read(context) {
    const { id, ecs } = await requireRuntime("ECS", context.config.name, context);
    return {
      id,
      access_key: ecs.accessKey,
      secret_key: ecs.secretKey,
      region: ecs.region,
      cluster_arn: ecs.clusterArn,
      assume_role_arn: ecs.assumeRoleArn || undefined,
    };
  },
});

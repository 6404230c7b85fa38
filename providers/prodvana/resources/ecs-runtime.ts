import { alsoRequires, exactlyOneOf, type Plan, t } from "terrasmith";
import type { EcsAuth } from "../api/runtime.js";
import { linkedId, linkedIdOf, plannedLinkedId } from "../common/named.js";
import {
  confirmRuntime,
  findRuntime,
  linkNewRuntime,
  removeRuntime,
  runtimeClaim,
  runtimeId,
  runtimeName,
} from "../common/runtimes.js";
import { prodvana } from "../provider.js";

// White space around a value, such as the newline that file() keeps, is neither sent nor a change.
const trimmed = t.string().normalize((text) => text.trim());
const word = (text: string): string | undefined =>
  /^\S+$/.test(text) ? undefined : "must not be empty or have spaces or line breaks inside it";
const arn =
  (example: string) =>
  (text: string): string | undefined =>
    /^arn:\S+$/.test(text) ? undefined : `must be an ARN, such as ${example}`;
const roleArn = arn("arn:aws:iam::123456789012:role/prodvana");

const schema = {
  id: runtimeId.stable(),
  linked_id: linkedId,
  name: runtimeName.replace(),
  access_key: trimmed
    .keepIfOmitted("")
    .check(word)
    .describe("The ID of an AWS access key with rights to the cluster."),
  secret_key: trimmed
    .optional()
    .sensitive()
    .unreadable()
    .check(word)
    .describe("The access key's secret, which is kept in the state. Set this or `secret_key_wo`."),
  secret_key_wo: trimmed
    .optional()
    .sensitive()
    .writeOnly()
    .check(word)
    .describe("The access key's secret, kept in no state or plan. It is sent on create and on every update."),
  secret_key_wo_version: t
    .integer()
    .optional()
    .unreadable()
    .describe("Change this to send a new `secret_key_wo` when nothing else changes."),
  region: trimmed.keepIfOmitted("").check(word).describe("The cluster's AWS region."),
  cluster_arn: trimmed
    .keepIfOmitted("")
    .check(arn("arn:aws:ecs:us-east-1:123456789012:cluster/main"))
    .describe("The ARN of the ECS cluster."),
  assume_role_arn: trimmed
    .optional()
    .keepIfOmitted()
    .check((text) => (text === "" ? undefined : roleArn(text)))
    .describe("The ARN of a role for Prodvana to assume."),
  agent_api_token: t
    .string()
    .computed()
    .nullable()
    .stable()
    .sensitive()
    .unreadable()
    .describe("The agent token, if Prodvana issued one when the runtime was created. ECS needs no agent."),
};

export const ecsRuntime = prodvana.resource("ecs_runtime", {
  description: "An Amazon ECS cluster, linked to Prodvana as a runtime.",
  schema,
  checks: [
    exactlyOneOf("secret_key", "secret_key_wo"),
    alsoRequires("secret_key_wo_version", "secret_key_wo"),
  ],
  identity: ["name"],
  claim: runtimeClaim,

  plan: ({ state }) => state && { linked_id: plannedLinkedId(state) },

  async create(context) {
    const { plan, client, signal } = context;
    const { runtimeId, token } = await linkNewRuntime("ECS", plan.name, context, () =>
      client.linkEcs(plan.name, credentials(plan), signal),
    );
    return { id: runtimeId, linked_id: runtimeId, agent_api_token: token || undefined };
  },

  async read(context) {
    const { state } = context;
    const runtime = await findRuntime("ECS", state.name, context);
    if (!runtime) return undefined;
    const { accessKey, region, clusterArn, assumeRoleArn } = runtime.ecs;
    return {
      id: runtime.id,
      linked_id: linkedIdOf(state) ?? runtime.id,
      name: runtime.name,
      access_key: accessKey,
      region: region,
      cluster_arn: clusterArn,
      assume_role_arn: assumeRoleArn,
    };
  },

  async update(context) {
    const { plan, state, client, signal } = context;
    await confirmRuntime("ECS", state, context);
    await client.linkEcs(plan.name, credentials(plan), signal);
  },

  delete: (context) => removeRuntime("ECS", context.state, context),
});

function credentials(plan: Plan<typeof schema>): EcsAuth {
  return {
    accessKey: plan.access_key,
    secretKey: plan.secret_key ?? plan.secret_key_wo ?? "",
    region: plan.region,
    clusterArn: plan.cluster_arn,
    assumeRoleArn: plan.assume_role_arn ?? "",
  };
}

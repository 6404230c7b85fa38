// The parts of a release channel, which its resource and its data source declare with other flags.
import { conflictsWith, duration, exactlyOneOf, minLength, type Plan, parseDuration, t } from "terrasmith";
import { nameProblem, objectName } from "../named.js";

const secretKey = t.string().describe("The secret's name in Prodvana.");
const secretVersion = t.string().describe("The secret's version.");

const variable = t
  .object({
    value: t.string().optional().describe("Plain text."),
    secret: t
      .object({ key: secretKey.optional(), version: secretVersion.optional() })
      .optional()
      .describe("A secret that Prodvana holds."),
    kubernetes_secret: t
      .object({
        secret_name: t.string().optional().describe("The Secret's name."),
        key: t.string().optional().describe("The key in its data."),
      })
      .optional()
      .describe("A value in a Kubernetes Secret."),
  })
  .check(exactlyOneOf("value", "secret", "kubernetes_secret"));

const parameter = t
  .object({
    name: t.string().describe("The parameter's name."),
    string_value: t.string().optional().describe("Text."),
    int_value: t
      .bigint()
      .optional()
      .check((value) => (BigInt.asIntN(64, value) === value ? undefined : "must fit in 64 bits"))
      .describe("A whole number."),
    docker_image_tag_value: t.string().optional().describe("An image's tag."),
    secret_value: t
      .object({ key: secretKey, version: secretVersion })
      .optional()
      .describe("A secret that Prodvana holds."),
  })
  .check(exactlyOneOf("string_value", "int_value", "docker_image_tag_value", "secret_value"));

const enabled = t.boolean().default(false).describe("Whether the protection is checked then.");
const stage = t.object({ enabled }).optional();
const span = t
  .string()
  .default("10m")
  .check(duration())
  .equals((a, b) => Math.abs(parseDuration(a) - parseDuration(b)) < 1e-6);

const protectionMembers = {
  name: objectName
    .optional()
    .computed()
    .describe("The name of this use of the protection. By default, the protection's."),
  ref: t
    .object({
      name: objectName.describe("The protection's name."),
      parameters: t.list(parameter).optional().describe("Values for its parameters."),
    })
    .describe("A protection that is defined in Prodvana."),
  pre_approval: stage.describe("Before a release is approved."),
  post_approval: stage.describe("After it is approved."),
  deployment: stage.describe("While it is deployed."),
  post_deployment: t
    .object({
      enabled,
      delay_check_duration: span.describe("How long after the deployment the checks begin."),
      check_duration: span.describe("How long they go on."),
    })
    .optional()
    .describe("After it is deployed."),
};

const protections = t.list(t.object(protectionMembers));
const approvalName = t
  .string()
  .default("")
  .check((name) => (name === "" ? undefined : nameProblem(name)))
  .describe("The approval's name.");
const chosen = t.string().optional().computed().nullable();

export const channelNames = {
  application: objectName.describe("The name of the application that it belongs to."),
  name: objectName.describe("The release channel's name."),
  id: t.string().computed().describe("The release channel's identifier."),
  version: t.string().computed().describe("The version of its configuration."),
};

export const runtimes = t
  .list(
    t
      .object({
        runtime: objectName.optional().describe("The runtime's name."),
        name: chosen.describe("The name of this connection to it. By default, the runtime's."),
        type: t.string().computed().describe("The kind of connection, such as `LONG_LIVED_COMPUTE`."),
        k8s_namespace: chosen.describe(
          "A namespace that exists, in a Kubernetes runtime. By default Prodvana makes and manages one.",
        ),
        ecs_prefix: chosen.describe("What the names of resources start with, in an ECS runtime."),
      })
      .check(conflictsWith("k8s_namespace", "ecs_prefix")),
  )
  .describe("The runtimes that services are deployed to.");

export const disableAll = t.boolean().describe("Whether no protection applies to the channel's services.");

/** The settings that a channel may lack. */
export const settings = {
  policy: t
    .object({ default_env: t.map(variable).optional().describe("Environment variables, by name.") })
    .optional()
    .describe("What every service in the channel gets."),
  constants: t
    .list(
      t.object({
        name: t.string().check(minLength(1)).describe("The constant's name."),
        string_value: t.string().describe("Its value."),
      }),
    )
    .optional()
    .describe("Values that the templates of services can use."),
  release_channel_stable_preconditions: t
    .list(t.object({ release_channel: objectName.describe("Another channel of the application.") }))
    .optional()
    .describe("Channels in which a release must be stable before it comes here."),
  manual_approval_preconditions: t
    .list(
      t.object({
        name: approvalName,
        description: t.string().default("").describe("What the approver is asked."),
        every_action: t
          .boolean()
          .default(false)
          .describe("Whether each action needs it, and not only the first. Not for Kubernetes services."),
      }),
    )
    .optional()
    .describe("Approvals that a release needs before it comes here."),
  shared_manual_approval_preconditions: t
    .list(t.object({ name: approvalName }))
    .optional()
    .describe("Approvals that are given once for all the channels that name them."),
  protections: protections.optional().describe("The protections of the channel itself."),
  service_instance_protections: protections
    .optional()
    .describe("The protections of each service in the channel."),
  convergence_protections: protections
    .optional()
    .describe("The protections of each convergence in the channel."),
};

export type Protection = Plan<typeof protectionMembers>;
export type Settings = Plan<typeof settings>;
export type ChannelPlan = Settings &
  Plan<{ runtimes: typeof runtimes }> & { name: string; disable_all_protections: boolean };

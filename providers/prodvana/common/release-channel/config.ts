// A release channel's attributes, to and from the service's configuration.
import type {
  ChannelConfig,
  Connection,
  Precondition,
  Variable,
} from "../../api/generated/release_channel.js";
import type { ChannelName, ReleaseChannel } from "../../api/release-channels.js";
import { assertNotId, type ClientContext, type Named } from "../named.js";
import { fromAttachments, toAttachments } from "./protections.js";
import type { ChannelPlan, Settings } from "./schema.js";

export function channelNamed(channel: ChannelName, { client, signal }: ClientContext): Named<ReleaseChannel> {
  async function find(): Promise<ReleaseChannel | undefined> {
    const found = await client.releaseChannels.get(channel, signal);
    assertNotId("release channel", channel.name, found);
    return found;
  }
  return { title: `Release channel "${channel.application}/${channel.name}"`, find };
}

/**
 * The whole configuration, laid over the `stored` one. What has no attribute is thereby kept: the channel's group
 * and labels, other kinds of precondition, and how many people must give an approval.
 */
export function toConfig(plan: ChannelPlan, stored?: ChannelConfig): ChannelConfig {
  const variables = Object.entries(plan.policy?.default_env ?? {}).map(
    ([name, { value, secret, kubernetes_secret: inCluster }]): [string, Variable] => [
      name,
      {
        value,
        secret: secret && { key: secret.key ?? "", version: secret.version ?? "" },
        kubernetesSecret: inCluster && { secretName: inCluster.secret_name ?? "", key: inCluster.key ?? "" },
      },
    ],
  );
  return {
    ...stored,
    name: plan.name,
    policy: variables.length > 0 ? { defaultEnv: Object.fromEntries(variables) } : undefined,
    runtimes: plan.runtimes.map(toConnection),
    preconditions: toPreconditions(plan, stored?.preconditions ?? []),
    protections: toAttachments(plan.protections, stored?.protections),
    convergenceProtections: toAttachments(plan.convergence_protections, stored?.convergenceProtections),
    serviceInstanceProtections: toAttachments(
      plan.service_instance_protections,
      stored?.serviceInstanceProtections,
    ),
    constants: (plan.constants ?? []).map(({ name, string_value }) => ({
      name,
      text: { value: string_value },
    })),
    disableAllProtections: plan.disable_all_protections,
  };
}

/** A plan has only a namespace that is configured. Sending back one that Prodvana chose would end its care of it. */
function toConnection({
  runtime = "",
  name = "",
  k8s_namespace,
  ecs_prefix,
}: ChannelPlan["runtimes"][number]): Connection {
  const k8s = k8s_namespace ? { namespace: k8s_namespace, managedByProdvana: false } : undefined;
  const ecs = ecs_prefix ? { prefix: ecs_prefix } : undefined;
  return { runtime, name, type: 0, orchestration: (k8s ?? ecs) && { k8s, ecs } };
}

function toPreconditions(plan: Settings, stored: readonly Precondition[]): Precondition[] {
  const earlier = <Kind extends "approval" | "sharedApproval">(kind: Kind, name: string) =>
    stored.find((one) => one[kind]?.name === name)?.[kind];
  return [
    ...(plan.release_channel_stable_preconditions ?? []).map(({ release_channel }) => ({
      stable: { releaseChannel: release_channel },
    })),
    ...(plan.manual_approval_preconditions ?? []).map(({ name, description, every_action }) => ({
      approval: { ...earlier("approval", name), name, description, everyAction: every_action },
    })),
    ...(plan.shared_manual_approval_preconditions ?? []).map(({ name }) => ({
      sharedApproval: { ...earlier("sharedApproval", name), name },
    })),
    ...stored.filter(
      (one) => one.stable?.releaseChannel === undefined && !one.approval && !one.sharedApproval,
    ),
  ];
}

/** `known` is the plan or the state. As in the origin, a list with nothing in it is null. */
export function channelAttributes(
  { id, version, config, connectionTypes }: ReleaseChannel,
  known: Settings = {},
) {
  const { preconditions } = config;
  const variables = Object.entries(config.policy?.defaultEnv ?? {}).map(
    ([name, variable]): [string, ReturnType<typeof fromVariable>] => [name, fromVariable(variable)],
  );
  return {
    id,
    version,
    policy: variables.length > 0 ? { default_env: Object.fromEntries(variables) } : undefined,
    runtimes: config.runtimes.map(({ runtime, name, orchestration }, index) => ({
      runtime,
      name,
      type: connectionTypes[index] ?? "",
      k8s_namespace: orchestration?.k8s?.namespace,
      ecs_prefix: orchestration?.ecs?.prefix,
    })),
    release_channel_stable_preconditions: unlessEmpty(
      preconditions.flatMap(({ stable }) =>
        stable?.releaseChannel === undefined ? [] : { release_channel: stable.releaseChannel },
      ),
    ),
    manual_approval_preconditions: unlessEmpty(
      preconditions.flatMap(({ approval: one }) =>
        one ? { name: one.name, description: one.description, every_action: one.everyAction } : [],
      ),
    ),
    shared_manual_approval_preconditions: unlessEmpty(
      preconditions.flatMap(({ sharedApproval }) => (sharedApproval ? { name: sharedApproval.name } : [])),
    ),
    protections: unlessEmpty(fromAttachments(config.protections, known.protections)),
    convergence_protections: unlessEmpty(
      fromAttachments(config.convergenceProtections, known.convergence_protections),
    ),
    service_instance_protections: unlessEmpty(
      fromAttachments(config.serviceInstanceProtections, known.service_instance_protections),
    ),
    constants: unlessEmpty(
      config.constants.map(({ name, text }) => ({ name, string_value: text?.value ?? "" })),
    ),
    disable_all_protections: config.disableAllProtections,
  };
}

function fromVariable({ value, secret, kubernetesSecret: inCluster }: Variable) {
  return {
    value,
    secret: secret && { key: secret.key, version: secret.version },
    kubernetes_secret: inCluster && { secret_name: inCluster.secretName, key: inCluster.key },
  };
}

function unlessEmpty<T>(items: T[]): T[] | undefined {
  return items.length > 0 ? items : undefined;
}

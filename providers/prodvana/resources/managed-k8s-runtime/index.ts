import { type CreateContext, ProviderError, Unknown } from "terrasmith";
import type { ProdvanaClient } from "../../api/client.js";
import { agentNamespace } from "../../api/kubernetes/manifests.js";
import type { Agent } from "../../api/runtime.js";
import { waitForAgent } from "../../common/heartbeat.js";
import { sameLabels } from "../../common/labels.js";
import { linkedIdOf, plannedLinkedId } from "../../common/named.js";
import {
  confirmRuntime,
  findRuntime,
  linkNewRuntime,
  removeRuntime,
  requireRuntime,
  runtimeClaim,
} from "../../common/runtimes.js";
import { prodvana } from "../../provider.js";
import {
  assertRoom,
  installAgent,
  installedEnv,
  openSite,
  removeAgent,
  type Site,
  servedRuntime,
} from "./agent.js";
import { connectionDefaults } from "./connection.js";
import { refresh } from "./refresh.js";
import { type Schema, schema } from "./schema.js";

type Change = CreateContext<Schema, ProdvanaClient, "name">;

export const managedK8sRuntime = prodvana.resource("managed_k8s_runtime", {
  description:
    "A Kubernetes cluster as a Prodvana runtime, together with its agent, which this resource installs " +
    "with the role `cluster-admin`. Prodvana upgrades the agent from then on.",
  schema,
  identity: ["name"],
  claim: runtimeClaim,

  plan({ config, state }) {
    const id = state?.id ?? Unknown;
    return {
      ...connectionDefaults(config),
      id,
      linked_id: state?.id ? plannedLinkedId(state) : Unknown,
      agent_runtime_id: id,
      agent_namespace: agentNamespace,
      agent_externally_managed: false,
    };
  },

  async create(context) {
    const { plan, checkpoint } = context;
    const { name } = plan;
    const site = await openSite(plan);
    const agent = await linkNewRuntime("K8S", name, context, () => {
      assertRoom(site, []);
      return link(context);
    });
    const learned = learnedOf(agent.runtimeId, site);
    checkpoint({ name, ...learned });
    if (plan.labels) await context.client.setLabels(name, plan.labels, context.signal);
    await install(site, agent, context);
    return { ...learned, labels: plan.labels ?? (await requireRuntime("K8S", name, context)).labels };
  },

  read: refresh,

  async update(context) {
    const { plan, state, changed, client, signal, warn } = context;
    const site = await openSite(plan, state.cluster_uid);
    assertRoom(site, [state.id, state.linked_id]);
    const runtime = state.id ? await confirmRuntime("K8S", state, context) : undefined;
    if (!runtime && (await findRuntime("K8S", plan.name, context))) {
      throw new ProviderError(`Runtime "${plan.name}" was made anew after the plan was made. Plan again.`);
    }

    const env = plan.agent_env ?? {};
    const installed = installedEnv(site.objects, Object.keys(env), env);
    const isCurrent =
      servedRuntime(site.objects) === runtime?.id &&
      !changed("agent_env", "agent_externally_managed") &&
      Object.entries(env).every(([name, value]) => installed[name] === value);
    const agent = runtime && isCurrent ? undefined : await link(context);
    if (plan.labels && !sameLabels(plan.labels, runtime?.labels ?? [])) {
      await client.setLabels(plan.name, plan.labels, signal);
    }
    if (agent) await install(site, agent, context);
    if (site.cluster.uid !== (state.cluster_uid ?? site.cluster.uid)) {
      warn(
        `The agent of runtime "${plan.name}" is now in another cluster.\nIf the earlier one still exists, delete its agent.`,
      );
    }
    return learnedOf(agent?.runtimeId ?? runtime?.id, site);
  },

  async delete(context) {
    const { state, warn } = context;
    // The runtime goes first: Prodvana may refuse while it is in use, and its agent must then still be there.
    await removeRuntime("K8S", state, context);
    if (!state.agent_namespace) {
      return warn(
        `The cluster of runtime "${state.name}" is not known, so any agent there was left running.`,
      );
    }
    const site = await openSite(state, state.cluster_uid).catch((cause: unknown) => {
      const advice = 'If the cluster is gone, forget this resource with "terraform state rm".';
      throw new Error(`Runtime "${state.name}" is removed, but its agent is not.\n${advice}`, { cause });
    });
    await removeAgent(site, [linkedIdOf(state)], context);
  },
});

function link({ plan, client, signal }: Change): Promise<Agent> {
  return client.linkManagedKubernetes(plan.name, plan.agent_env ?? {}, signal);
}

async function install(site: Site, agent: Agent, context: Change): Promise<void> {
  const { name, timeout } = context.plan;
  await installAgent(site, agent, context.plan, context);
  const advice = `Look at the pods in namespace ${agentNamespace}.`;
  await waitForAgent({ id: agent.runtimeId, name }, { timeout, advice }, context);
}

function learnedOf(id: string | undefined, { cluster }: Site) {
  return {
    id,
    linked_id: id,
    agent_runtime_id: id,
    agent_namespace: agentNamespace,
    agent_externally_managed: false,
    cluster_uid: cluster.uid,
  };
}

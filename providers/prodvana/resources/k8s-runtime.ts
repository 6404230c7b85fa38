import { t, Unknown } from "terrasmith";
import type { Agent } from "../api/runtime.js";
import { inOrderOf, runtimeLabels, sameLabels } from "../common/labels.js";
import { linkedId, linkedIdOf, plannedLinkedId } from "../common/named.js";
import {
  confirmRuntime,
  findRuntime,
  linkNewRuntime,
  removeRuntime,
  requireRuntime,
  runtimeClaim,
  runtimeId,
  runtimeName,
} from "../common/runtimes.js";
import { prodvana } from "../provider.js";

const agentValue = t.string().computed().nullable().stable();

export const k8sRuntime = prodvana.resource("k8s_runtime", {
  description:
    "A Kubernetes cluster as a Prodvana runtime. You run its agent, from the `agent_*` attributes; " +
    "`prodvana_runtime_link` waits until the agent has called in.",
  schema: {
    id: runtimeId.stable(),
    linked_id: linkedId,
    name: runtimeName.replace(),
    labels: runtimeLabels,
    agent_api_token: agentValue.sensitive().describe("The token with which the agent calls Prodvana."),
    agent_url: agentValue.describe("The address that the agent calls."),
    agent_image: agentValue.describe("The agent's container image."),
    agent_args: t
      .list(t.string())
      .computed()
      .nullable()
      .stable()
      .sensitive()
      .describe("The arguments of the agent's container."),
  },
  identity: ["name"],
  claim: runtimeClaim,

  import: {
    form: "<name>",
    async parse(context) {
      const { id: name, client, signal } = context;
      await requireRuntime("K8S", name, context);
      return { name, ...agentAttributes(await client.relinkKubernetes(name, signal)) };
    },
  },

  plan({ state }) {
    if (!state) return undefined;
    // Only a link request returns the agent's values, and it is a write, so a refresh leaves it to the next apply.
    const agent = state.agent_args ? undefined : Unknown;
    return {
      linked_id: plannedLinkedId(state),
      agent_api_token: agent,
      agent_url: agent,
      agent_image: agent,
      agent_args: agent,
    };
  },

  async create(context) {
    const { plan, client, signal } = context;
    const agent = await linkNewRuntime("K8S", plan.name, context, () =>
      client.linkKubernetes(plan.name, signal),
    );
    const learned = { id: agent.runtimeId, linked_id: agent.runtimeId, ...agentAttributes(agent) };
    context.checkpoint({ name: plan.name, ...learned });
    if (plan.labels) await client.setLabels(plan.name, plan.labels, signal);
    return { ...learned, labels: plan.labels ?? (await requireRuntime("K8S", plan.name, context)).labels };
  },

  async read(context) {
    const { state, client, signal } = context;
    const runtime = await findRuntime("K8S", state.name, context);
    if (!runtime) return undefined;
    const token = await client.agentToken(state.name, signal);
    // The arguments hold the runtime's id and the token.
    const argsAreCurrent = token === state.agent_api_token && runtime.id === (state.id ?? runtime.id);
    return {
      ...state,
      id: runtime.id,
      linked_id: linkedIdOf(state) ?? runtime.id,
      labels: inOrderOf(state.labels ?? [], runtime.labels),
      agent_api_token: token,
      agent_args: argsAreCurrent ? state.agent_args : undefined,
    };
  },

  async update(context) {
    const { plan, state, client, signal } = context;
    await confirmRuntime("K8S", state, context);
    // A new order alone is planned too: a plan with an unknown label must show the configured order, and binds the apply.
    if (plan.labels && !sameLabels(plan.labels, state.labels ?? [])) {
      await client.setLabels(plan.name, plan.labels, signal);
    }
    return state.agent_args ? {} : agentAttributes(await client.relinkKubernetes(plan.name, signal));
  },

  delete: (context) => removeRuntime("K8S", context.state, context),
});

interface AgentAttributes {
  agent_api_token: string;
  agent_url: string;
  agent_image: string;
  agent_args: string[];
}

function agentAttributes({ token, url, image, args }: Agent): AgentAttributes {
  return { agent_api_token: token, agent_url: url, agent_image: image, agent_args: args };
}

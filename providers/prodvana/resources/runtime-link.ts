import { ProviderError, t } from "terrasmith";
import { agentTimeout, waitForAgent } from "../common/heartbeat.js";
import { runtimeId } from "../common/runtimes.js";
import { prodvana } from "../provider.js";

export const runtimeLink = prodvana.resource("runtime_link", {
  description:
    "Waits until a runtime can be used, which for Kubernetes is when its agent has called Prodvana " +
    "in the last 10 minutes. It creates nothing.",
  schema: {
    id: runtimeId.stable(),
    name: t.string().replace().describe("The runtime to wait for. A new name waits again."),
    timeout: agentTimeout.describe("How long to wait, such as `90s` or `1h`."),
  },

  async create(context) {
    const {
      plan: { name, timeout },
      client,
      signal,
    } = context;
    const runtime = await client.getRuntime(name, signal);
    if (!runtime) throw new ProviderError(`Prodvana has no runtime named "${name}".`, { path: "name" });
    const advice = "Check that it runs with the runtime's agent_args.";
    if (runtime.type === "K8S") await waitForAgent({ id: runtime.id, name }, { timeout, advice }, context);
    return { id: runtime.id };
  },

  async read({ state, client, signal }) {
    const runtime = await client.getRuntime(state.name, signal);
    return runtime && { ...state, id: runtime.id };
  },
});

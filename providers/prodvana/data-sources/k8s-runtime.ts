import { t } from "terrasmith";
import { requireRuntime, runtimeId, runtimeName } from "../common/runtimes.js";
import { prodvana } from "../provider.js";

export const k8sRuntimeData = prodvana.dataSource("k8s_runtime", {
  description: "An existing Kubernetes runtime.",
  schema: {
    id: runtimeId,
    name: runtimeName,
    labels: t
      .list(
        t.object({
          label: t.string().describe("The label's name."),
          value: t.string().describe("The label's value."),
        }),
      )
      .optional()
      .computed()
      .describe("The runtime's labels, sorted by name. Setting this filters nothing."),
    agent_api_token: t
      .string()
      .computed()
      .sensitive()
      .describe("The token with which the agent calls Prodvana."),
  },

  async read(context) {
    const { config, client, signal } = context;
    const { id, labels } = await requireRuntime("K8S", config.name, context);
    return {
      id,
      labels: labels.toSorted((a, b) => (a.label < b.label ? -1 : 1)),
      agent_api_token: await client.agentToken(config.name, signal),
    };
  },
});

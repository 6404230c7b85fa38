import { t } from "terrasmith";
import { agentTimeout } from "../../common/heartbeat.js";
import { runtimeLabels } from "../../common/labels.js";
import { linkedId } from "../../common/named.js";
import { runtimeName } from "../../common/runtimes.js";
import { connection } from "./connection.js";

const learned = t.string().computed().nullable();

export const schema = {
  id: learned
    .stable()
    .describe("The runtime's identifier. Null while the runtime is gone and its agent is not."),
  linked_id: linkedId,
  name: runtimeName.replace(),
  labels: runtimeLabels,
  agent_env: t
    .map(t.string())
    .optional()
    .redact()
    .describe("Environment variables for the agent, such as `HTTPS_PROXY`. A change restarts it."),
  timeout: agentTimeout.describe("How long to wait for the agent to call Prodvana."),
  ...connection,
  agent_namespace: learned.stable().describe("The namespace that the agent runs in."),
  agent_runtime_id: learned
    .stable()
    .describe("The runtime that the cluster's agent serves. Null if a part of the agent is missing."),
  agent_externally_managed: t
    .boolean()
    .computed()
    .describe("Whether Prodvana has been told to leave the agent alone. An apply makes it false again."),
  cluster_uid: learned.describe("The UID of `kube-system` in the cluster where the agent was installed."),
};

export type Schema = typeof schema;

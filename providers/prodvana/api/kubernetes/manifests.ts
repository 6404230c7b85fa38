// The Kubernetes objects that run Prodvana's agent. Their names are the origin's, by which Prodvana upgrades it.
import type { Agent } from "../runtime.js";

export const agentNamespace = "prodvana";
/** Holds the id of the runtime that an object serves. On the namespace, it also says that we made it. */
export const runtimeMark = "prodvana.io/runtime-id";

export type Kind = "Namespace" | "ServiceAccount" | "ClusterRoleBinding" | "Deployment";

const account = "prodvana";
const app = "prodvana-agent";
const rbac = "rbac.authorization.k8s.io";

export const places: Record<Kind, { apiVersion: string; collection: string; name: string }> = {
  Namespace: { apiVersion: "v1", collection: "/api/v1/namespaces", name: agentNamespace },
  ServiceAccount: {
    apiVersion: "v1",
    collection: `/api/v1/namespaces/${agentNamespace}/serviceaccounts`,
    name: account,
  },
  ClusterRoleBinding: {
    apiVersion: `${rbac}/v1`,
    collection: `/apis/${rbac}/v1/clusterrolebindings`,
    name: "prodvana-access",
  },
  Deployment: {
    apiVersion: "apps/v1",
    collection: `/apis/apps/v1/namespaces/${agentNamespace}/deployments`,
    name: app,
  },
};

/** Serves both to create the object and as a merge patch of it, which replaces each list whole. */
export function manifestOf(kind: Kind, agent: Agent, env: Readonly<Record<string, string>>): object {
  const { apiVersion, name } = places[kind];
  const head = { apiVersion, kind, metadata: { name, annotations: { [runtimeMark]: agent.runtimeId } } };
  if (kind === "ClusterRoleBinding") {
    return {
      ...head,
      roleRef: { apiGroup: rbac, kind: "ClusterRole", name: "cluster-admin" },
      subjects: [{ kind: "ServiceAccount", name: account, namespace: agentNamespace }],
    };
  }
  if (kind !== "Deployment") return head;

  const variables = { PVN_NAMESPACE: agentNamespace, PVN_RELEASE_CHANNEL: "prodvana", ...env };
  const container = {
    name: "default",
    image: agent.image,
    imagePullPolicy: "Always",
    args: agent.args,
    env: Object.entries(variables).map(([name, value]) => ({ name, value })),
    ports: [{ containerPort: 5100, protocol: "TCP" }],
  };
  const template = {
    metadata: { labels: { app, "prodvana.io/service": app } },
    spec: { serviceAccountName: account, containers: [container] },
  };
  return { ...head, spec: { replicas: 1, selector: { matchLabels: { app } }, template } };
}

import { stringify } from "yaml";

export interface AgentRequest {
  readonly project: string;
  readonly membership: string;
  readonly namespace: string;
  readonly version: string;
  readonly registry: string;
  readonly proxy: string;
  readonly pullSecret: string;
  readonly isUpgrade: boolean;
}

export interface ManifestEntry {
  readonly type: { kind: string; apiVersion: string };
  readonly manifest?: string;
}

const rbacGroup = "rbac.authorization.k8s.io";
const rbac = `${rbacGroup}/v1`;

/** Synthetic: the kinds, names and order follow Google's documentation, and the bodies are invented. */
export function agentManifest(request: AgentRequest): ManifestEntry[] {
  const { project, namespace, version, pullSecret } = request;
  const object = (apiVersion: string, kind: string, name: string, body = {}, more = {}): ManifestEntry => {
    const labels = { "hub.gke.io/project": project, ...(kind !== "Secret" && { version }), ...more };
    const scope = /^(Cluster|Namespace|PodSecurityPolicy)/.test(kind) ? {} : { namespace };
    const manifest = stringify(
      { apiVersion, kind, metadata: { name, ...scope, labels }, ...body },
      { version: "1.1" },
    );
    return { type: { kind, apiVersion }, manifest };
  };
  const role = (kind: string, name: string, group: string, resource: string, verb: string): ManifestEntry =>
    object(rbac, kind, name, { rules: [{ apiGroups: [group], resources: [resource], verbs: [verb] }] });
  const binding = (kind: string, name: string, roleName = name): ManifestEntry =>
    object(rbac, `${kind}Binding`, name, {
      roleRef: { apiGroup: rbacGroup, kind, name: roleName },
      subjects: [{ kind: "ServiceAccount", name: "connect-agent-sa", namespace }],
    });

  const agent = `gke-connect-agent-${version}`;
  const impersonation = `gke-connect-impersonation-${version}`;
  const app = { app: "gke-connect-agent" };
  const pod = {
    serviceAccountName: "connect-agent-sa",
    ...(pullSecret && { imagePullSecrets: [{ name: "connect-image-pull-secret" }] }),
    containers: [
      {
        name: "agent",
        image: `${request.registry}/gkeconnect-gce:${version}`,
        env: [{ name: "MEMBERSHIP", value: request.membership }],
        resources: { requests: { cpu: "0.1" }, limits: { memory: "0.25Gi" } },
        volumeMounts: [{ name: "creds-gcp", mountPath: "/var/secrets/google" }],
      },
    ],
    volumes: [{ name: "creds-gcp", secret: { secretName: "creds-gcp" } }],
  };
  const deployment = { selector: { matchLabels: app }, template: { metadata: { labels: app }, spec: pod } };
  const pull = { type: "kubernetes.io/dockerconfigjson", data: { ".dockerconfigjson": pullSecret } };

  return [
    object("v1", "Namespace", namespace),
    object("v1", "ServiceAccount", "connect-agent-sa"),
    object("policy/v1beta1", "PodSecurityPolicy", "gkeconnect-psp", { spec: { privileged: false } }),
    role("Role", "gkeconnect-psp:role", "policy", "podsecuritypolicies", "use"),
    binding("Role", "gkeconnect-psp:rolebinding", "gkeconnect-psp:role"),
    role("Role", "agent-updater", "apps", "deployments", "update"),
    binding("Role", "agent-updater"),
    role("Role", agent, "", "secrets", "get"),
    role("ClusterRole", impersonation, "", "users", "impersonate"),
    binding("ClusterRole", impersonation),
    binding("ClusterRole", `gke-connect-feature-authorizer-${version}`, "cluster-admin"),
    binding("Role", agent),
    role("Role", "gke-connect-namespace-getter", "", "namespaces", "get"),
    binding("Role", "gke-connect-namespace-getter"),
    object("v1", "Secret", "http-proxy", { data: { "http-proxy": request.proxy } }),
    ...(pullSecret ? [object("v1", "Secret", "connect-image-pull-secret", pull)] : []),
    object("apps/v1", "Deployment", agent, { spec: deployment }, app),
    object("v1", "Service", "gke-connect-monitoring", { spec: { selector: app, ports: [{ port: 8080 }] } }),
    // The Hub leaves the place of the key empty.
    { type: { kind: "Secret", apiVersion: "v1" } },
  ].filter(({ type }) => !(request.isUpgrade && type.kind === "Secret"));
}

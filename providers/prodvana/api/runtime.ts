import { type Cluster, ClusterType, type EcsAuth } from "./generated/environment.js";

export type { EcsAuth };

export interface Label {
  readonly label: string;
  readonly value: string;
}

export interface Runtime {
  readonly name: string;
  readonly id: string;
  /** `K8S`, `ECS` or another of the service's names. */
  readonly type: string;
  readonly labels: Label[];
  /** Only the values that the service showed. A role of `""` means that there is none. */
  readonly ecs: Partial<EcsAuth>;
  /** The agent's settings, if the service showed them. */
  readonly k8s: { readonly externallyManaged: boolean; readonly env: Record<string, string> } | undefined;
}

/** What a Kubernetes runtime's agent is started with. Only a link request returns it. */
export interface Agent {
  readonly runtimeId: string;
  readonly token: string;
  readonly url: string;
  readonly image: string;
  readonly args: string[];
}

export function toRuntime({ name, id, type, config, ecs, auth }: Cluster): Runtime {
  const stored = auth?.ecs;
  // An empty role says nothing if the service blanked every value beside it.
  const showsRole = shown(stored?.region) !== undefined && stored?.assumeRoleArn === "";
  return {
    name,
    id,
    type: Object.entries(ClusterType).find(([, number]) => number === type)?.[0] ?? `number ${type}`,
    labels: (config?.labels ?? []).map(({ label, value }) => ({ label, value })),
    k8s: auth?.k8s && { externallyManaged: auth.k8s.agentExternallyManaged, env: auth.k8s.agentEnv },
    ecs: {
      accessKey: shown(stored?.accessKey),
      secretKey: shown(stored?.secretKey),
      region: shown(ecs?.region) ?? shown(stored?.region),
      clusterArn: shown(ecs?.clusterArn) ?? shown(stored?.clusterArn),
      assumeRoleArn: showsRole ? "" : shown(stored?.assumeRoleArn),
    },
  };
}

/** Whether the service blanks or masks credentials is not documented. No AWS value looks like these masks. */
function shown(value: string | undefined): string | undefined {
  return value && !/[*•…]|^\W*redacted\W*$/i.test(value) ? value : undefined;
}

// What the service refuses in a release channel, and what it fills in, by its published API definitions.
import { GrpcStatus } from "../../shared/simulator/grpc-server.js";
import { ClusterType } from "../api/generated/environment.js";
import {
  type Attachment,
  type ChannelConfig,
  type Connection,
  ConnectionType,
} from "../api/generated/release_channel.js";
import type { Organisation } from "./organisation.js";

function need(holds: unknown, problem: string): void {
  if (!holds) throw new GrpcStatus("INVALID_ARGUMENT", problem);
}

export function checkChannel(config: ChannelConfig, { runtimes }: Organisation): void {
  need(/^[a-z]([a-z0-9-]*[a-z0-9])?$/.test(config.name), "the name does not match the pattern");
  for (const { runtime, orchestration } of config.runtimes) {
    need(runtimes.has(runtime), `there is no runtime "${runtime}"`);
    if (!orchestration) continue;
    const isKubernetes = runtimes.get(runtime)?.type === ClusterType.K8S;
    need(
      isKubernetes ? orchestration.k8s?.namespace : orchestration.ecs?.prefix,
      `the backend does not suit "${runtime}"`,
    );
  }
  for (const [name, { value, secret, kubernetesSecret: inCluster }] of Object.entries(
    config.policy?.defaultEnv ?? {},
  )) {
    need(/^[a-zA-Z_]\w*$/.test(name), `"${name}" cannot name a variable`);
    need(
      value !== undefined || (secret?.key && secret.version) || (inCluster?.key && inCluster.secretName),
      `${name} has no value`,
    );
  }
  for (const { sharedApproval } of config.preconditions)
    need(sharedApproval?.name !== "", "a shared approval has no name");
  for (const { stages } of [
    config.protections,
    config.convergenceProtections,
    config.serviceInstanceProtections,
  ].flat()) {
    need(stages.length > 0, "a protection has no lifecycle");
    for (const { postDeployment: after } of stages) {
      need(!after || after.duration?.seconds || after.duration?.nanos, "a check has no duration");
    }
  }
}

export function withDefaults(
  application: string,
  config: ChannelConfig,
  { runtimes }: Organisation,
): ChannelConfig {
  const chosen = `pvn-${application}-${config.name}`;
  const connect = (connection: Connection): Connection => ({
    ...connection,
    name: connection.name || connection.runtime,
    type: ConnectionType.LONG_LIVED_COMPUTE,
    orchestration:
      connection.orchestration ??
      (runtimes.get(connection.runtime)?.type === ClusterType.ECS
        ? { ecs: { prefix: chosen } }
        : { k8s: { namespace: chosen, managedByProdvana: true } }),
  });
  const attach = (one: Attachment): Attachment => ({ ...one, name: one.name || (one.ref?.name ?? "") });
  return {
    ...config,
    runtimes: config.runtimes.map(connect),
    protections: config.protections.map(attach),
    convergenceProtections: config.convergenceProtections.map(attach),
    serviceInstanceProtections: config.serviceInstanceProtections.map(attach),
  };
}

import { retry } from "terrasmith";
import { GrpcClient } from "../../shared/grpc/client.js";
import { type GrpcCode, GrpcError, type GrpcMethod } from "../../shared/net/transport.js";
import type { Endpoint } from "./endpoint.js";
import { type Auth, type Cluster, ClusterType, Source } from "./generated/environment.js";
import * as methods from "./methods.js";
import { type Agent, type EcsAuth, type Label, type Runtime, toRuntime } from "./runtime.js";

export interface Connection extends Endpoint {
  readonly token: string | undefined;
  readonly ca: string | undefined;
  /** Told of each secret that the service sends or is sent. */
  readonly onSecret: (secret: string) => void;
}

const advice: Partial<Record<GrpcCode, string>> = {
  UNAUTHENTICATED: "Prodvana did not accept the API token. Check api_token or PVN_API_TOKEN.",
  PERMISSION_DENIED: "The API token may not do this. Use one with the right to manage runtimes.",
  UNIMPLEMENTED: "The server does not answer as Prodvana does. Check org_slug, base_domain and endpoint.",
};

export class ProdvanaClient {
  readonly #grpc: GrpcClient;

  constructor(private readonly connection: Connection) {
    const { host, port, ca } = connection;
    this.#grpc = new GrpcClient({ host, port, tls: { ca } });
  }

  /** `undefined` only when the service itself says that there is no such runtime. */
  async getRuntime(nameOrId: string, signal: AbortSignal): Promise<Runtime | undefined> {
    const cluster = await this.#getCluster(nameOrId, signal).catch(unlessNotFound);
    return cluster && toRuntime(cluster);
  }

  /** Creates the runtime, or overwrites the credentials of the one with that name. */
  linkEcs(name: string, ecs: EcsAuth, signal: AbortSignal): Promise<Agent> {
    this.connection.onSecret(ecs.secretKey);
    return this.#link(name, ClusterType.ECS, { ecs }, signal);
  }

  linkKubernetes(name: string, signal: AbortSignal): Promise<Agent> {
    return this.#link(name, ClusterType.K8S, { k8s: { agentExternallyManaged: true } }, signal);
  }

  /** Links an existing Kubernetes runtime again with the agent settings that it has, to learn its `Agent`. */
  async relinkKubernetes(name: string, signal: AbortSignal): Promise<Agent> {
    const { auth } = await this.#getCluster(name, signal);
    return auth?.k8s ? this.#link(name, ClusterType.K8S, auth, signal) : this.linkKubernetes(name, signal);
  }

  async setLabels(name: string, labels: readonly Label[], signal: AbortSignal): Promise<void> {
    // The request replaces all of the runtime's settings, so the others are sent back as they came.
    const { config = { name } } = await this.#getCluster(name, signal, false);
    const request = { runtimeName: name, config: { ...config, labels: [...labels] } };
    await this.#call(methods.configureCluster, request, signal);
  }

  async removeRuntime(name: string, signal: AbortSignal): Promise<void> {
    await this.#call(methods.removeCluster, { name }, signal).catch(unlessNotFound);
  }

  async agentToken(name: string, signal: AbortSignal): Promise<string> {
    const { apiToken } = await this.#call(methods.getAgentToken, { name }, signal);
    this.connection.onSecret(apiToken);
    return apiToken;
  }

  async lastHeartbeat(clusterId: string, signal: AbortSignal): Promise<Date | undefined> {
    const { lastHeartbeat } = await this.#call(methods.getClusterStatus, { clusterId }, signal);
    return lastHeartbeat?.seconds ? new Date(lastHeartbeat.seconds * 1000) : undefined;
  }

  async #getCluster(runtime: string, signal: AbortSignal, includeAuth = true): Promise<Cluster> {
    const { cluster } = await this.#call(methods.getCluster, { runtime, includeAuth }, signal);
    if (!cluster?.id) throw new Error(`Prodvana's reply about "${runtime}" describes no runtime.`);
    return cluster;
  }

  async #link(name: string, type: ClusterType, auth: Auth, signal: AbortSignal): Promise<Agent> {
    const reply = await this.#call(methods.linkCluster, { name, type, auth, source: Source.IAC }, signal);
    this.connection.onSecret(reply.agentApiToken);
    if (!reply.success) {
      throw new Error(`Prodvana refused to link runtime "${name}": ${reply.msg || "it gave no reason."}`);
    }
    const { clusterId, agentApiToken, agentUrl, agentImage, agentArgs } = reply;
    // The origin provider never relies on the id in this reply, so the service may leave it out.
    const runtimeId = clusterId || (await this.#getCluster(name, signal, false)).id;
    return { runtimeId, token: agentApiToken, url: agentUrl, image: agentImage, args: agentArgs };
  }

  /** Every call sets a runtime's state by name, or reads it, so each is safe to repeat. */
  async #call<Request, Response>(
    method: GrpcMethod<Request, Response>,
    request: NoInfer<Request>,
    signal: AbortSignal,
  ): Promise<Response> {
    const { token } = this.connection;
    const metadata: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};
    try {
      return await retry(() => this.#grpc.unary(method, request, { signal, metadata }), {
        signal,
        attempts: 4,
        delay: 500,
        when: (error) => error instanceof GrpcError && error.code === "UNAVAILABLE",
      });
    } catch (cause) {
      const message = cause instanceof GrpcError && advice[cause.code];
      throw message ? new Error(message, { cause }) : cause;
    }
  }
}

function unlessNotFound(error: unknown): undefined {
  if (error instanceof GrpcError && error.code === "NOT_FOUND") return undefined;
  throw error;
}

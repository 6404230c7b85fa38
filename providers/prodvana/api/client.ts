import { Applications } from "./applications.js";
import { type Call, type Connection, callerFor, unlessNotFound } from "./caller.js";
import { type Auth, type Cluster, ClusterType, Source } from "./generated/environment.js";
import * as methods from "./methods.js";
import { Registries } from "./registries.js";
import { ReleaseChannels } from "./release-channels.js";
import { type Agent, type EcsAuth, type Label, type Runtime, toRuntime } from "./runtime.js";

/** The calls about runtimes, and a client for each other kind of object. */
export class ProdvanaClient {
  readonly applications: Applications;
  readonly releaseChannels: ReleaseChannels;
  readonly registries: Registries;
  readonly #call: Call;

  constructor(private readonly connection: Connection) {
    this.#call = callerFor(connection);
    this.applications = new Applications(this.#call);
    this.releaseChannels = new ReleaseChannels(this.#call);
    this.registries = new Registries(this.#call);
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
    return this.#link(name, ClusterType.K8S, { k8s: { agentExternallyManaged: true, agentEnv: {} } }, signal);
  }

  /** Links a runtime whose agent Prodvana upgrades, and then starts with these variables. */
  linkManagedKubernetes(name: string, agentEnv: Record<string, string>, signal: AbortSignal): Promise<Agent> {
    return this.#link(name, ClusterType.K8S, { k8s: { agentExternallyManaged: false, agentEnv } }, signal);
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
}

import type { Logger } from "terrasmith";
import { GrpcError } from "../../shared/net/transport.js";
import { findEtcd } from "./etcd-search.js";
import { isAlreadyBootstrapped, isTransient, mayHaveArrived, NotYet } from "./failures.js";
import type { Service } from "./generated/machine.js";
import type { NodeClient } from "./node-client.js";
import { describeUnhealthy, etcdOf, isHealthy } from "./services.js";

const FIRST_REPEAT = 30_000;

/** Takes one node to a healthy etcd. `step` is repeated until it returns. */
export class Bootstrapper {
  /** Whether a Bootstrap call may have taken effect. */
  mayHaveFounded = false;
  #repeatAt = 0;
  #patience = FIRST_REPEAT;
  /** What is known of a cluster that runs without this node. */
  #elsewhere: string | undefined;

  constructor(
    private readonly client: NodeClient,
    private readonly log: Logger,
    private readonly signal: AbortSignal,
  ) {}

  async step(): Promise<void> {
    let services = await this.#services();
    const etcdStarted = this.mayHaveFounded && etcdOf(services)?.state === "Running";
    if (!etcdStarted && Date.now() >= this.#repeatAt) {
      if (!isHealthy(etcdOf(services))) this.#elsewhere ??= await this.#findClusterElsewhere();
      if (!this.#elsewhere) {
        await this.#request(services);
        services = await this.#services();
      }
    }
    if (isHealthy(etcdOf(services))) return;
    const waiting = this.#elsewhere
      ? `Node ${this.client.name} was not bootstrapped, because its cluster already runs ${this.#elsewhere}, and it has not joined yet`
      : `etcd on ${this.client.name} is not healthy yet`;
    throw new NotYet(`${waiting}.${describeUnhealthy(services)}`);
  }

  async #services(): Promise<Service[]> {
    try {
      return await this.client.services();
    } catch (error) {
      // The request lives in the node's memory, so a reboot loses it.
      this.#repeatAt = 0;
      throw error;
    }
  }

  /** A node checks only its own disk, so an empty one would found a second cluster beside a running one. */
  async #findClusterElsewhere(): Promise<string | undefined> {
    const context = { log: this.log, signal: this.signal };
    const found = await findEtcd(this.client, "anywhere", context);
    // If the node's own etcd answers, it has data, and Bootstrap can do no harm.
    return found && !(await findEtcd(this.client, "local", context)) ? found : undefined;
  }

  async #request(services: readonly Service[]): Promise<void> {
    // Pinned before the call, so that a new connection cannot carry it to a node that was not examined.
    this.client.pin(true);
    try {
      await this.client.bootstrap();
      this.mayHaveFounded = true;
      // A repeat restarts etcd, so each one waits longer.
      this.#repeatAt = Date.now() + this.#patience;
      this.#patience *= 2;
    } catch (error) {
      if (isAlreadyBootstrapped(error)) {
        this.#repeatAt = Number.POSITIVE_INFINITY;
        return;
      }
      const failedMidway = error instanceof GrpcError && error.code === "UNKNOWN";
      this.mayHaveFounded ||= mayHaveArrived(error) || failedMidway || this.signal.aborted;
      // A booting node may still change its name.
      this.client.pin(this.mayHaveFounded);
      if (!(error instanceof GrpcError) || !isTransient(error)) throw error;
      throw new NotYet(`${error.message}.${describeUnhealthy(services)}`);
    }
  }
}

import { type Logger, retry } from "terrasmith";
import { GrpcError } from "../../shared/transport.js";
import {
  isAlreadyBootstrapped,
  isConnectionFailure,
  isFromTransport,
  isTransient,
  mayHaveArrived,
  NotYet,
} from "./failures.js";
import type { Service } from "./generated/machine.js";
import type { NodeClient } from "./node-client.js";

const FIRST_REPEAT = 30_000;

/** Takes one node to a healthy etcd. `step` is repeated until it returns. */
export class Bootstrapper {
  /** Whether a Bootstrap call may have taken effect. */
  touched = false;
  #repeatAt = 0;
  #patience = FIRST_REPEAT;
  #existing: string[] = [];

  constructor(
    private readonly client: NodeClient,
    private readonly log: Logger,
    private readonly signal: AbortSignal,
  ) {}

  async step(): Promise<void> {
    let services = await this.#services();
    const etcdStarted = this.touched && find(services, "etcd")?.state === "Running";
    if (!etcdStarted && Date.now() >= this.#repeatAt && !(await this.#clusterExists())) {
      await this.#request(services);
      services = await this.#services();
    }
    if (isHealthy(find(services, "etcd"))) return;
    const waiting = this.#existing.length
      ? `Node ${this.client.name} was not bootstrapped, because its cluster already runs on ${this.#existing.join(", ")}, and it has not joined yet`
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
  async #clusterExists(): Promise<boolean> {
    if (this.#existing.length > 0) return true;
    try {
      this.#existing = await retry(() => this.client.etcdMembers(), {
        signal: this.signal,
        attempts: 3,
        delay: 100,
        when: (error) => isConnectionFailure(error) && !isCode(error, "DEADLINE_EXCEEDED"),
      });
    } catch (error) {
      // In a new cluster the node finds no etcd to ask, and says so in many ways.
      if (!(error instanceof GrpcError) || isFromTransport(error)) throw error;
      this.log.debug(`No etcd cluster found: ${error.message}`);
    }
    return this.#existing.length > 0;
  }

  async #request(services: readonly Service[]): Promise<void> {
    // Pinned before the call, so that a new connection cannot carry it to a node that was not examined.
    this.client.pin(true);
    try {
      await this.client.bootstrap();
      this.touched = true;
      // A repeat restarts etcd, so each one waits longer.
      this.#repeatAt = Date.now() + this.#patience;
      this.#patience *= 2;
    } catch (error) {
      if (isAlreadyBootstrapped(error)) {
        this.#repeatAt = Number.POSITIVE_INFINITY;
        return;
      }
      this.touched ||= mayHaveArrived(error) || isCode(error, "UNKNOWN") || this.signal.aborted;
      // A booting node may still change its name.
      this.client.pin(this.touched);
      if (!(error instanceof GrpcError) || !isTransient(error)) throw error;
      throw new NotYet(`${error.message}.${describeUnhealthy(services)}`);
    }
  }
}

const isCode = (error: unknown, code: GrpcError["code"]): boolean =>
  error instanceof GrpcError && error.code === code;

const find = (services: readonly Service[], id: string): Service | undefined =>
  services.find((service) => service.id === id);

const isHealthy = (service: Service | undefined): boolean =>
  service?.state === "Running" && service.health?.healthy === true;

function describeUnhealthy(services: readonly Service[]): string {
  return services
    .filter(({ state, health }) =>
      state === "Running" ? health && !health.healthy && !health.unknown : !/Finished|Skipped/.test(state),
    )
    .map(({ id, state, health, events }) => {
      const reason = health?.lastMessage || events?.events.at(-1)?.msg;
      return ` Service ${id} is ${state === "Running" ? "unhealthy" : state}${reason ? `: ${reason}` : ""}.`;
    })
    .join("");
}

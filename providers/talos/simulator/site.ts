import { setTimeout as sleep } from "node:timers/promises";
import { Faults } from "../../shared/simulator/faults.js";
import { type GrpcCall, type GrpcServer, serveGrpc } from "../../shared/simulator/grpc-server.js";
import type { Listener, ServerTls } from "../../shared/simulator/listen.js";
import type { Observer } from "./events.js";
import { KubernetesApi } from "./kubernetes-api.js";
import { Machine, type Surroundings, type Timing } from "./machine.js";
import { type NodeConfig, readNodeConfig } from "./node-config.js";
import { certify } from "./pki.js";
import { forwardingPort } from "./port.js";
import { machineService } from "./routes.js";

const LINGER = 250;

export type SimulatedNode = Machine & { readonly endpoint: string; readonly port: number };

/** Machines that can reach each other, each behind a loopback port, and one Kubernetes endpoint. */
export class Site implements Surroundings {
  readonly faults = new Faults();
  readonly machines: Machine[] = [];
  timing: Timing = { shutdown: 0, boot: 50, start: 0 };
  kubernetesReady = true;
  /** The API of the cluster that was founded last. */
  kubernetes: KubernetesApi | undefined;
  embedsFailures = false;
  readonly #current = new Map<Machine, GrpcServer>();
  readonly #servers: GrpcServer[] = [];
  readonly #listeners: Promise<Listener>[] = [];
  #kubernetes: Listener | undefined;
  /** The machines that have rebooted, and are not healthy yet. */
  readonly #recovering = new Set<Machine>();
  #closed = false;

  constructor(private readonly observer?: Observer) {}

  readonly observe: Observer = (...event) => {
    if (!this.#closed) this.observer?.(...event);
  };

  /** Opens the port on which the Kubernetes API answers once a cluster is founded, and gives its URL. */
  async clusterEndpoint(): Promise<string> {
    const { port } = await this.#own(forwardingPort(() => this.#kubernetes?.port));
    return `https://127.0.0.1:${port}`;
  }

  /** Without a configuration the node is in maintenance mode. */
  async addNode({
    config,
    minor = 12,
    version = `v1.${minor}.0`,
    host = "127.0.0.1",
  }: {
    config?: string;
    minor?: number;
    /** In place of `minor`, such as "v1.12.6". */
    version?: string;
    host?: string;
  } = {}): Promise<SimulatedNode> {
    const number = this.machines.length + 1;
    const machine = new Machine(`node-${number}`, `192.0.2.${number}`, this);
    machine.version = version;
    machine.config = config === undefined ? undefined : readNodeConfig(config);
    this.machines.push(machine);
    const target = (): number | "nowhere" | undefined =>
      machine.condition.isSilent
        ? "nowhere"
        : machine.power === "on"
          ? this.#current.get(machine)?.port
          : undefined;
    const { port } = await this.#own(forwardingPort(target, host));
    await this.#boot(machine);
    return Object.assign(machine, {
      port,
      endpoint: host.includes(":") ? `[${host}]:${port}` : `${host}:${port}`,
    });
  }

  get calls(): GrpcCall[] {
    return this.#servers.flatMap(({ requests }) => requests);
  }

  /** The host name of each node that founded a cluster which still exists. */
  clusters(): string[] {
    return [...new Set(this.machines.flatMap(({ founder }) => founder?.hostname ?? []))];
  }

  peersOf({ config }: Machine): Machine[] {
    return this.machines.filter(
      (other) => other.power === "on" && other.config?.authority.cert === config?.authority.cert,
    );
  }

  onFounded({ kubernetesAuthority }: NodeConfig): void {
    if (this.#closed) return;
    this.kubernetes = new KubernetesApi(kubernetesAuthority, this.machines, () => this.kubernetesReady);
    void this.#own(this.kubernetes.serve(this.faults)).then((server) => {
      this.#kubernetes = server;
    });
  }

  onProgress(): void {
    for (const machine of this.#recovering) {
      if (machine.ailments().length > 0) continue;
      this.#recovering.delete(machine);
      this.observe(machine, "up");
      machine.stops.emit("ready");
    }
  }

  onReboot(machine: Machine): void {
    const old = this.#current.get(machine);
    this.#current.delete(machine);
    // Its connections end late enough for a last reply to arrive.
    void sleep(LINGER).then(() => old?.close());
    void sleep(this.timing.boot, undefined, { ref: false }).then(() => this.#boot(machine, true));
  }

  async close(): Promise<void> {
    this.#closed = true;
    for (const machine of this.machines) machine.powerOff();
    await Promise.all(this.#listeners.map(async (listener) => (await listener).close()));
  }

  #own<T extends Listener>(listener: Promise<T>): Promise<T> {
    this.#listeners.push(listener);
    return listener;
  }

  async #boot(machine: Machine, isReboot = false): Promise<void> {
    const tls = await this.#identity(machine);
    if (this.#closed) return;
    if (!tls) return this.onReboot(machine);
    const routes = machineService({
      machine,
      isCurrent: () => machine.power === "on" && this.#current.get(machine) === server,
      peers: () => this.peersOf(machine),
      embedsFailures: () => this.embedsFailures,
    });
    const server: GrpcServer = await this.#own(serveGrpc({ routes, tls, faults: this.faults }));
    this.#servers.push(server);
    this.#current.set(machine, server);
    machine.power = "on";
    if (!isReboot) return;
    this.#recovering.add(machine);
    machine.onBooted();
  }

  /** A worker has no signing key, and serves nothing until a control plane node gives it a certificate. */
  async #identity(machine: Machine): Promise<ServerTls | undefined> {
    const { config, hostname, address, minor } = machine;
    const names = ["127.0.0.1", "::1", "localhost", hostname, address, ...(config?.certSans ?? [])];
    if (!config) {
      const subject = minor >= 5 ? "CN=maintenance-service.talos.dev" : "O=talos";
      return certify({ subject, issuer: await certify({ subject: "O=throwaway" }), names });
    }
    const issuer = [machine, ...this.peersOf(machine)].find((other) => other.config?.controlPlane)?.config
      ?.authority;
    return (
      issuer && { ...(await certify({ subject: `CN=${hostname}`, issuer, names })), clientCa: issuer.cert }
    );
  }
}

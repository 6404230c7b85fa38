import { randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import { onTimeout } from "../../shared/net/signals.js";
import { GrpcStatus } from "../../shared/simulator/grpc-server.js";
import { ApplyMode, type ResetRequest } from "../api/generated/machine.js";
import { judgeConfig } from "./apply-rules.js";
import { Condition } from "./condition.js";
import { EtcdCluster, type Host, type Member } from "./etcd.js";
import type { Observer } from "./events.js";
import { type Images, installationOf } from "./installation.js";
import type { NodeConfig } from "./node-config.js";
import { wipedBy } from "./volumes.js";

/** How many real milliseconds things take. */
export interface Timing {
  /** From the order to reboot until the machine stops serving. Meanwhile it looks healthy. */
  readonly shutdown: number;
  readonly boot: number;
  /** From the boot until etcd is back, and from a change of its image until a part of Kubernetes is. */
  readonly start: number;
}

/** What Kubernetes holds of a machine. It outlives the machine, until somebody deletes it. */
export interface Registration {
  readonly uid: string;
  readonly config: NodeConfig;
  readonly annotations: Map<string, string>;
}

/** What a machine needs from its surroundings. */
export interface Surroundings {
  /** The machines that are up and were configured with the same certificate authority. */
  peersOf(machine: Machine): Machine[];
  onFounded(config: NodeConfig): void;
  onReboot(machine: Machine): void;
  /** Called when a machine may have become healthy. */
  onProgress(): void;
  readonly observe: Observer;
  readonly timing: Timing;
}

/** One Talos node through its boots, apart from how it is reached. */
export class Machine implements Host {
  config: NodeConfig | undefined;
  staged: NodeConfig | undefined;
  power: "on" | "booting" | "off" = "booting";
  member: Member | undefined;
  registration: Registration | undefined;
  /** Whether it has been told to reboot, and still serves. */
  isStopping = false;
  /** What was done to the machine, such as `bootstrap` or `apply NO_REBOOT`. */
  readonly history: string[] = [];
  readonly resets: ResetRequest[] = [];
  dryRuns = 0;

  /** The version of Talos that it runs. */
  version = "v1.12.6";
  /** The Image Factory's name for its extensions. */
  schematic: string | undefined;
  /** The installer whose Talos it will boot next. */
  installed: string | undefined;
  readonly pulled: Set<string> = new Set();
  /** Kept in the STATE partition. */
  identity: string = randomUUID();
  bootId: string = randomUUID();
  /** The META partition, by key. No reset of volumes touches it. */
  readonly meta: Map<number, string> = new Map();
  /** Emits `stop` when the machine goes down, and `ready` when it is healthy again. */
  readonly stops: EventEmitter = new EventEmitter();
  /** Why the container runtime is unhealthy, if it is. */
  criProblem: string | undefined;
  /** Milliseconds from a bootstrap request until etcd has written data. */
  etcdDelay = 50;
  joins = true;
  readonly condition: Condition = new Condition();
  /** Added to the time at which a kubeconfig is issued. */
  clockOffset = 0;
  /** Errors that the next calls of a method end with. */
  readonly refusals: Record<string, GrpcStatus[]> = {};

  /** Calls off the start of etcd that is under way. */
  #starting: (() => void) | undefined;
  /** What is still to happen in this boot. */
  readonly #timers = new Set<NodeJS.Timeout>();
  #hasStartedEtcd = true;
  /** The images that run until those of a new configuration have started. */
  #outgoing: Images | undefined;

  constructor(
    readonly hostname: string,
    /** Names the machine in routing metadata and certificates. Nothing listens on it. */
    readonly address: string,
    private readonly surroundings: Surroundings,
  ) {}

  /** The 12 of Talos 1.12.6. */
  get minor(): number {
    return Number(this.version.split(".")[1]);
  }

  /** The machine that founded the etcd cluster whose data this one holds. */
  get founder(): Host | undefined {
    return this.member?.cluster.founder;
  }

  set founder(host: Host | undefined) {
    this.member = host && (host === this ? new EtcdCluster(this) : host.member?.cluster)?.add(this);
  }

  /** The images of Kubernetes that it runs. */
  get images(): Images | undefined {
    return this.#outgoing ?? (this.config && installationOf(this.config).images);
  }

  /** The configuration, for a call that a node in maintenance mode refuses. */
  configured(): NodeConfig {
    if (this.config) return this.config;
    throw this.minor < 13
      ? new GrpcStatus("UNIMPLEMENTED", "API is not implemented in maintenance mode")
      : new GrpcStatus("PERMISSION_DENIED", "not authorized");
  }

  /** Notes what was done to the machine, and in which apply mode. */
  record(event: string, mode?: string): void {
    this.history.push(mode ? `${event} ${mode}` : event);
    this.surroundings.observe(this, event, { mode });
  }

  bootstrap(): void {
    const config = this.configured();
    if (this.criProblem) throw new GrpcStatus("FAILED_PRECONDITION", "bootstrap is not available yet");
    if (!config.controlPlane) {
      throw this.minor < 13
        ? new GrpcStatus("FAILED_PRECONDITION", "bootstrap can only be performed on a control plane node")
        : new GrpcStatus("UNIMPLEMENTED", "bootstrap is only available on control plane nodes");
    }
    if (this.hasEtcd()) throw new GrpcStatus("ALREADY_EXISTS", "etcd data directory is not empty");
    this.record("bootstrap");
    this.#starting?.();
    this.#starting = onTimeout(this.etcdDelay, () => {
      this.founder = this;
      this.#starting = undefined;
      this.surroundings.onFounded(config);
    });
  }

  /** Whether it holds etcd's data. A control plane node joins as soon as it finds a cluster with a quorum. */
  hasEtcd(): boolean {
    if (!this.member && this.joins && this.power === "on" && this.config?.controlPlane && !this.#starting) {
      this.member = this.surroundings
        .peersOf(this)
        .find((peer) => peer.servesEtcd())
        ?.member?.cluster.add(this);
    }
    return this.member !== undefined;
  }

  runsEtcd(): boolean {
    return this.power === "on" && this.#hasStartedEtcd && !this.condition.etcdProblem;
  }

  servesEtcd(): boolean {
    const { member } = this;
    return member ? member.cluster.isUp(member) && member.cluster.hasQuorum() : false;
  }

  /** The cluster that answers: the machine's own etcd, or unless `queryLocal` that of any control plane node. */
  etcd(queryLocal: boolean): EtcdCluster {
    const peers = this.surroundings.peersOf(this).filter((peer) => peer.hasEtcd());
    const { cluster } =
      (queryLocal ? [this] : [this, ...peers]).find(({ member }) => member?.cluster.isUp(member))?.member ??
      {};
    if (!cluster) {
      const cause = queryLocal ? "error building etcd client" : "no controlplane endpoints discovered yet";
      throw new GrpcStatus("UNKNOWN", cause);
    }
    cluster.assertLeader();
    return cluster;
  }

  /** What keeps it from being healthy. A cluster that was never founded counts as nothing. */
  ailments(): string[] {
    const { kubeletProblem, notReady, booting } = this.condition;
    return [
      this.power !== "on" && "it is down",
      booting && "it is booting",
      this.hasEtcd() && !this.servesEtcd() && "etcd is not healthy",
      kubeletProblem,
      notReady,
    ].filter((ailment) => typeof ailment === "string");
  }

  /** Has its kubelet register it, if that runs. */
  register(): void {
    const { config, power, condition } = this;
    if (!config || power !== "on" || !condition.registered) return;
    this.registration = { uid: randomUUID(), annotations: new Map(), ...this.registration, config };
  }

  /** Returns the mode that was chosen. */
  apply(text: string, requested: ApplyMode, dryRun: boolean): ApplyMode {
    const { config, mode } = judgeConfig(this, text, requested);
    if (dryRun) {
      this.dryRuns++;
      return mode;
    }

    this.record("apply", Object.keys(ApplyMode)[mode]);
    this.staged = mode === ApplyMode.NO_REBOOT ? undefined : config;
    if (mode === ApplyMode.NO_REBOOT) this.#reconfigure(config);
    if (mode === ApplyMode.REBOOT) this.reboot();
    return mode;
  }

  #reconfigure(config: NodeConfig): void {
    const before = this.images;
    this.config = config;
    this.#outgoing = before;
    this.#after(this.surroundings.timing.start, () => {
      const now = installationOf(this.configured()).images;
      const had = new Map(Object.entries(this.images ?? {}));
      this.#outgoing = undefined;
      for (const [part, image] of Object.entries(now)) {
        if (had.get(part) !== image) this.surroundings.observe(this, "image", { part, image });
      }
    });
  }

  /** Runs something later in this boot, or at once if it takes no time. */
  #after(milliseconds: number, run: () => void): void {
    if (milliseconds === 0) run();
    else this.#timers.add(setTimeout(run, milliseconds));
  }

  reset(request: ResetRequest): void {
    const wiped = wipedBy(this, request);
    this.record("reset");
    this.resets.push(request);
    this.register();
    const { member } = this;
    if (request.graceful && member?.cluster.members.includes(member)) {
      // The sequence fails, and the machine reboots as it was.
      if (!member.cluster.canSpare(member) || this.condition.failsToLeave) {
        this.reboot();
        return;
      }
      member.cluster.remove(member.id);
    }
    if (request.graceful || wiped.etcd) this.founder = undefined;
    if (wiped.meta) this.meta.clear();
    if (wiped.state) {
      this.config = this.staged = undefined;
      this.identity = randomUUID();
    }
    if (request.reboot && !wiped.system) this.#restart();
    else this.powerOff();
  }

  reboot(): void {
    if (this.isStopping) return;
    this.isStopping = true;
    this.#after(this.config && this.power === "on" ? this.surroundings.timing.shutdown : 0, () =>
      this.#restart(),
    );
  }

  #restart(): void {
    this.powerOff();
    this.config = this.staged ?? this.config;
    const image = this.installed;
    if (image && !this.condition.brokenImages.includes(image)) {
      this.version = /:(v1\.\d+\.[^@]+)/.exec(image)?.[1] ?? this.version;
      this.schematic = /\/([\da-f]{64})[:@]/.exec(image)?.[1];
    }
    this.staged = this.installed = undefined;
    this.bootId = randomUUID();
    if (this.condition.failsToBoot) return;
    this.power = "booting";
    this.surroundings.onReboot(this);
  }

  /** Called when its API answers after a reboot. */
  onBooted(): void {
    this.#hasStartedEtcd = false;
    this.#after(this.member ? this.surroundings.timing.start : 0, () => {
      this.#hasStartedEtcd = true;
      this.surroundings.onProgress();
    });
  }

  /** A bootstrap request lives in memory until etcd has written data. */
  powerOff(): void {
    this.#starting?.();
    this.#starting = undefined;
    for (const timer of this.#timers) clearTimeout(timer);
    this.#timers.clear();
    this.#outgoing = undefined;
    this.isStopping = false;
    this.register();
    if (this.power === "on") this.surroundings.observe(this, "down");
    this.power = "off";
    this.stops.emit("stop");
  }
}

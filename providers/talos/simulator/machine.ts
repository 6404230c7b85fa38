import { randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import { onTimeout } from "../../shared/net/signals.js";
import { GrpcStatus } from "../../shared/simulator/grpc-server.js";
import { ApplyMode, type ResetRequest, type Service } from "../api/generated/machine.js";
import { Condition } from "./condition.js";
import type { Observer } from "./events.js";
import { type NodeConfig, readNodeConfig } from "./node-config.js";
import { findDecodingProblem } from "./validation.js";

/** What a machine needs from its surroundings. */
export interface Surroundings {
  /** The machines that are up and were configured with the same certificate authority. */
  peersOf(machine: Machine): Machine[];
  onFounded(config: NodeConfig): void;
  onReboot(machine: Machine): void;
  readonly observe: Observer;
}

/** The state and rules of one Talos node, apart from how it is reached. */
export class Machine {
  config: NodeConfig | undefined;
  staged: NodeConfig | undefined;
  power: "on" | "booting" | "off" = "booting";
  /** The machine that founded the etcd cluster whose data this one holds. */
  founder: Machine | undefined;
  /** What was done to the machine, such as `bootstrap` or `apply NO_REBOOT`. */
  readonly history: string[] = [];
  readonly resets: ResetRequest[] = [];

  /** The version of Talos that it runs. */
  version = "v1.12.6";
  /** Kept in the STATE partition. */
  identity: string = randomUUID();
  bootId: string = randomUUID();
  /** The META partition, by key. No reset of volumes touches it. */
  readonly meta: Map<number, string> = new Map();
  /** Emits `stop` when the machine goes down. */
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

  hasEtcd(): boolean {
    if (this.joins && this.config?.controlPlane && !this.#starting) {
      this.founder ??= this.surroundings.peersOf(this).find((peer) => peer.founder)?.founder;
    }
    return this.founder !== undefined;
  }

  members(queryLocal: boolean): Machine[] {
    const members = this.surroundings.peersOf(this).filter((peer) => peer.hasEtcd());
    if (members.length === 0 || (queryLocal && !this.hasEtcd())) {
      throw new GrpcStatus("UNKNOWN", "no controlplane endpoints discovered yet");
    }
    return this.founder ? members.filter(({ founder }) => founder === this.founder) : members;
  }

  services(): Service[] {
    const service = (id: string, state: string, problem = ""): Service => ({
      id,
      state,
      events: { events: [{ msg: problem || "Health check successful", state }] },
      health: {
        unknown: state !== "Running",
        healthy: state === "Running" && !problem,
        lastMessage: problem,
      },
    });
    const waiting = this.criProblem
      ? service("etcd", "Waiting", 'Waiting for service "cri" to be "up"')
      : service("etcd", "Preparing", "Running pre state");
    const etcd = this.hasEtcd() ? service("etcd", "Running") : waiting;
    return [
      service("apid", "Running"),
      service("cri", "Running", this.criProblem),
      service("kubelet", "Running", this.condition.kubeletProblem),
      ...(this.config?.controlPlane ? [etcd] : []),
    ];
  }

  /** Returns the mode that was chosen. */
  apply(text: string, requested: ApplyMode, dryRun: boolean): ApplyMode {
    const config = this.#load(text, requested);
    // From 1.14 a node applies everything live, and leaves it to its user to reboot.
    const needsReboot = !this.config || (this.minor < 14 && config.bootSettings !== this.config.bootSettings);
    if (requested === ApplyMode.NO_REBOOT && needsReboot && this.config) {
      throw new GrpcStatus(
        "INVALID_ARGUMENT",
        `this config change can't be applied in immediate mode\ndiff:\n${text}`,
      );
    }
    const automatic = needsReboot ? ApplyMode.REBOOT : ApplyMode.NO_REBOOT;
    // A blank node installs Talos, whatever it was asked.
    const mode = requested === ApplyMode.AUTO || !this.config ? automatic : requested;
    if (dryRun) return mode;

    this.record("apply", Object.keys(ApplyMode)[mode]);
    this.staged = mode === ApplyMode.STAGED ? config : undefined;
    if (mode !== ApplyMode.STAGED) this.config = config;
    if (mode === ApplyMode.REBOOT) this.reboot();
    return mode;
  }

  #load(text: string, mode: ApplyMode): NodeConfig {
    const { config, minor } = this;
    // Up to 1.12 a blank node runs another server, with rules of its own.
    const isOldMaintenance = !config && minor < 13;
    if (isOldMaintenance && (mode === ApplyMode.NO_REBOOT || mode === ApplyMode.STAGED)) {
      throw new GrpcStatus("UNIMPLEMENTED", "this apply mode is not supported in maintenance mode");
    }
    const problem = findDecodingProblem(text, minor);
    if (problem) {
      throw new GrpcStatus(
        isOldMaintenance ? "UNKNOWN" : "INVALID_ARGUMENT",
        `failed to parse config: ${problem}`,
      );
    }
    if (config && minor >= 14 && mode === ApplyMode.REBOOT) {
      throw new GrpcStatus("UNIMPLEMENTED", "the REBOOT mode is not supported");
    }
    return readNodeConfig(text, {
      mustInstall: !config && minor < 14 && this.condition.platformMode === "metal",
    });
  }

  /** Each system volume's block device. One that is a directory of EPHEMERAL has none. */
  volumes(): Map<string, string | undefined> {
    const movable = this.minor >= 10 ? ["ETCD", "CRI", "KUBELET", "LOG"] : [];
    const partitions = [
      "META",
      "STATE",
      "EPHEMERAL",
      ...((this.minor >= 14 && this.config?.partitions) || []),
    ];
    return new Map([
      ...movable.map((id): [string, undefined] => [id, undefined]),
      ...partitions.map((id, index): [string, string] => [id, `/dev/sda${index + 2}`]),
    ]);
  }

  /** Sets a key of META, or without a value deletes it. */
  writeMeta(key: number, value?: string): void {
    this.configured();
    if (this.minor < 4) throw new GrpcStatus("UNIMPLEMENTED", "unknown method");
    if (this.condition.platformMode === "container") {
      throw new GrpcStatus("FAILED_PRECONDITION", "method is not supported in container mode");
    }
    if (value !== undefined) this.meta.set(key, value);
    else if (!this.meta.delete(key)) throw new GrpcStatus("NOT_FOUND", "meta key not found");
  }

  reset(request: ResetRequest): void {
    const volumes = this.volumes();
    const labels = request.systemPartitionsToWipe.map(({ label }) => label);
    const goesWithEphemeral = (id: string): boolean =>
      this.minor >= 14 && volumes.has(id) && labels.includes("EPHEMERAL");
    const unlocated = labels.find((id) => !volumes.get(id) && !goesWithEphemeral(id));
    if (unlocated) throw new GrpcStatus("UNKNOWN", `failed to reset: volume "${unlocated}" is not located`);

    this.record("reset");
    this.resets.push(request);
    // Without a list of partitions the whole system disk is wiped, and nothing is left to boot.
    const wipes = (id: string): boolean => labels.length === 0 || labels.includes(id);
    if (request.graceful || wipes(volumes.get("ETCD") ? "ETCD" : "EPHEMERAL")) this.founder = undefined;
    if (wipes("META")) this.meta.clear();
    if (wipes("STATE")) {
      this.config = this.staged = undefined;
      this.identity = randomUUID();
    }
    if (request.reboot && labels.length > 0) this.reboot();
    else this.powerOff();
  }

  reboot(): void {
    this.powerOff();
    this.config = this.staged ?? this.config;
    this.staged = undefined;
    this.power = "booting";
    this.bootId = randomUUID();
    this.surroundings.onReboot(this);
  }

  /** A bootstrap request lives in memory until etcd has written data. */
  powerOff(): void {
    this.#starting?.();
    this.#starting = undefined;
    if (this.power === "on") this.surroundings.observe(this, "down");
    this.power = "off";
    this.stops.emit("stop");
  }
}

import { onTimeout } from "../../shared/net/signals.js";
import { GrpcStatus } from "../../shared/simulator/grpc-server.js";
import { ApplyMode, type ResetRequest, type Service } from "../api/generated/machine.js";
import { Condition } from "./condition.js";
import { type NodeConfig, readNodeConfig } from "./node-config.js";

/** What a machine needs from its surroundings. */
export interface Surroundings {
  /** The machines that are up and were configured with the same certificate authority. */
  peersOf(machine: Machine): Machine[];
  onFounded(config: NodeConfig): void;
  onReboot(machine: Machine): void;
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

  /** The minor version of Talos 1.x. */
  minor = 12;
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

  bootstrap(): void {
    if (!this.config) throw new GrpcStatus("UNIMPLEMENTED", "method Bootstrap not implemented");
    if (this.criProblem) throw new GrpcStatus("FAILED_PRECONDITION", "bootstrap is not available yet");
    if (!this.config.controlPlane) {
      throw this.minor < 13
        ? new GrpcStatus("FAILED_PRECONDITION", "bootstrap can only be performed on a control plane node")
        : new GrpcStatus("UNIMPLEMENTED", "bootstrap is only available on control plane nodes");
    }
    if (this.hasEtcd()) throw new GrpcStatus("ALREADY_EXISTS", "etcd data directory is not empty");
    const { config } = this;
    this.history.push("bootstrap");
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
    if (!this.config && (requested === ApplyMode.NO_REBOOT || requested === ApplyMode.STAGED)) {
      throw new GrpcStatus("UNIMPLEMENTED", "this apply mode is not supported in maintenance mode");
    }
    const config = readNodeConfig(text);
    const needsReboot = config.bootSettings !== this.config?.bootSettings;
    if (requested === ApplyMode.NO_REBOOT && needsReboot) {
      throw new GrpcStatus(
        "INVALID_ARGUMENT",
        `this config change can't be applied in immediate mode\ndiff:\n${text}`,
      );
    }
    const automatic = needsReboot ? ApplyMode.REBOOT : ApplyMode.NO_REBOOT;
    const mode = requested === ApplyMode.AUTO ? automatic : requested;
    if (dryRun) return mode;

    this.history.push(`apply ${Object.keys(ApplyMode)[mode]}`);
    this.staged = mode === ApplyMode.STAGED ? config : undefined;
    if (mode !== ApplyMode.STAGED) this.config = config;
    if (mode === ApplyMode.REBOOT) this.reboot();
    return mode;
  }

  reset(request: ResetRequest): void {
    this.history.push("reset");
    this.resets.push(request);
    this.config = this.staged = this.founder = undefined;
    // Without a list of partitions the whole system disk is wiped, and nothing is left to boot.
    if (request.reboot && request.systemPartitionsToWipe.length > 0) this.reboot();
    else this.powerOff();
  }

  reboot(): void {
    this.powerOff();
    this.config = this.staged ?? this.config;
    this.staged = undefined;
    this.power = "booting";
    this.surroundings.onReboot(this);
  }

  /** A bootstrap request lives in memory until etcd has written data. */
  powerOff(): void {
    this.#starting?.();
    this.#starting = undefined;
    this.power = "off";
  }
}

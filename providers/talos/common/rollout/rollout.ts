// Whose turn it is, among the operations of one run on one cluster. Nothing here calls a node.
import { untilAborted } from "terrasmith";

/** What an operation works on. An upgrade of Kubernetes works on the whole cluster. */
export type Role = "controlplane" | "worker" | "cluster";

export interface RolloutSettings {
  /** Whether operations take turns and spare the quorum at all. */
  readonly isOn: boolean;
  readonly maxUnavailableWorkers: number;
  readonly deadNodes: readonly string[];
  readonly endpoints: readonly string[];
}

/** Where one operation stands. */
export interface Task {
  readonly name: string;
  readonly endpoint: string;
  role: Role;
  hasTurn?: boolean;
  /** Whether it waits for the others, and so is not worth waiting for. */
  isBlocked?: boolean;
  /** Whether its node is a worker that should serve and has not been seen to. That counts against the limit. */
  isMissing?: boolean;
  /** Whether its node is the endpoint of others, and waits for them to end. */
  isLast?: boolean;
  /** Whether its node may be in the middle of a change. */
  isTouched?: boolean;
}

export class Rollout {
  readonly tasks: Set<Task> = new Set();
  /** The nodes that this run has changed, in order. */
  readonly done: Set<string> = new Set();
  /** The first node that a change has left in trouble. */
  failed: string | undefined;
  /** The IDs of the etcd members that this run is to remove. */
  readonly leaving: Set<string> = new Set();
  /** The nodes whose resources this run destroys, with or without a reset. One that is down is not counted on. */
  readonly released: { ids: Set<string>; addresses: string[] } = { ids: new Set(), addresses: [] };
  /** The control plane nodes that this run gives their first configuration. */
  readonly newcomers: Set<string> = new Set();
  /** Whether this run has set a control plane node on its way to etcd, which may take minutes. */
  isSettling = false;
  /** Whether this run has reset the member that etcd could not do without. */
  hasEnded = false;

  #wake = (): void => {};
  #changed: Promise<void> = this.#nextChange();

  constructor(readonly settings: RolloutSettings) {}

  /** Changes a task, and has all who wait look again. */
  update(task: Task, change: Partial<Task>): void {
    Object.assign(task, change);
    const wake = this.#wake;
    this.#changed = this.#nextChange();
    wake();
  }

  end(task: Task): void {
    this.tasks.delete(task);
    this.update(task, {});
  }

  others(task: Task): Task[] {
    return [...this.tasks].filter((other) => other !== task);
  }

  /** Waits until a condition on the tasks holds, and then calls `take` before anybody else can look. */
  async when(holds: () => boolean, signal: AbortSignal, take = (): void => {}): Promise<void> {
    while (!holds()) await untilAborted(this.#changed, signal);
    signal.throwIfAborted();
    take();
  }

  turn(task: Task, signal: AbortSignal): Promise<void> {
    return this.when(
      () => this.#mayStart(task),
      signal,
      () => this.update(task, { hasTurn: true }),
    );
  }

  /** Whether nodes of a role wait for each other. */
  limits(role: Role): boolean {
    return this.settings.isOn && (role !== "worker" || Number.isFinite(this.settings.maxUnavailableWorkers));
  }

  /** For an error: how far the run has come. */
  progress(): string {
    return this.done.size > 0
      ? `Done so far: ${[...this.done].join(", ")}.`
      : "No other node has been changed.";
  }

  #mayStart(task: Task): boolean {
    if (!this.settings.isOn) return true;
    const others = this.others(task);
    const holders = others.filter(({ hasTurn }) => hasTurn);
    if (task.role === "cluster") return holders.length === 0;
    if (holders.some(({ role }) => role === "cluster")) return false;
    if (task.role === "controlplane") return !holders.some(({ role }) => role === "controlplane");
    const away = others.filter(({ role, hasTurn, isMissing }) => role === "worker" && (hasTurn || isMissing));
    return task.isMissing || away.length < this.settings.maxUnavailableWorkers;
  }

  #nextChange(): Promise<void> {
    return new Promise((resolve) => {
      this.#wake = resolve;
    });
  }
}

/** The rollouts of one run. Each cluster has its own, so that none waits for another. */
export class Rollouts {
  readonly #byCluster = new Map<string, Rollout>();

  constructor(readonly settings: RolloutSettings) {}

  of(cluster: string): Rollout {
    const rollout = this.#byCluster.get(cluster) ?? new Rollout(this.settings);
    this.#byCluster.set(cluster, rollout);
    return rollout;
  }
}

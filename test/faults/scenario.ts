import type { Member, Plugin } from "terrasmith";
import type { FaultKind, Faults } from "../../providers/shared/simulator/faults.js";

export type Values = Record<string, unknown>;

/** A service with nothing in it yet, and the resource's configuration for it. Each trial starts its own. */
export interface World {
  readonly faults: Faults;
  readonly env?: Record<string, string>;
  /** The provider's configuration. */
  readonly provider?: Values;
  readonly create: Values;
  /** A change to apply after `create`. Without it, the update is not tried. */
  readonly update?: Values;
  /** What the service holds now, read from the service itself and not through the faults. */
  objects(): unknown;
  /** The ID that an error must name if it asks for an import. Without it, no error may ask for one. */
  importId?(): string | undefined | Promise<string | undefined>;
  close(): unknown;
}

export interface Scenario {
  /** The resource's type, with the provider's prefix. */
  readonly type: string;
  /** Tells apart scenarios of one type. */
  readonly variant?: string;
  readonly plugin: Plugin;
  readonly resource: Member<"resource">;
  /** The provider's `index.ts`, for the real CLI. */
  readonly entry: URL;
  start(): Promise<World>;
  /** What `objects` must equal after each step. Asymmetric matchers work. */
  readonly expected: {
    readonly create: unknown;
    readonly update?: unknown;
    readonly delete: unknown;
    /** After a second `create` and then after the destroy, where the service keeps a trace of each. */
    readonly createdAgain?: unknown;
    readonly deletedAgain?: unknown;
  };
  /** Kinds that mean nothing to this service, such as a 429 over SSH. */
  readonly without?: readonly FaultKind[];
  /** Trials in the quick run, in process. */
  readonly sample?: number;
  /** Has `npm run test:full` try Ctrl-C and kill -9 under the real CLI, as `npm run faults` always does. */
  readonly sampleCli?: boolean;
  /** How much faster pauses pass. Lower it if the provider waits for a real server's own work. */
  readonly speed?: number;
}

export type Step = "create" | "update" | "delete";

/** One resource under an engine: the in-process harness or a real CLI. */
export interface Engine {
  /** Resolves with the provider's error, if any. It rejects for faults that no service can excuse. */
  attempt(step: Step): Promise<string | undefined>;
  /** Must succeed and leave nothing to plan. Resolves with the action taken. */
  converge(step: Step): Promise<string>;
  import(id: string): Promise<void>;
  inState(): Promise<boolean>;
  interrupt(): Promise<void>;
  kill(): Promise<void>;
  close(): Promise<void>;
}

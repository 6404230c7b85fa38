import type { ResourceDefinition } from "../../define/definitions.js";
import { toHandler } from "../../schema/to-handler.js";
import type { Draft, Input, Schema, State } from "../../schema/views.js";
import { formatPath } from "../../values/path.js";
import type { Unknown } from "../../values/unknown.js";
import { type Action, Instance } from "./instance.js";
import type { Runner } from "./run.js";

/** A block's arguments, with the `timeouts` that a type may have declared. */
export type Written<S extends Schema> = Input<S> & { timeouts?: Readonly<Record<string, string>> };

/** A configuration in which any value may be `Unknown`. */
export type Undecided<T> = T extends object ? { [K in keyof T]: Undecided<T[K]> | Unknown } : T;

/** One instance of a resource, and its state. Each step but `restore` refreshes first, as Terraform does. */
export interface ResourceHarness<S extends Schema> {
  readonly state: State<S> | undefined;
  /** Whether a failed create left the object to be replaced. */
  readonly tainted: boolean;
  /** Changes nothing. `replace` lists the attributes that force a replacement. */
  plan(config: Undecided<Written<S>>): Promise<{ action: Action; planned: Draft<S>; replace: string[] }>;
  /** Applies, and checks that a new plan is empty. `atPlan` is the configuration as the first plan saw it. */
  apply(
    config: Written<S>,
    options?: { atPlan?: Undecided<Written<S>> },
  ): Promise<{ action: Action; state: State<S> }>;
  /** Saves what the service now has. Gives `undefined` if the object is gone. */
  refresh(): Promise<State<S> | undefined>;
  import(id: string): Promise<State<S>>;
  destroy(): Promise<void>;
  /** Starts from the `attributes` of an instance in a state file, upgrading them from `version`. */
  restore(attributes: string | object, options?: { version?: number }): Promise<State<S>>;
  untaint(): void;
}

export function resourceHarness<S extends Schema>(
  runner: Runner,
  resource: ResourceDefinition,
): ResourceHarness<S> {
  const instance = new Instance(runner, resource);
  const state = (): State<S> => toHandler(resource.root, instance.stored.state) as State<S>;
  return {
    get state() {
      return state();
    },
    get tainted() {
      return instance.tainted;
    },
    async plan(config) {
      const { action, planned, replace } = await instance.plan(config);
      return {
        action,
        planned: toHandler(resource.root, planned) as Draft<S>,
        replace: replace.map(formatPath),
      };
    },
    apply: async (config, options) => ({
      action: await instance.apply(config, options?.atPlan),
      state: state(),
    }),
    refresh: () => instance.refresh().then(state),
    import: (id) => instance.import(id).then(state),
    destroy: () => instance.destroy(),
    restore: (attributes, options) => instance.restore(attributes, options?.version).then(state),
    untaint() {
      instance.tainted = false;
    },
  };
}

import type { ResourceDefinition } from "../../define/definitions.js";
import { formatAddress, localAddress } from "../../distribute/address.js";
import { toHandler } from "../../schema/to-handler.js";
import type { Draft, Input, Schema, State } from "../../schema/views.js";
import { formatPath } from "../../values/path.js";
import type { Unknown } from "../../values/unknown.js";
import { type Action, Instance } from "./instance.js";
import type { Runner } from "./run.js";
import { verifyDestroy, verifyImport } from "./verify.js";

/** A block's arguments, with the `timeouts` that a type may have declared. */
export type Written<S extends Schema> = Input<S> & { timeouts?: Readonly<Record<string, string>> };

/** A configuration in which any value may be `Unknown`. */
export type Undecided<T> = T extends object ? { [K in keyof T]: Undecided<T[K]> | Unknown } : T;

/** One instance of a resource, and its state. A step refreshes where Terraform would. */
export interface ResourceHarness<S extends Schema> {
  /** The stored attributes, or `undefined` while there is no object. */
  readonly state: State<S> | undefined;
  /** Whether a failed create left the object to be replaced. */
  readonly tainted: boolean;
  /** Gives what an apply would do, and changes nothing. `replace` lists the attributes that force a replacement. */
  plan(config: Undecided<Written<S>>): Promise<{ action: Action; planned: Draft<S>; replace: string[] }>;
  /** Applies, and checks that a new plan is empty. `atPlan` is the configuration as the first plan saw it. */
  apply(
    config: Written<S>,
    options?: { atPlan?: Undecided<Written<S>> },
  ): Promise<{ action: Action; state: State<S> }>;
  /** Saves what the service now has. Gives `undefined` if the object is gone. */
  refresh(): Promise<State<S> | undefined>;
  /** Imports an object by its ID, in place of any earlier state. */
  import(id: string): Promise<State<S>>;
  /**
   * Imports this instance's object a second time, by `id` or else by its identity, and checks that the two
   * states mean the same and that the import would not be replaced. That finds an attribute that `read` forgot.
   */
  verifyImport(options?: { id?: string; ignore?: readonly (keyof S & string)[] }): Promise<void>;
  /** Deletes the object, if there is one. */
  destroy(): Promise<void>;
  /** Deletes the object, and checks that `read` no longer finds it. That finds a `delete` that ends too soon. */
  verifyDestroy(): Promise<void>;
  /**
   * Does what a `moved` block does: takes over the `attributes` that a state file has for another `type`, and
   * reads the object. `provider` is that type's source address, and `version` its schema version.
   */
  moveFrom(
    type: string,
    attributes: string | object,
    options?: { provider?: string; version?: number },
  ): Promise<State<S>>;
  /** Starts from the `attributes` of an instance in a state file, upgrading them from `version`. */
  restore(attributes: string | object, options?: { version?: number }): Promise<State<S>>;
  /** Keeps an object that a failed create left, as `terraform untaint` does. */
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
    verifyImport: (options = {}) => verifyImport(instance, options),
    destroy: () => instance.destroy(),
    verifyDestroy: () => verifyDestroy(instance),
    moveFrom(type, attributes, { provider, version = 0 } = {}) {
      const local = formatAddress(localAddress(type.replace(/_.*/, "")));
      return instance.moveFrom(attributes, { type, provider: provider ?? local, version }).then(state);
    },
    restore: (attributes, options) => instance.restore(attributes, options?.version).then(state),
    untaint() {
      instance.tainted = false;
    },
  };
}

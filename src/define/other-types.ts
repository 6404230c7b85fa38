// What authors declare for the types that have no lifecycle of their own.
import type {
  AnyField,
  Config,
  Draft,
  Flatten,
  Item,
  Learned,
  RequiredResults,
  Schema,
  State,
} from "../schema/views.js";
import type {
  ClientContext,
  Deferrable,
  LazyClientContext,
  NothingUnless,
  PrivateState,
  Returned,
} from "./context.js";
import type { Described, TimeoutsSyntax } from "./resource.js";

export interface ConfigContext<Client, Config> extends ClientContext<Client> {
  readonly config: Config;
}

export type ComputedResult<S extends Schema> = Returned<
  Learned<S> | State<S>,
  NothingUnless<RequiredResults<S>>
>;
export type FunctionResult<R extends AnyField> = Item<R, "whole"> | Promise<Item<R, "whole">>;

export interface DataSourceOptions<Client, S extends Schema, Result> extends Described<S>, TimeoutsSyntax {
  readonly timeouts?: { readonly read: string };
  /** Returns the computed attributes. */
  readonly read: (context: ConfigContext<Client, Config<S>> & Deferrable) => Result;
}

interface Lease {
  /** Links `open`, `renew` and `close`. Unlike a resource's, it is never stored. */
  readonly privateState: PrivateState;
  /** Asks for `renew` to be called at this time, if Terraform still needs the value. */
  readonly renewAt: (time: Date) => void;
}

export interface EphemeralOptions<Client, S extends Schema, Result> extends Described<S>, TimeoutsSyntax {
  readonly timeouts?: { readonly open: string };
  /** Returns the computed attributes, which Terraform never stores. */
  readonly open: (context: ConfigContext<Client, Config<S>> & Lease & Deferrable) => Result;
  readonly renew?: (context: ClientContext<Client> & Lease) => unknown;
  readonly close?: (context: ClientContext<Client> & Pick<Lease, "privateState">) => unknown;
}

export interface ActionOptions<Client, S extends Schema> extends Described<S>, TimeoutsSyntax {
  readonly timeouts?: { readonly invoke: string };
  /** May warn of the action, or refuse it by throwing. */
  readonly plan?: (
    context: LazyClientContext<Client> & Deferrable & { readonly config: Draft<S> },
  ) => unknown;
  readonly invoke: (
    context: ConfigContext<Client, Config<S>> & {
      /** Shows the user a line at once. */
      readonly progress: (message: string) => void;
    },
  ) => unknown;
}

type Arguments<P extends Schema, V extends Schema> = Flatten<
  { [K in keyof P]: Item<P[K], "config"> } & { [K in keyof V]: Item<V[K], "config">[] }
>;

export interface FunctionOptions<P extends Schema, V extends Schema, R extends AnyField, Result> {
  readonly description?: string;
  readonly deprecated?: string;
  /** In order. One that is `nullable()` accepts null. */
  readonly parameters: P;
  /** One more parameter, which takes any number of arguments. */
  readonly variadic?: V;
  readonly returns: R;
  /** Must be pure. To blame an argument, throw a `ProviderError` whose path starts with its name. */
  readonly run: (args: Arguments<P, V>) => Result;
}

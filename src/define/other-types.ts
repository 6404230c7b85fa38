// What authors declare for the types that have no lifecycle of their own.
import type { AnyField, Config, Draft, Flatten, Item, Schema } from "../schema/views.js";
import type { ClientContext, Deferrable, LazyClientContext, PrivateState } from "./context.js";
import type { Described, TimeoutsSyntax } from "./resource.js";
import type { OfLookup, Problems, Result } from "./results.js";

export interface ConfigContext<Client, Config> extends ClientContext<Client> {
  readonly config: Config;
}

export type FunctionResult<R extends AnyField> = Item<R, "whole"> | Promise<Item<R, "whole">>;

export interface DataSourceOptions<Client, S extends Schema, Given> extends Described<S>, TimeoutsSyntax {
  readonly timeouts?: { readonly read: string };
  /** Returns the computed attributes. */
  readonly read: (
    context: ConfigContext<Client, Config<S>> & Deferrable,
  ) => Result<Problems<Given, OfLookup<S>>, Given, OfLookup<S>>;
}

interface Lease {
  /** Links `open`, `renew` and `close`. Unlike a resource's, it is never stored. */
  readonly privateState: PrivateState;
  /** Asks for `renew` to be called at this time, if Terraform still needs the value. */
  readonly renewAt: (time: Date) => void;
}

export interface EphemeralOptions<Client, S extends Schema, Given> extends Described<S>, TimeoutsSyntax {
  readonly timeouts?: { readonly open: string };
  /** Returns the computed attributes, which Terraform never stores. */
  readonly open: (
    context: ConfigContext<Client, Config<S>> & Lease & Deferrable,
  ) => Result<Problems<Given, OfLookup<S>>, Given, OfLookup<S>>;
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

export interface FunctionOptions<P extends Schema, V extends Schema, R extends AnyField, Given> {
  readonly description?: string;
  /** The group that the documentation lists it in, such as "Networking". */
  readonly subcategory?: string;
  readonly deprecated?: string;
  /** In order. One that is `nullable()` accepts null. */
  readonly parameters: P;
  /** One more parameter, which takes any number of arguments. */
  readonly variadic?: V;
  readonly returns: R;
  /** Must be pure. To blame an argument, throw a `ProviderError` whose path starts with its name. */
  readonly run: (args: Arguments<P, V>) => Given;
}

import { type Attribute, entriesOf } from "../schema/attribute.js";
import { objectOf } from "../schema/builders.js";
import { attributeOf } from "../schema/field.js";
import type { Rule } from "../schema/rules.js";
import type { AnyField, Config, Schema } from "../schema/views.js";
import type { Unknown } from "../values/unknown.js";
import type { ClientContext, Context } from "./context.js";
import type { Member, MemberKind, Plugin, Timeouts } from "./definitions.js";
import type {
  ActionOptions,
  DataSourceOptions,
  EphemeralOptions,
  FunctionOptions,
  FunctionResult,
} from "./other-types.js";
import type { Described, ListOptions, ResourceOptions } from "./resource.js";
import { timeoutsField } from "./timeouts.js";

type NoAttributes = Record<never, never>;

export interface ConfigureContext<Config> extends Context {
  readonly config: Config;
  /** Of the CLI that runs the provider, such as "1.12.0". */
  readonly terraformVersion: string;
}

/** The provider's settings, of which those in `Names` may be unknown. */
type OrUnknown<Settings, Names> = [Names] extends [never]
  ? Settings
  : { [K in keyof Settings]: K extends Names ? Settings[K] | Unknown : Settings[K] };

export interface ProviderOptions<S extends Schema, Client, Lazy = false, Unsure = never>
  extends Partial<Omit<Described<S>, "deprecated" | "subcategory">> {
  /** Makes the client that handlers receive. Runs when one first needs it. */
  readonly configure?: (
    context: ConfigureContext<OrUnknown<Config<S>, NoInfer<Unsure>>>,
  ) => Client | Promise<Client>;
  /**
   * Releases the client that `configure` made, such as a pool of connections, when Terraform has finished with
   * the provider. It has 2 seconds, and its failure is only logged, since the run's results are already saved.
   */
  readonly close?: (context: Omit<ClientContext<NoInfer<Client>>, "warn">) => unknown;
  /**
   * The settings that do not stop the provider from configuring while they are unknown. `configure` then gets
   * `Unknown` for them and never their default, which could lead to another service.
   */
  readonly allowUnknown?: readonly Unsure[];
  /**
   * Gives handlers a function that gets the client, in place of the client. A type that never calls it
   * works while the provider's settings are unknown or wrong.
   */
  readonly lazyClient?: Lazy;
}

/**
 * Declares the parts of one provider. Names are given without the provider's prefix. Handlers get `Client`, and
 * `configure` returns `Configured`; they differ under `lazyClient`.
 */
export interface Provider<Settings extends Schema, Client, Configured = unknown> {
  /** Declares a managed resource: an object that Terraform creates, reads, updates and deletes. */
  resource<
    S extends Schema,
    const Id extends keyof S & string = never,
    const Created = unknown,
    const Read = unknown,
    const Updated = unknown,
    const Planned = unknown,
  >(
    name: string,
    options: ResourceOptions<Client, S, Id, Created, Read, Updated, Planned>,
  ): Member<"resource", S>;

  /** Declares a data source, which looks something up. */
  dataSource<S extends Schema, const Result>(
    name: string,
    options: DataSourceOptions<Client, S, Result>,
  ): Member<"dataSource", S>;

  /** Declares an ephemeral resource, whose values Terraform never stores. */
  ephemeral<S extends Schema, const Result>(
    name: string,
    options: EphemeralOptions<Client, S, Result>,
  ): Member<"ephemeral", S>;

  /** Declares an action, which does something and has no state. */
  action<S extends Schema>(name: string, options: ActionOptions<Client, S>): Member<"action", S>;

  /** Declares a function, which users call as `provider::NAME::FUNCTION(...)`. */
  function<
    P extends Schema,
    R extends AnyField,
    const Result extends FunctionResult<R>,
    V extends Schema = NoAttributes,
  >(name: string, options: FunctionOptions<P, V, R, Result>): Member<"function", R>;

  /** Lets `terraform query` find the objects of a resource that has an identity. */
  list<Target extends Schema, S extends Schema>(
    resource: Member<"resource", Target>,
    options: ListOptions<Client, S, NoInfer<Target>>,
  ): Member<"list", [S, Target]>;

  /** Declares types that get no client, and so work while the provider's settings are unknown or wrong. */
  readonly withoutClient: Pick<Provider<Settings, undefined>, "resource" | "dataSource">;

  /** Lists the types that the provider serves. Make the result the default export of its entry. */
  plugin(members: readonly Member[]): Plugin<Settings, Configured>;
}

interface Declared {
  readonly description?: string;
  readonly deprecated?: string;
  readonly schema?: Schema;
  readonly checks?: readonly Rule<string>[];
  readonly timeouts?: Timeouts;
  readonly timeoutsBlock?: boolean;
}

function define<K extends MemberKind | "provider">(
  kind: K,
  name: string,
  options: Declared,
  extra: object = {},
): { kind: K; name: string } {
  const { schema = {}, timeouts, description, deprecated, checks = [] } = options;
  if (timeouts && "timeouts" in schema) {
    throw new Error(`${name} cannot declare timeouts and an attribute of that name.`);
  }
  const attributes = timeouts
    ? { ...schema, timeouts: timeoutsField(timeouts, options.timeoutsBlock) }
    : schema;
  let root: Attribute | undefined;
  const definition = {
    kind,
    name,
    // Most starts of a provider need few of its types.
    get root() {
      root ??= objectOf(attributes, { description, deprecated, rules: checks });
      return root;
    },
  };
  return Object.assign(definition, options, extra, { kind, name });
}

/**
 * Starts a provider: its name, its own attributes, and how its client is made.
 *
 *     const acme = provider("acme", {
 *       schema: { token: t.string().sensitive().env("ACME_TOKEN") },
 *       configure: ({ config }) => new AcmeClient(config.token),
 *     });
 */
export function provider<
  S extends Schema = NoAttributes,
  Client = undefined,
  Lazy extends boolean = false,
  const Unsure extends keyof S & string = never,
>(
  name: string,
  options: ProviderOptions<S, Client, Lazy, Unsure> = {},
): Provider<S, Lazy extends true ? () => Promise<Client> : Client, Client> {
  const prefixed = (type: string): string => `${name}_${type}`;
  const declarers = <Given>(withoutClient: boolean): Pick<Provider<S, Given>, "resource" | "dataSource"> => ({
    resource(type, declared) {
      const { identity = [], version = 0, identityVersion = 0 } = declared;
      const extra = { identity, version, identityVersion, withoutClient };
      return define("resource", prefixed(type), declared, extra);
    },
    dataSource: (type, declared) => define("dataSource", prefixed(type), declared, { withoutClient }),
  });
  return {
    ...declarers(false),
    withoutClient: declarers(true),
    ephemeral: (type, declared) => define("ephemeral", prefixed(type), declared),
    action: (type, declared) => define("action", prefixed(type), declared),
    list: (resource, declared) => define("list", resource.name, declared, { resource }),
    function: (type, declared) =>
      define(
        "function",
        type,
        { ...declared, schema: declared.parameters },
        {
          variadic: entriesOf(objectOf(declared.variadic ?? {})),
          returns: attributeOf(declared.returns, "returns"),
        },
      ),
    plugin: (members) => ({ name, ...{ provider: define("provider", name, options), members } }),
  };
}

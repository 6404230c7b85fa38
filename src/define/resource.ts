import type { Rule } from "../schema/rules.js";
import type { Config, Draft, Learned, RequiredResults, Schema, Settled, Whole } from "../schema/views.js";
import type { ClientContext, ValidateContext } from "./context.js";
import type {
  CreateContext,
  DeleteContext,
  Lenient,
  PlanContext,
  PlanDestroyContext,
  ReadContext,
  UpdateContext,
} from "./resource-contexts.js";
import type { OfCreate, OfPlan, OfRead, OfUpdate, Problems, Result, Returned } from "./results.js";

/** What every kind of type declares. */
export interface Described<S extends Schema> {
  /** Markdown, for the documentation and editors. */
  readonly description?: string;
  /** The group that the documentation lists it in, such as "Networking". */
  readonly subcategory?: string;
  /** Why, and what to use instead. */
  readonly deprecated?: string;
  readonly schema: S;
  /** Checks across attributes, such as `exactlyOneOf("a", "b")`. */
  readonly checks?: readonly Rule<NoInfer<keyof S & string>>[];
  /** For what cannot be declared. Runs without a client, and any value may be unknown. */
  readonly validate?: (context: ValidateContext<Draft<S>>) => unknown;
}

type RequiredOfCheckpoint<S extends Schema, Id> = [Id] extends [never]
  ? RequiredResults<S>
  : Id & RequiredResults<S>;

/** One step of a migration, from the stored JSON of one version to that of the next. */
export type Upgrade = Lenient<
  Record<string, unknown>,
  Record<string, unknown> | Promise<Record<string, unknown>>
>;

export interface MoveSource<Result> {
  /** The type that the `moved` block comes from, with its provider's prefix. */
  readonly type: string;
  /** That type's provider, as "namespace/name". By default, any. */
  readonly provider?: string;
  /** Turns its stored JSON into what is known of this resource. `read` then fills in the rest. */
  readonly convert: (source: { state: Record<string, unknown>; version: number }) => Result | Promise<Result>;
}

/** What a type with `timeouts` may declare. */
export interface TimeoutsSyntax {
  /** Users write `timeouts { }` as a block, as in providers made with SDKv2, instead of `timeouts = { }`. */
  readonly timeoutsBlock?: boolean;
}

export interface ResourceOptions<Client, S extends Schema, Id extends string, Created, Read, Updated, Planned>
  extends Described<S>,
    TimeoutsSyntax {
  /** The attributes that find the object. They give import, and Terraform's resource identity. */
  readonly identity?: readonly Id[];
  /** By default an import ID is the identity, joined by commas. `false` offers no import. */
  readonly import?:
    | false
    | {
        /** The ID's form, for messages and documentation, such as "cluster/name". */
        readonly form: string;
        /** Gives `undefined` for an ID of another form. Without an `identity`, it gives the whole object. */
        readonly parse: (
          context: ClientContext<Client> & { readonly id: string },
        ) => Returned<Learned<S, NoInfer<Id>>, undefined>;
      };
  /** Of the stored state. 0 by default. */
  readonly version?: number;
  /** By the version that each step starts from. */
  readonly upgrade?: Readonly<Record<number, Upgrade>>;
  /** Of the stored identity. 0 by default. */
  readonly identityVersion?: number;
  readonly upgradeIdentity?: Readonly<Record<number, Upgrade>>;
  readonly moveFrom?: readonly MoveSource<Learned<S, NoInfer<Id>>>[];
  /** Durations such as "20m", or "none" for no limit. Users can change each one through a `timeouts` attribute. */
  readonly timeouts?: Readonly<Partial<Record<"create" | "read" | "update" | "delete", string>>>;
  /**
   * Gives a key for the object. Creates, updates and deletes with one key run one at a time, across the
   * provider's types. For a service that cannot take parallel changes to one parent.
   */
  readonly lock?: (values: Settled<NoInfer<S>>) => string | undefined;
  /**
   * Names what the object takes over in the service, across the provider's types. By default, its identity.
   * When one apply both creates and destroys objects with the same claim, as after a rename or under
   * `create_before_destroy`, the two never overlap, and a `delete` that comes second is skipped.
   */
  readonly claim?: (values: Settled<NoInfer<S>>) => string | undefined;

  /**
   * For what cannot be declared. Returns planned values of computed attributes; for one that is configured,
   * only its value in `state`, which leaves it as it is. Runs again at apply, and must agree with itself.
   */
  readonly plan?: (
    context: PlanContext<S, Client>,
  ) => Result<Problems<Planned, OfPlan<S>>, Planned, OfPlan<S>>;
  /** May warn of a destroy, or refuse it by throwing. */
  readonly planDestroy?: Lenient<PlanDestroyContext<NoInfer<S>, Client, NoInfer<Id>>, unknown>;
  /** Returns what it learned, which is laid over the plan. */
  readonly create: (
    context: CreateContext<S, Client, RequiredOfCheckpoint<S, NoInfer<Id>>>,
  ) => Result<Problems<Created, OfCreate<S, NoInfer<Id>>>, Created, OfCreate<S, NoInfer<Id>>>;
  /** Returns the whole object, or `undefined` if it is gone. */
  readonly read?: Lenient<
    ReadContext<NoInfer<S>, Client, NoInfer<Id>>,
    Result<Problems<Read, OfRead<S, NoInfer<Id>>>, Read, OfRead<S, NoInfer<Id>>>
  >;
  /** While the provider's configuration is unknown, a refresh keeps the state and warns, instead of failing. */
  readonly skipReadWhileUnknown?: boolean;
  /** Returns what it learned. Without it, a change replaces the object. */
  readonly update?: (
    context: UpdateContext<S, Client, NoInfer<Id>>,
  ) => Result<Problems<Updated, OfUpdate<S>>, Updated, OfUpdate<S>>;
  readonly delete?: Lenient<DeleteContext<NoInfer<S>, Client, NoInfer<Id>>, unknown>;
}

export interface ListOptions<Client, S extends Schema, Target extends Schema> extends Described<S> {
  /** Yields each object that exists. It is stopped when Terraform has enough. */
  readonly list: (
    context: ClientContext<Client> & { readonly config: Config<S>; readonly limit: number },
  ) => AsyncIterable<Listed<Target>> | Iterable<Listed<Target>>;
}

interface Listed<S extends Schema> {
  /** What people know it by. By default, its identity. */
  readonly name?: string;
  readonly state: Whole<S>;
}

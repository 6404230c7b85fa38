// What a resource's handlers are given. Each type takes the schema and the client, so that it can be named.
import type { AnyField, Config, Draft, Flagged, Learned, Plan, Schema, State } from "../schema/views.js";
import type { ClientContext, Deferrable, LazyClientContext, PrivateState } from "./context.js";
import type { UnlessGeneric } from "./results.js";

/**
 * A function whose parameter is compared both ways, as a method's is. A context that is named without its
 * resource's identity differs from the real one only in which attributes are certain.
 */
export type Lenient<Parameter, Result> = { call(parameter: Parameter): Result }["call"];

/** The flags of an attribute that a state may lack. */
type MayBeUnset =
  { nullable: true } | ({ computed?: never; default?: never } & ({ optional: true } | { carried: true }));

type StoredValue<F> = F extends AnyField
  ? F["~views"]["state"] | (F["~flags"] extends MayBeUnset ? undefined : never)
  : never;

/** The identity, spelled out so that it can be read even where the rest of the schema is generic. */
type Identity<S extends Schema, Id> = { readonly [K in Id & string]: StoredValue<S[K]> };

/** After an import or a failed create, only the identity is certain. */
type Located<S extends Schema, Id> = [Id] extends [never] ? State<S> : Partial<State<S>> & Identity<S, Id>;

interface ObjectContext<Client> extends ClientContext<Client> {
  readonly privateState: PrivateState;
}

/**
 * What `create` is given. `Needed` names the attributes that every checkpoint must have.
 *
 *     async function create({ plan, client }: CreateContext<typeof schema, Client>) { ... }
 */
export interface CreateContext<S extends Schema, Client = unknown, Needed = never>
  extends ObjectContext<Client> {
  readonly plan: Plan<S>;
  /** The configuration. It tells a value that was configured from one that the plan kept from state. */
  readonly config: Config<S>;
  /** Records what exists so far. It is saved even if the handler then fails. */
  readonly checkpoint: Lenient<UnlessGeneric<S, Learned<S, Needed>, object>, void>;
}

/** What `update` is given. */
export interface UpdateContext<S extends Schema, Client = unknown, Id = never>
  extends CreateContext<S, Client> {
  readonly state: [Id] extends [never] ? State<S> : State<S> & Identity<S, Id>;
  /**
   * Whether the plan changes any of these attributes. Null against empty, the order of a set and whatever
   * `equals()` accepts are no change, and nor is a value that is left for the handler to compute.
   */
  changed(name: keyof S & string, ...others: (keyof S & string)[]): boolean;
}

/**
 * What `delete` is given. `Id` names the identity, which is all that `state` promises. By default it is every
 * attribute that could be part of one: those that are `replace()` or `stable()`.
 */
export interface DeleteContext<S extends Schema, Client = unknown, Id = Flagged<S, "stable">>
  extends ObjectContext<Client> {
  readonly state: Located<S, Id>;
}

/** What `read` is given. `Id` is as for `DeleteContext`. */
export interface ReadContext<S extends Schema, Client = unknown, Id = Flagged<S, "stable">>
  extends DeleteContext<S, Client, Id>,
    Deferrable {
  /** Whether this is the first read after an import or a `moveFrom`, when `state` has little but the identity. */
  readonly importing: boolean;
}

/** What the `plan` hook is given. Any value in `config` and `plan` may be unknown. */
export interface PlanContext<S extends Schema, Client = unknown>
  extends LazyClientContext<Client>,
    Deferrable {
  readonly config: Draft<S>;
  readonly plan: Draft<S>;
  /** Undefined when the object is to be created. */
  readonly state: State<S> | undefined;
  readonly privateState: PrivateState;
  /** Whether the schema alone already calls for the object to be replaced. */
  readonly replacing: boolean;
  /**
   * Whether this run has refreshed the state, which it never has at apply. If not, an earlier plan may have
   * shown an update while a value was unknown, and Terraform would refuse to turn that into a replacement.
   */
  readonly refreshed: boolean;
  /** Makes a change to these attributes replace the object, this time. */
  replace(...names: (keyof S & string)[]): void;
  /** Plans no change of these attributes, whose configured values only respell the stored ones. */
  keep(...names: (keyof S & string)[]): void;
}

export interface PlanDestroyContext<S extends Schema, Client, Id> extends LazyClientContext<Client> {
  readonly state: Located<S, Id>;
  readonly privateState: PrivateState;
  /** Says why no create could succeed after this destroy. A plan that has one with the same claim then fails. */
  refuseRecreation(reason: string): void;
}

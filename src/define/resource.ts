import type { Rule } from "../schema/rules.js";
import type {
  Config,
  Draft,
  Flagged,
  Flatten,
  Learned,
  Owed,
  Plan,
  Schema,
  State,
  Whole,
} from "../schema/views.js";
import type { Unknown } from "../values/unknown.js";
import type {
  ClientContext,
  Deferrable,
  LazyClientContext,
  Nothing,
  NothingUnless,
  PrivateState,
  Returned,
  ValidateContext,
} from "./context.js";

/** What every kind of type declares. */
export interface Described<S extends Schema> {
  /** Markdown, for the documentation and editors. */
  readonly description?: string;
  /** Why, and what to use instead. */
  readonly deprecated?: string;
  readonly schema: S;
  /** Checks across attributes, such as `exactlyOneOf("a", "b")`. */
  readonly checks?: readonly Rule<NoInfer<keyof S & string>>[];
  /** For what cannot be declared. Runs without a client, and any value may be unknown. */
  readonly validate?: (context: ValidateContext<Draft<S>>) => unknown;
}

interface ObjectContext<Client> extends ClientContext<Client> {
  readonly privateState: PrivateState;
}

export interface CreateContext<Client, Config, Plan, Checkpoint> extends ObjectContext<Client> {
  readonly plan: Plan;
  /** Tells a value that was configured from one that the plan kept from state. */
  readonly config: Config;
  /** Records what exists so far. It is saved even if the handler then fails. */
  readonly checkpoint: (learned: Checkpoint) => void;
}

export interface UpdateContext<Client, Config, Plan, State, Checkpoint>
  extends CreateContext<Client, Config, Plan, Checkpoint> {
  readonly state: State;
}

export interface StateContext<Client, State> extends ObjectContext<Client> {
  readonly state: State;
}

export interface PlanContext<Client, Draft, State, Name> extends LazyClientContext<Client>, Deferrable {
  readonly config: Draft;
  readonly plan: Draft;
  /** Undefined when the object is to be created. */
  readonly state: State | undefined;
  readonly privateState: PrivateState;
  /** Whether the schema alone already calls for the object to be replaced. */
  readonly replacing: boolean;
  /** Makes a change to these attributes replace the object, this time. */
  readonly replace: (...names: Name[]) => void;
}

export interface PlanDestroyContext<Client, State> extends LazyClientContext<Client> {
  readonly state: State;
  readonly privateState: PrivateState;
}

/** After an import or a failed create, only the identity is certain. */
type Located<S extends Schema, Id> = [Id] extends [never]
  ? State<S>
  : Flatten<Pick<State<S>, Id & keyof State<S>> & Partial<Omit<State<S>, Id & keyof State<S>>>>;

type Checkpoint<S extends Schema, Id> = Learned<S, [Id] extends [never] ? Owed<S> : Id & Owed<S>>;
type OwedByCreate<S extends Schema, Id> = Exclude<Owed<S>, Id>;
type OwedByUpdate<S extends Schema> = Exclude<Owed<S>, Flagged<S, "stable"> & Flagged<S, "computed">>;

export type CreateResult<S extends Schema, Id> = Returned<
  Learned<S, OwedByCreate<S, Id>>,
  NothingUnless<OwedByCreate<S, Id>>
>;
export type ReadResult<S extends Schema> = Returned<Whole<S>, undefined | null>;
export type UpdateResult<S extends Schema> = Returned<
  Learned<S, OwedByUpdate<S>>,
  NothingUnless<OwedByUpdate<S>>
>;
export type PlanResult<S extends Schema> = Returned<
  { readonly [K in Flagged<S, "computed">]?: S[K]["~views"]["whole"] | Unknown | null | undefined },
  Nothing
>;

/** One step of a migration, from the stored JSON of one version to that of the next. */
export type Upgrade = (old: Record<string, unknown>) => Record<string, unknown>;

export interface MoveSource<Result> {
  /** The type that the `moved` block comes from, with its provider's prefix. */
  readonly type: string;
  /** That type's provider, as "namespace/name". By default, any. */
  readonly provider?: string;
  /** Turns its stored JSON into what is known of this resource. `read` then fills in the rest. */
  readonly convert: (source: { state: Record<string, unknown>; version: number }) => Result;
}

export interface ResourceOptions<Client, S extends Schema, Id extends string, Created, Read, Updated, Planned>
  extends Described<S> {
  /** The attributes that find the object. They give import, and Terraform's resource identity. */
  readonly identity?: readonly Id[];
  /** By default an import ID is the identity, joined by commas. `false` offers no import. */
  readonly import?:
    | false
    | {
        /** The ID's form, for messages and documentation, such as "cluster/name". */
        readonly form: string;
        /** Gives `undefined` for an ID of another form. */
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
  /** Durations such as "20m". Users can change each one through a `timeouts` attribute. */
  readonly timeouts?: Readonly<Partial<Record<"create" | "read" | "update" | "delete", string>>>;

  /**
   * For what cannot be declared. Returns planned values of computed attributes; for one that is configured,
   * only its value in `state`, which leaves it as it is. Runs again at apply, and must agree with itself.
   */
  readonly plan?: (context: PlanContext<Client, Draft<S>, State<S>, keyof S & string>) => Planned;
  /** May warn of a destroy, or refuse it by throwing. */
  readonly planDestroy?: (context: PlanDestroyContext<Client, Located<S, Id>>) => unknown;
  /** Returns what it learned, which is laid over the plan. */
  readonly create: (context: CreateContext<Client, Config<S>, Plan<S>, Checkpoint<S, Id>>) => Created;
  /** Returns the whole object, or `undefined` if it is gone. */
  readonly read?: (context: StateContext<Client, Located<S, Id>> & Deferrable) => Read;
  /** While the provider's configuration is unknown, a refresh keeps the state and warns, instead of failing. */
  readonly skipReadWhileUnknown?: boolean;
  /** Returns what it learned. Without it, a change replaces the object. */
  readonly update?: (
    context: UpdateContext<Client, Config<S>, Plan<S>, State<S>, Learned<S, never>>,
  ) => Updated;
  readonly delete?: (context: StateContext<Client, Located<S, Id>>) => unknown;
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

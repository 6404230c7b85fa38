// What the generator has made of a description: all that is needed to write a provider.
import type { FieldMarks } from "./read/marks.js";
import type { Operation } from "./read/operations.js";
import type { Json } from "./read/parse.js";

/** A type of value. "json" is a string that holds JSON. */
export interface Value {
  readonly kind:
    | "string"
    | "integer"
    | "bigint"
    | "number"
    | "boolean"
    | "dynamic"
    | "json"
    | "list"
    | "set"
    | "map"
    | "object";
  readonly element?: Value;
  readonly attributes?: readonly Attribute[];
  /** The keywords of its schema, if it can be configured. */
  readonly facts?: Json;
  readonly nullable?: boolean;
}

/** One attribute of a type. */
export interface Attribute extends Value {
  readonly name: string;
  /** Its name in the service's JSON. One that is only in the path has none. */
  readonly wire: string | undefined;
  /** "chosen" is optional and computed: the service chooses it unless it is configured. */
  readonly mode: "required" | "optional" | "chosen" | "computed";
  readonly default?: unknown;
  readonly replace?: boolean;
  /** The service may have a way to change it that no handler knows, so a change is refused. */
  readonly refused?: boolean;
  readonly stable?: boolean;
  readonly unreadable?: boolean;
  readonly keepIfOmitted?: boolean;
  readonly sensitive?: boolean;
  readonly writeOnly?: boolean;
  /** Of a write-only attribute: the stored one that it can stand in for. */
  readonly twinOf?: { readonly name: string; readonly isRequired: boolean };
  readonly inCreate?: boolean;
  readonly inUpdate?: boolean;
  /** How an update clears it. Without this, removing it from a configuration leaves it as it is. */
  readonly clear?: FieldMarks["clear"];
  readonly description?: string | undefined;
  readonly deprecated?: boolean;
  readonly marks?: FieldMarks;
}

/** An operation, with its parameters bound to attributes. */
export interface Route {
  readonly operation: Operation;
  /** The path and any query: text, and the attributes that go between. */
  readonly parts: readonly (string | { readonly attribute: string })[];
  readonly headers: Readonly<Record<string, string>>;
  /** The members in which the body and the reply are wrapped. */
  readonly bodyWithin?: string | undefined;
  readonly replyWithin?: string | undefined;
  /** Attributes of the path that the body must repeat, by the service's names. */
  readonly repeats?: Readonly<Record<string, string>>;
  /** Where a 202 can be watched, with the reply's members in braces. */
  readonly job?: string | undefined;
}

/** How a list is asked for. Places are paths in a page's JSON. */
export interface Listing {
  readonly route: Route;
  readonly style: "link" | "page" | "offset" | "cursor";
  readonly parameter?: string | undefined;
  readonly first?: number | undefined;
  readonly items: readonly string[];
  readonly next?: readonly string[] | undefined;
  readonly total?: readonly string[] | undefined;
}

/** A resource. */
export interface Resource {
  readonly name: string;
  /** The path of one item, as the description spells it. */
  readonly path: string;
  readonly description: string | undefined;
  readonly deprecated: boolean;
  readonly attributes: readonly Attribute[];
  /** The attributes that find the object, with its own key last. */
  readonly identity: readonly string[];
  /** Whether the key is configured, and not chosen by the service. */
  readonly isNamed: boolean;
  /** Whether an update can change the key, which Terraform allows of no identity. */
  readonly renames: boolean;
  /** The attributes that mark an item of the list as this object. `undefined` stands for all. */
  readonly unique: readonly string[] | undefined;
  readonly create: Route;
  /** Whether a 202 of the create describes a job, and not the object. */
  readonly startsJob: boolean;
  /** A GET of the object, or the member by which it is found in the list. */
  readonly read: Route | { readonly listedBy: string };
  readonly update: Route | undefined;
  readonly merges: boolean;
  readonly delete: Route;
  readonly list: Listing | undefined;
}

/** A data source for one object, or for many. */
export interface DataSource {
  readonly name: string;
  readonly description: string | undefined;
  readonly deprecated: boolean;
  readonly parameters: readonly Attribute[];
  readonly attributes: readonly Attribute[];
  readonly read: Route | Listing;
  /** Of a list: optional parameters of its query. */
  readonly filters: readonly Attribute[];
}

/** What the provider itself needs. */
export interface Service {
  readonly title: string | undefined;
  readonly basePath: string | undefined;
  readonly hasToken: boolean;
  readonly hasPassword: boolean;
  readonly apiKey:
    | { readonly place: string; readonly name: string; readonly prefix: string | undefined }
    | undefined;
  readonly probe: string | undefined;
  readonly emptyNotFound: boolean;
}

/** Something that was left out or is not as one might expect, and why. */
export interface Remark {
  readonly subject: string;
  readonly reason: string;
}

/** A whole provider. */
export interface Model {
  readonly service: Service;
  readonly resources: readonly Resource[];
  readonly dataSources: readonly DataSource[];
  /** Each operation that no type uses. */
  readonly skipped: readonly Remark[];
  readonly notes: readonly Remark[];
}

/** Thrown for a type that cannot be made. Its message completes "skipped, because". */
export class Unmappable extends Error {}

/** Takes a note on a part of the type that is being made. */
export type Note = (subject: string, reason: string) => void;

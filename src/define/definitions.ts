// Declarations with their types erased: what the lifecycle and the tools work from.
import type { Attribute } from "../schema/attribute.js";
import type { Schema } from "../schema/views.js";
import type { MoveSource, Upgrade } from "./resource.js";

export type Handler = (context: object) => unknown;
export type Timeouts = Readonly<Record<string, string | undefined>>;

export interface Definition {
  /** With the provider's prefix, except for a function and the provider itself. */
  readonly name: string;
  /** The schema, which also carries the description, the deprecation and the checks across attributes. */
  readonly root: Attribute;
  readonly subcategory?: string;
  readonly validate?: Handler;
  readonly timeouts?: Timeouts;
  readonly timeoutsBlock?: boolean;
  readonly withoutClient?: boolean;
}

export interface ProviderDefinition extends Definition {
  readonly kind: "provider";
  readonly configure?: Handler;
  readonly close?: Handler;
  readonly allowUnknown?: readonly string[];
  readonly lazyClient?: boolean;
}

export interface ResourceDefinition extends Definition {
  readonly kind: "resource";
  readonly identity: readonly string[];
  readonly import?: false | { readonly form: string; readonly parse: Handler };
  readonly version: number;
  readonly upgrade?: Readonly<Record<number, Upgrade>>;
  readonly identityVersion: number;
  readonly upgradeIdentity?: Readonly<Record<number, Upgrade>>;
  readonly moveFrom?: readonly MoveSource<unknown>[];
  readonly lock?: Handler;
  readonly claim?: Handler;
  readonly plan?: Handler;
  readonly planDestroy?: Handler;
  readonly create: Handler;
  readonly read?: Handler;
  readonly skipReadWhileUnknown?: boolean;
  readonly update?: Handler;
  readonly delete?: Handler;
}

export interface DataSourceDefinition extends Definition {
  readonly kind: "dataSource";
  readonly read: Handler;
}

export interface EphemeralDefinition extends Definition {
  readonly kind: "ephemeral";
  readonly open: Handler;
  readonly renew?: Handler;
  readonly close?: Handler;
}

export interface ActionDefinition extends Definition {
  readonly kind: "action";
  readonly plan?: Handler;
  readonly invoke: Handler;
}

export interface ListDefinition extends Definition {
  readonly kind: "list";
  readonly resource: ResourceDefinition;
  readonly list: Handler;
}

/** `root` holds the fixed parameters, in order. */
export interface FunctionDefinition extends Definition {
  readonly kind: "function";
  readonly variadic: readonly (readonly [string, Attribute])[];
  readonly returns: Attribute;
  readonly run: Handler;
}

export type MemberDefinition =
  | ResourceDefinition
  | DataSourceDefinition
  | EphemeralDefinition
  | ActionDefinition
  | ListDefinition
  | FunctionDefinition;

export type MemberKind = "resource" | "dataSource" | "ephemeral" | "action" | "list" | "function";
export type DefinitionOf<K extends MemberKind> = Extract<MemberDefinition, { kind: K }>;

export interface PluginDefinition {
  readonly name: string;
  readonly provider: ProviderDefinition;
  readonly members: readonly MemberDefinition[];
}

/** A resource, data source or other part of a provider, as its author holds it. */
export interface Member<K extends MemberKind = MemberKind, Types = unknown> {
  readonly kind: K;
  readonly name: string;
  readonly "~types"?: Types;
}

/** A whole provider, as inert data. The build adds the server. */
export interface Plugin<S extends Schema = Schema, Client = unknown> {
  readonly name: string;
  readonly "~types"?: S;
  readonly "~client"?: Client;
}

export const kindNames: Readonly<Record<MemberKind | "provider", string>> = {
  provider: "provider",
  resource: "resource",
  dataSource: "data source",
  ephemeral: "ephemeral resource",
  action: "action",
  list: "list resource",
  function: "function",
};

export function definitionOf(plugin: Plugin): PluginDefinition {
  const definition = plugin as Partial<PluginDefinition> | undefined;
  if (!definition?.provider || !definition.members) {
    throw new Error("The default export of a provider's entry must be the result of plugin([...]).");
  }
  return definition as PluginDefinition;
}

export function membersOf<K extends MemberKind>(plugin: PluginDefinition, kind: K): DefinitionOf<K>[] {
  return plugin.members.filter((member): member is DefinitionOf<K> => member.kind === kind);
}

/** The form of an import ID, or undefined if the resource cannot be imported. */
export function importForm(resource: ResourceDefinition): string | undefined {
  if (resource.import) return resource.import.form;
  if (resource.import === false || resource.identity.length === 0 || !resource.read) return undefined;
  return resource.identity.join(",");
}

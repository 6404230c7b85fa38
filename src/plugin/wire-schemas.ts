// Schemas as Terraform is told them.
import {
  type DefinitionOf,
  type FunctionDefinition,
  type MemberKind,
  membersOf,
  type PluginDefinition,
} from "../define/definitions.js";
import { identitySchema } from "../lifecycle/reconcile/identity.js";
import {
  type Attribute,
  anywhere,
  entriesOf,
  isComputedOnly,
  nestedObject,
  typeOf,
} from "../schema/attribute.js";
import { typeBytes } from "../values/msgpack.js";
import type * as wire from "./generated/tfplugin6.js";

const markdown = 1;
const nestings: Readonly<Record<string, number>> = { object: 1, list: 2, set: 3, map: 4, group: 5 };

/** What an attribute takes on from the object that holds it. */
interface Inherited {
  /** Nothing is returned to Terraform, so a default need not be declared as computed. */
  readonly unplanned?: boolean;
  readonly computedOnly?: boolean;
  readonly sensitive?: boolean;
  readonly writeOnly?: boolean;
}

function described({
  description,
  deprecated,
}: Attribute): Pick<wire.Block, "description" | "descriptionKind" | "deprecated" | "deprecationMessage"> {
  return {
    description,
    descriptionKind: markdown,
    deprecated: deprecated !== undefined,
    deprecationMessage: deprecated,
  };
}

const holdsSensitive = anywhere(({ sensitive }) => sensitive);

function encodeAttribute(name: string, attribute: Attribute, inherited: Inherited): wire.Attribute {
  const computedOnly = inherited.computedOnly || isComputedOnly(attribute);
  const writeOnly = inherited.writeOnly || attribute.writeOnly;
  const optional = attribute.optional || attribute.nullable || attribute.env.length > 0;
  const nested = nestedObject(attribute);
  return {
    name,
    required: !computedOnly && !optional,
    optional: !computedOnly && optional,
    computed:
      computedOnly ||
      attribute.computed ||
      (attribute.default !== undefined && !writeOnly && !inherited.unplanned),
    // A plain type has no place for the marks of its parts.
    sensitive:
      inherited.sensitive || (nested ? attribute.sensitive || nested.sensitive : holdsSensitive(attribute)),
    writeOnly,
    type: nested ? undefined : typeBytes(typeOf(attribute)),
    nestedType: nested && {
      nesting: nestings[attribute.kind],
      attributes: entriesOf(nested).map(([inner, child]) =>
        encodeAttribute(inner, child, { unplanned: inherited.unplanned, computedOnly, writeOnly }),
      ),
    },
    // Last, since V8 is slow to add to an object that began as a copy.
    ...described(attribute),
  };
}

function encodeBlock(block: Attribute, inherited: Inherited): wire.Block {
  const children = entriesOf(nestedObject(block) ?? block);
  const inside = {
    ...inherited,
    sensitive: inherited.sensitive || block.sensitive || block.element?.sensitive,
  };
  return {
    ...described(block),
    attributes: children.flatMap(([name, child]) =>
      child.block ? [] : encodeAttribute(name, child, inside),
    ),
    blockTypes: children.flatMap(([typeName, child]) => {
      if (!child.block) return [];
      const nesting = nestings[child.block === "group" ? child.block : child.kind];
      const count = nesting === nestings.object && !child.optional && !child.nullable ? 1 : 0;
      return { typeName, nesting, block: encodeBlock(child, inside), minItems: count, maxItems: count };
    }),
  };
}

function encodeParameter([name, attribute]: readonly [string, Attribute]): wire.Parameter {
  const { description, optional, nullable } = attribute;
  return {
    name,
    type: typeBytes(typeOf(attribute)),
    allowNullValue: optional || nullable,
    description,
    descriptionKind: markdown,
  };
}

function encodeSignature({ root, variadic, returns }: FunctionDefinition): wire.Signature {
  return {
    ...described(root),
    summary: root.description?.split("\n")[0],
    parameters: entriesOf(root).map(encodeParameter),
    variadicParameter: variadic.map(encodeParameter)[0],
    returns: { type: typeBytes(typeOf(returns)) },
  };
}

function byName<K extends MemberKind, T>(
  plugin: PluginDefinition,
  kind: K,
  encode: (member: DefinitionOf<K>) => T,
): Record<string, T> {
  return Object.fromEntries(membersOf(plugin, kind).map((member) => [member.name, encode(member)]));
}

export function encodeFunctions(plugin: PluginDefinition): Record<string, wire.Signature> {
  return byName(plugin, "function", encodeSignature);
}

export function encodeSchemas(plugin: PluginDefinition): wire.SchemaResponse {
  const planned = ({ root }: { root: Attribute }): wire.Schema => ({ block: encodeBlock(root, {}) });
  const unplanned = ({ root }: { root: Attribute }): wire.Schema => ({
    block: encodeBlock(root, { unplanned: true }),
  });
  return {
    provider: unplanned(plugin.provider),
    resources: byName(plugin, "resource", (resource) => ({
      ...planned(resource),
      version: resource.version,
    })),
    dataSources: byName(plugin, "dataSource", planned),
    ephemeralResources: byName(plugin, "ephemeral", planned),
    listResources: byName(plugin, "list", unplanned),
    actions: byName(plugin, "action", (action) => ({ schema: unplanned(action) })),
    functions: encodeFunctions(plugin),
    serverCapabilities: {
      // Planning a destroy is one more call for each object, so it is asked for only where something can be deleted.
      planDestroy: membersOf(plugin, "resource").some((resource) => resource.planDestroy ?? resource.delete),
      getProviderSchemaOptional: true,
      moveResourceState: true,
    },
  };
}

export function encodeIdentitySchemas(plugin: PluginDefinition): Record<string, wire.IdentitySchema> {
  const identified = {
    ...plugin,
    members: membersOf(plugin, "resource").filter(({ identity }) => identity.length > 0),
  };
  return byName(identified, "resource", (resource) => ({
    version: resource.identityVersion,
    attributes: entriesOf(identitySchema(resource)).map(([name, attribute]) => {
      const optional = attribute.optional && !attribute.computed;
      return {
        name,
        type: typeBytes(typeOf(attribute)),
        requiredForImport: !optional,
        optionalForImport: optional,
        description: attribute.description,
      };
    }),
  }));
}

// What a provider promises, one line for each type and attribute. The CLI is asked for the schema, and
// the definition adds what the CLI is never told: defaults, replacement, variables and import forms.

import { layers, replaces } from "../../src/cli/commands/docs/attribute.js";
import { literal } from "../../src/cli/commands/docs/markdown.js";
import { bundledNames, bundledProvider } from "../../src/cli/support/bundled.js";
import { readDefinition } from "../../src/cli/support/definition.js";
import { importForm, type PluginDefinition } from "../../src/define/definitions.js";
import { type Attribute, entriesOf, typeOf } from "../../src/schema/attribute.js";
import { openWorkspace, type Workspace } from "../../src/testing/driver/workspace.js";

export type Facts = Record<string, unknown>;
/** By keys such as `resource ocm_cluster` and `resource ocm_cluster.proxy.http_proxy`. */
export type Snapshot = Map<string, Facts>;

const sections = {
  resource: "resource_schemas",
  dataSource: "data_source_schemas",
  ephemeral: "ephemeral_resource_schemas",
  list: "list_resource_schemas",
  action: "action_schemas",
};

function addBlock(
  snapshot: Snapshot,
  key: string,
  { attributes = {}, block_types = {} },
  definition: Attribute,
  immutable: boolean,
) {
  const declared = new Map(layers(definition).flatMap((layer) => [...entriesOf(layer)]));
  for (const [name, told] of Object.entries({ ...attributes, ...block_types })) {
    const attribute = declared.get(name);
    const nested = told.nested_type ?? told.block;
    const replace = replaces(attribute, { immutable });
    snapshot.set(`${key}.${name}`, {
      type: told.type ?? (told.block ? `${told.nesting_mode} block` : `${nested.nesting_mode} object`),
      required: told.required || told.min_items > 0,
      optional: told.optional || (told.block && !told.min_items),
      computed: told.computed,
      sensitive: told.sensitive,
      writeOnly: told.write_only,
      replace,
      immutable: attribute.immutable,
      default: attribute.default === undefined ? undefined : literal(attribute.default),
      env: attribute.env.length > 0 && attribute.env,
    });
    addBlock(snapshot, `${key}.${name}`, nested ?? shapeOf(attribute), attribute, replace);
  }
}

/** The CLI sees only "dynamic", but configurations depend on the shape behind it. */
function shapeOf(attribute: Attribute) {
  const members = layers(attribute).flatMap((layer) => (layer.kind === "object" ? entriesOf(layer) : []));
  const told = members.map(([name, member]) => {
    const optional = member.optional || member.nullable;
    const type = member.kind === "object" ? "object" : typeOf(member);
    return [name, { type, optional, required: !optional && !member.computed }];
  });
  return { attributes: Object.fromEntries(told) };
}

function snapshotOf(told, plugin: PluginDefinition): Snapshot {
  const snapshot: Snapshot = new Map([[`provider ${plugin.name}`, {}]]);
  addBlock(snapshot, `provider ${plugin.name}`, told.provider?.block ?? {}, plugin.provider.root, false);
  for (const member of plugin.members) {
    const key = `${member.kind} ${member.name}`;
    if (member.kind === "function") {
      const { parameters = [], variadic_parameter, return_type } = told.functions[member.name];
      const typed = ({ type, is_nullable }) => (is_nullable ? { type, nullable: true } : { type });
      const variadic = variadic_parameter && typed(variadic_parameter);
      snapshot.set(key, { signature: { parameters: parameters.map(typed), variadic, returns: return_type } });
      continue;
    }
    const { version, block } = told[sections[member.kind]][member.name];
    const isResource = member.kind === "resource";
    const identity = told.resource_identity_schemas?.[member.name];
    for (const attribute of Object.values(identity?.attributes ?? {})) delete attribute.description;
    snapshot.set(key, isResource ? { version, import: importForm(member), identity } : {});
    addBlock(snapshot, key, block, member.root, isResource && !member.update);
  }
  return snapshot;
}

export function formatSnapshot(snapshot: Snapshot): string {
  const lines = [...snapshot.keys()].sort().map((key) => {
    const facts = Object.entries(snapshot.get(key)).filter(([, fact]) => fact !== false);
    return `${key} ${JSON.stringify(Object.fromEntries(facts))}\n`;
  });
  return lines.join("");
}

export function parseSnapshot(text: string): Snapshot {
  return new Map([...text.matchAll(/^(\S+ \S+) (.*)$/gm)].map(([, key, facts]) => [key, JSON.parse(facts)]));
}

/** A workspace with every provider in dist/. */
export async function bundledWorkspace(cli: string): Promise<Workspace> {
  const providers = await Promise.all(bundledNames().map(bundledProvider));
  return openWorkspace(new Map(providers.map(({ name, files }) => [name, files])), { cli });
}

/** The text of each built provider's snapshot, by its name. */
export async function takeSnapshots(cli: string): Promise<Map<string, string>> {
  const tf = await bundledWorkspace(cli);
  const { code, stdout, stderr } = await tf.run(["providers", "schema", "-json"]).finally(tf.close);
  if (code !== 0) throw new Error(stderr);
  const schemas = JSON.parse(stdout).provider_schemas;
  const snapshots = new Map<string, string>();
  for (const name of bundledNames()) {
    const plugin = await readDefinition((await bundledProvider(name)).files);
    snapshots.set(name, formatSnapshot(snapshotOf(schemas[`localhost/terrasmith/${name}`], plugin)));
  }
  return snapshots;
}

// Writes the file of one resource.
import type { Attribute, Resource } from "../model.js";
import { array, block, body, call, camelCase, file, object, type Part, quote } from "./code.js";
import { createHandler } from "./create.js";
import { deleteHandler, finder, remembered, updateHandler } from "./handlers.js";
import { pagingOf } from "./requests.js";
import { schemaOf, shapeOf } from "./schema.js";

/** What a file in src/custom/ may export, each of which takes the place of the option of that name. */
export const replaceable = [
  "create",
  "read",
  "update",
  "delete",
  "plan",
  "validate",
  "lock",
  "timeouts",
  "version",
  "upgrade",
];

/** The name under which a resource is exported. */
export const resourceVariable = (name: string): string => `${camelCase(name)}Resource`;

/** Without an identity, which could not follow a rename, the import ID is taken apart here. */
function importOf({ identity, attributes }: Resource): string {
  const parts = identity.map((_name, at) => `parts[${at}]`);
  const values = identity.map((name, at) => {
    const kind = attributes.find((one) => one.name === name)?.kind;
    return `${name}: ${kind === "string" ? parts[at] : `${kind === "bigint" ? "BigInt" : "Number"}(${parts[at]})`}`;
  });
  const parse = body([
    `const parts = ${identity.length === 1 ? "[id]" : 'id.split(",").map((part) => part.trim())'};`,
    `if (${[`parts.length !== ${identity.length}`, ...parts.map((part) => `!${part}`)].join(" || ")}) return undefined;`,
    `return ${object(values)};`,
  ]);
  return `// An update can rename it, so it has no identity.\nimport: ${block([`form: ${quote(identity.join())}`, `parse({ id }) ${parse}`])}`;
}

/** `custom` has the names that the user's own file for this resource exports. */
export function resourceFile(provider: string, resource: Resource, custom: readonly string[]): string {
  const { name, attributes, identity, list, description } = resource;
  const sent = attributes.filter(({ mode, wire }) => mode !== "computed" && wire !== undefined);
  const without = (isSent: (one: Attribute) => unknown): Part => {
    const others = sent.filter((one) => !isSent(one)).map((one) => quote(one.name));
    return others.length > 0 && call("shape.omit", "object", ...others);
  };
  const [onCreate, onUpdate] = [without((one) => one.inCreate), without((one) => one.inUpdate)];
  const [object, reply] = [shapeOf("schema", attributes), shapeOf("schema", attributes, true)];
  const shapes = {
    create: onCreate ? "creatable" : "object",
    update: onUpdate ? "updatable" : "object",
    reply: reply === object ? "object" : "readable",
  };

  const removable = remembered(resource).map((one) => quote(one.name));
  const generated: Record<string, Part> = {
    plan: removable.length > 0 && !custom.includes("update") && "plan: removal.plan",
    create: createHandler(resource, shapes),
    read: "read: ({ state, client }) => find(client, state)",
    update: updateHandler(resource, shapes),
    delete: deleteHandler(resource),
  };
  const handlers = [...new Set([...Object.keys(generated), ...custom])].map((option) =>
    custom.includes(option) ? `${option}: custom.${option}` : generated[option],
  );
  const checks = attributes.flatMap(({ name, twinOf }) =>
    twinOf ? call(twinOf.isRequired ? "exactlyOneOf" : "conflictsWith", quote(twinOf.name), quote(name)) : [],
  );
  const options = block([
    description !== undefined && `description: ${quote(description)}`,
    resource.deprecated && 'deprecated: "The service has deprecated it."',
    "schema",
    checks.length > 0 && `checks: ${array(checks)}`,
    resource.renames ? importOf(resource) : `identity: ${array(identity.map(quote))}`,
    "",
    ...handlers,
  ]);

  // What a replaced handler no longer uses is exported, for the replacement to use if it likes.
  const declare = custom.length > 0 ? "export " : "";
  const code = [...Object.values(generated), finder(resource, shapes)].join();
  const constants = [
    `const object = ${object};`,
    onCreate && /creatable\.write/.test(code) && `const creatable = ${onCreate};`,
    onUpdate && resource.update && `const updatable = ${onUpdate};`,
    reply !== object && `const readable = ${reply};`,
    list && (!resource.isNamed || "listedBy" in resource.read) && pagingOf(list),
    removable.length > 0 && `const removal = ${call("clearWhenRemoved", ...removable)};`,
  ];
  return file(
    [
      custom.length > 0 && `import * as custom from "../custom/${name}.js";`,
      `import { ${provider}Provider } from "../provider.js";`,
    ],
    [
      `export const schema = ${schemaOf(attributes)};`,
      constants.flatMap((one) => (one ? declare + one : [])).join("\n"),
      declare + finder(resource, shapes),
      `export const ${resourceVariable(name)} = ${provider}Provider.resource(${quote(name)}, ${options});`,
    ],
  );
}

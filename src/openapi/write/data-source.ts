// Writes the file of one data source.
import type { DataSource } from "../model.js";
import { block, body, call, camelCase, file, key, object, pathOf, quote } from "./code.js";
import { itemsOf, optionsOf, pagingOf } from "./requests.js";
import { schemaOf, shapeOf, wrapped } from "./schema.js";

/** The name under which a data source is exported. */
export const dataSourceVariable = (name: string): string => `${camelCase(name)}DataSource`;

function readHandler({ read, parameters, filters }: DataSource): string {
  const context = parameters.length + filters.length > 0 ? "{ config, client }" : "{ client }";
  if (!("route" in read)) {
    const request = call(
      "client.get",
      pathOf(read, "config"),
      optionsOf(read, `shape: ${wrapped("object", read.replyWithin)}`),
    );
    return `read(${context}) ${body([`return ${request};`])}`;
  }
  const query = filters.map(({ name, wire = name }) => `${key(wire)}: config.${name}`);
  return `async read(${context}) ${body([
    query.length > 0 && `const query = ${object(query)};`,
    `const found = ${itemsOf(read, "config", query.length > 0 && "query", "shape: object")};`,
    "const items = [];",
    "for await (const item of found) items.push(item);",
    "return { items };",
  ])}`;
}

/** The whole file. */
export function dataSourceFile(provider: string, source: DataSource): string {
  const { name, description, parameters, filters, attributes, read } = source;
  const isList = "route" in read;
  const options = block([
    description !== undefined && `description: ${quote(description)}`,
    source.deprecated && 'deprecated: "The service has deprecated it."',
    `schema: ${schemaOf([...parameters, ...filters], isList ? "items: t.list(t.object(attributes)).computed()" : "...attributes")}`,
    readHandler(source),
  ]);
  return file(
    [`import { ${provider}Provider } from "../provider.js";`],
    [
      `const attributes = ${schemaOf(attributes)};`,
      [`const object = ${shapeOf("attributes", attributes)};`, isList && pagingOf(read)]
        .filter(Boolean)
        .join("\n"),
      `export const ${dataSourceVariable(name)} = ${provider}Provider.dataSource(${quote(name)}, ${options});`,
    ],
  );
}

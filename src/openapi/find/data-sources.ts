// Makes the data sources of a group of operations: one for an object, and one for the list.
import { type Attribute, type DataSource, type Note, type Resource, Unmappable } from "../model.js";
import type { Operation } from "../read/operations.js";
import { isScalar } from "../read/schema.js";
import { attributesOf } from "./attributes.js";
import { unwrap } from "./envelopes.js";
import type { Group } from "./groups.js";
import { isPaging, listingOf } from "./listing.js";
import { attributeName, claim, isSecretName } from "./names.js";
import { attributesIn, Routes } from "./routes.js";

/** Of the marks, only those that say what a value is called and how it is read. */
function settingOf({ noun, marks }: Group, note: Note): Parameters<typeof attributesOf>[1] {
  const fields = Object.entries(marks.fields ?? {}).flatMap(
    ([key, { name, skip, sensitive, json, readAs }]) => {
      const kept = Object.entries({
        name: readAs ? (name ?? attributeName(key, true)) : name,
        skip,
        sensitive,
        json,
      });
      return [[readAs ?? key, Object.fromEntries(kept.filter(([, value]) => value !== undefined))] as const];
    },
  );
  return { noun, note, fields: Object.fromEntries(fields) };
}

/** The data source for one object. It takes the same attributes as find the resource, if there is one. */
export function oneOf(
  group: Group,
  operation: Operation,
  resource: Resource | undefined,
  note: Note,
): DataSource {
  const { schema, within } = unwrap(operation.reply, group.noun);
  if (!schema?.properties.size)
    throw new Unmappable("its reply is not described as an object with properties");
  const routes = new Routes(group, note);
  const read =
    resource && "parts" in resource.read ? resource.read : { ...routes.to(operation), replyWithin: within };
  const parameters = attributesIn(read)
    .flatMap((name) => (resource?.attributes ?? routes.attributes).filter((one) => one.name === name))
    .map(
      ({ name, kind, description }): Attribute => ({
        name,
        kind,
        description,
        wire: undefined,
        mode: "required",
      }),
    );
  const taken = parameters.map(({ name }) => name);
  const without = [...schema.properties.keys()].filter((wire) => taken.includes(attributeName(wire, true)));
  return {
    name: group.name,
    description: operation.summary,
    deprecated: operation.deprecated,
    parameters,
    attributes: attributesOf({ read: schema }, { ...settingOf(group, note), taken, without }),
    read,
    filters: [],
  };
}

/** The data source for a list. */
export function manyOf(group: Group, operation: Operation, name: string, note: Note): DataSource {
  const routes = new Routes(group, note, undefined, ["items"]);
  const { item, ...read } = listingOf(operation, routes, note);
  const taken = new Set(["items", ...routes.attributes.map((one) => one.name)]);
  const filters = operation.parameters
    .filter(
      ({ place, required, name, schema }) =>
        place === "query" && !required && !isPaging(name) && isScalar(schema),
    )
    .map(
      ({ name, schema, description }): Attribute => ({
        name: claim(attributeName(name, true), taken),
        wire: name,
        kind:
          schema.kind === "integer" || schema.kind === "number" || schema.kind === "boolean"
            ? schema.kind
            : "string",
        mode: "optional",
        facts: schema.facts,
        sensitive: isSecretName(attributeName(name, true)),
        description,
      }),
    );
  return {
    name,
    description: operation.summary,
    deprecated: operation.deprecated,
    parameters: routes.attributes,
    attributes: attributesOf({ read: item }, { ...settingOf(group, note), inCollection: true }),
    read,
    filters,
  };
}

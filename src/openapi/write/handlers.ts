// Writes how a resource is read, updated and deleted.
import type { Attribute, Resource } from "../model.js";
import { body, call, object, type Part, pathOf, quote } from "./code.js";
import { bodyOf, itemsOf, optionsOf } from "./requests.js";
import { wrapped } from "./schema.js";
import { change, handler, keyOf, ownPath, readBack, type Shapes } from "./steps.js";

/** The function `find`, which gives the object or `undefined`. */
export function finder(resource: Resource, shapes: Shapes): string {
  const { read, list, identity, attributes } = resource;
  const typeOf = (name: string): string => {
    const kind = attributes.find((one) => one.name === name)?.kind;
    return kind === "bigint" ? kind : kind === "integer" || kind === "number" ? "number" : "string";
  };
  // A link between two objects may be answered with no body.
  const shape =
    "parts" in read && !read.operation.reply && keyOf(resource)?.wire === undefined
      ? `${shapes.reply}.default({})`
      : shapes.reply;
  const lookup =
    "parts" in read
      ? call(
          "client.find",
          pathOf(read, "key"),
          optionsOf(read, `shape: ${wrapped(shape, read.replyWithin)}`),
        )
      : call("findItem", list && itemsOf(list, "key"), quote(read.listedBy), `key.${identity.at(-1)}`, shape);
  const type = `{ ${identity.map((name) => `${name}: ${typeOf(name)}`).join("; ")} }`;
  return `function find(client: JsonClient, key: ${type}) ${body([`return ${lookup};`])}`;
}

/** The attributes that the service may fill in, and that are cleared when they leave a configuration. */
export const remembered = ({ attributes, update }: Resource): Attribute[] =>
  update ? attributes.filter(({ mode, clear }) => mode === "chosen" && clear) : [];

function clearValue({ clear, kind }: Attribute): string {
  if (clear !== "empty") return clear === "null" ? "null" : "undefined";
  return {
    string: '""',
    list: "[]",
    set: "[]",
    boolean: "false",
    integer: "0",
    number: "0",
    bigint: "0",
    map: "{}",
    object: "{}",
    dynamic: "{}",
    json: "{}",
  }[kind];
}

/** The handler `update`, if the resource has one. */
export function updateHandler(resource: Resource, shapes: Shapes): Part {
  const { update, attributes, name, renames, identity } = resource;
  const refused = attributes.filter((one) => one.refused).map((one) => one.name);
  const advice = `This change to ${name} needs an operation that the provider does not call. Make it in the service, or replace the object with -replace.`;
  const refusal = call("throw new ProviderError", quote(advice));
  if (!update) return refused.length > 0 && `update() ${body([`${refusal};`])}`;
  const clear = attributes.filter((one) => one.clear).map((one) => `${one.name}: ${clearValue(one)}`);
  const options =
    (clear.length > 0 || resource.merges) &&
    object([clear.length > 0 && `clear: ${object(clear, 50)}`, resource.merges && "merge: true"], 60);
  const after = renames ? `{ ...state, ${identity.at(-1)}: plan.${identity.at(-1)} }` : "state";
  const forgets = remembered(resource).length > 0;
  return handler("update", [
    refused.length > 0 && `if (${call("changed", ...refused.map(quote))}) ${body([`${refusal};`])}`,
    `const body = ${bodyOf(update, call("updateBody", "{ plan, state }", shapes.update, options), "state")};`,
    ...change(update, "state", "body", ownPath(resource, renames ? "plan" : "state")),
    renames && `checkpoint({ ${identity.at(-1)}: plan.${identity.at(-1)} });`,
    forgets && "removal.done(context);",
    `return ${readBack(`the changed ${name} to appear`, after, false)};`,
  ]);
}

/** The handler `delete`. */
export function deleteHandler({ delete: route, name }: Resource): string {
  const removal = call("client.delete", pathOf(route, "state"), optionsOf(route));
  const { accepted, method } = route.operation;
  if (method === "DELETE" && !accepted)
    return `delete: ({ state, client }) =>${removal.length > 70 ? "\n  " : " "}${removal.replaceAll("\n", "\n  ")}`;
  return handler("delete", [
    "if (!(await find(client, state))) return;",
    ...change(route, "state", false),
    `await ${call("waitFor", quote(`the ${name} to be gone`), "async () => !(await find(client, state))")};`,
  ]);
}

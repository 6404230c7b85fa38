// Writes a resource's handlers.
import type { Attribute, Resource, Route } from "../model.js";
import { array, block, body, call, key, object, type Part, pathOf, quote } from "./code.js";
import { bodyOf, itemsOf, optionsOf, request } from "./requests.js";
import { wrapped } from "./schema.js";

/** The variables that hold the shapes of each body. */
export interface Shapes {
  readonly create: string;
  readonly update: string;
  readonly reply: string;
}

const keyOf = ({ attributes, identity }: Resource): Attribute | undefined =>
  attributes.find(({ name }) => name === identity.at(-1));

/** A handler, with the parts of its context that its statements use. */
function handler(name: string, statements: Part[]): string {
  const code = body(statements);
  const outsideText = code
    .replace(/"(?:[^"\\\n]|\\.)*"|\/\/.*/g, "")
    .replace(/`(?:[^`\\]|\\.)*`/g, (path) => path.match(/\$\{\w+/g)?.join() ?? "");
  const uses = (word: string): boolean =>
    new RegExp(`(?<![\\w.])(\\.\\.\\.)?${word}\\b(?!:)`).test(outsideText);
  const parts = ["plan", "state", "changed", "client", "checkpoint", "waitFor"].filter(uses);
  const names = `{ ${parts.join(", ")} }`;
  const start = uses("await") || uses("throw") ? `async ${name}` : name;
  return uses("context")
    ? `${start}(context) ${body([parts.length > 0 && `const ${names} = context;`, ...statements])}`
    : `${start}(${names}) ${code}`;
}

/** A request that changes something, and the wait for it if it may be answered with a 202. */
function change(route: Route, subject: string, members: Part, watch?: string): Part[] {
  const sent = members && (members === "body" ? members : `body: ${members}`);
  if (route.operation.accepted) {
    const where = route.job === undefined ? watch : quote(route.job);
    return [
      `const accepted = await ${request(route, subject, sent)};`,
      `await ${call("awaitOperation", "client", "accepted", where)};`,
    ];
  }
  return [`await ${request(route, subject, sent)};`];
}

/** Reads what was just written, which a service may take a moment to show. */
const readBack = (what: string, subject: string, isSlow: boolean): string =>
  call("waitFor", quote(what), `() => find(client, ${subject})`, !isSlow && "{ timeout: 30_000 }");

const ownPath = ({ read }: Resource, subject: string): string | undefined =>
  "parts" in read ? pathOf(read, subject) : undefined;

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

function creation(resource: Resource, shapes: Shapes, send: string): { start: string; learned: string } {
  const { attributes, create, list, unique, identity } = resource;
  const reply = create.operation.accepted || (resource.isNamed && attributes.some(isToldOnce));
  const told = attributes
    .filter(isToldOnce)
    .map(
      ({ name, wire = name }) =>
        `${name}: shape.string().optional()${wire === name ? "" : `.at(${quote(wire)})`}`,
    );
  if (resource.isNamed) {
    const importId = resource.renames && `importId: ${array(identity.map((name) => `plan.${name}`))}.join()`;
    const start = `${reply ? "const reply = " : ""}await createNamed(${block(["find: () => find(client, plan)", `send: () => ${send}`, importId])});`;
    const secrets = `const created = reply?.json ? ${wrapped(call("shape.object", object(told)), create.replyWithin)}.read(reply.json) : {};`;
    return told.length > 0 ? { start: `${start}\n${secrets}`, learned: "created" } : { start, learned: "{}" };
  }
  const { name = "", wire = name, kind } = keyOf(resource) ?? {};
  const id = `${name}: shape.${kind}()${wire === name ? "" : `.at(${quote(wire)})`}`;
  const marks = unique?.flatMap((one) => attributes.filter((attribute) => attribute.name === one));
  const inBody = create.bodyWithin === undefined ? "body" : `${shapes.create}.write(plan)`;
  const named =
    marks && object(marks.map((one) => `${key(one.marks?.readAs ?? one.wire ?? "")}: plan.${one.name}`));
  const [first] = marks ?? [];
  const mayLackName = first && first.mode !== "required" && first.default === undefined;
  const match = mayLackName ? `plan.${first.name} === undefined ? ${inBody} : ${named}` : (named ?? inBody);
  const options = block([
    `send: () => ${send}`,
    `key: ${call("shape.object", object([id, ...told]))}`,
    create.replyWithin !== undefined && `within: ${quote(create.replyWithin)}`,
    list && `list: () => ${itemsOf(list, "plan")}`,
    (create.operation.body || undefined) && `match: ${match}`,
    resource.startsJob &&
      `finish: (reply) => ${call("awaitOperation", "client", "reply", create.job && quote(create.job))}`,
  ]);
  return {
    start: `const { created${reply && !resource.startsJob ? ", reply" : ""} } = await createOnce(${options});`,
    learned: "created",
  };
}

const isToldOnce = ({ mode, unreadable }: Attribute): boolean => mode === "computed" && unreadable === true;

/** The handler `create`. */
export function createHandler(resource: Resource, shapes: Shapes): string {
  const { create, update, attributes, isNamed, name } = resource;
  const hasBody = create.operation.body !== undefined;
  const { start, learned } = creation(resource, shapes, request(create, "plan", hasBody && "body"));
  const subject = isNamed ? "plan" : "key";
  const isSlow = create.operation.accepted !== undefined;
  const watch = create.job === undefined ? ownPath(resource, subject) : quote(create.job);
  const found = readBack(`the new ${name} to appear`, subject, isSlow);
  const result = (value: string): string =>
    attributes.some(isToldOnce) ? `return { ...(await ${value}), ...created };` : `return ${value};`;
  const later = update
    ? attributes.filter((one) => one.inUpdate && !one.inCreate && one.wire !== undefined)
    : [];
  return handler("create", [
    hasBody && `const body = ${bodyOf(create, `${shapes.create}.write(plan)`, "plan")};`,
    start,
    `checkpoint(${learned});`,
    !isNamed && "const key = { ...plan, ...created };",
    isSlow &&
      (isNamed || !resource.startsJob) &&
      `await ${call("awaitOperation", "client", "reply", watch)};`,
    update && later.length > 0 && "// Only an update takes these.",
    update &&
      later.length > 0 &&
      `if (${array(later.map((one) => `plan.${one.name}`))}.some((value) => value !== undefined)) ${body([
        `const made = await ${found};`,
        ...change(
          update,
          subject,
          bodyOf(update, `updateBody({ plan, state: made }, ${shapes.update})`, subject),
          ownPath(resource, subject),
        ),
      ])}`,
    result(found),
  ]);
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

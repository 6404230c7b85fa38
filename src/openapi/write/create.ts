// Writes the handler `create`.
import type { Attribute, Resource } from "../model.js";
import { array, block, body, call, key, object, type Part, quote } from "./code.js";
import { bodyOf, itemsOf, request } from "./requests.js";
import { wrapped } from "./schema.js";
import { change, handler, keyOf, ownPath, readBack, type Shapes } from "./steps.js";

/** Whether it is a secret that only the reply of the create has. */
const isToldOnce = ({ mode, unreadable }: Attribute): boolean => mode === "computed" && unreadable === true;

const memberOf = ({ name, wire = name, kind, nullable }: Attribute): string =>
  `${name}: shape.${kind}()${nullable ? ".optional()" : ""}${wire === name ? "" : `.at(${quote(wire)})`}`;

/** The shape of what is taken from the reply of the create. */
const shapeOf = (attributes: readonly Attribute[]): string =>
  call("shape.object", object(attributes.map(memberOf)));

function createNamed({ attributes, create, identity, renames }: Resource, send: string): Part[] {
  const told = attributes.filter(isToldOnce);
  const options = block([
    "find: () => find(client, plan)",
    `send: () => ${send}`,
    renames && `importId: ${array(identity.map((name) => `plan.${name}`))}.join()`,
  ]);
  return [
    `${create.operation.accepted || told.length > 0 ? "const reply = " : ""}await createNamed(${options});`,
    "checkpoint({});",
    told.length > 0 &&
      `const created = reply?.json ? ${wrapped(shapeOf(told), create.replyWithin)}.read(reply.json) : {};`,
    told.length > 0 && "checkpoint(created);",
  ];
}

/** What marks an item of the list as this object: its name and the like, or without one all that is sent. */
function matchOf({ attributes, create, unique }: Resource, shapes: Shapes): string {
  const whole = create.bodyWithin === undefined ? "body" : `${shapes.create}.write(plan)`;
  if (!unique) return whole;
  const marks = unique.flatMap((name) => attributes.filter((one) => one.name === name));
  const named = object(marks.map((one) => `${key(one.marks?.readAs ?? one.wire ?? "")}: plan.${one.name}`));
  const [first] = marks;
  const mayLackName = first && first.mode !== "required" && first.default === undefined;
  return mayLackName ? `plan.${first.name} === undefined ? ${whole} : ${named}` : named;
}

function createOnce(resource: Resource, shapes: Shapes, send: string): Part[] {
  const { attributes, create, list, startsJob } = resource;
  const learned = [keyOf(resource) ?? [], attributes.filter(isToldOnce)].flat();
  const options = block([
    `send: () => ${send}`,
    `key: ${shapeOf(learned)}`,
    create.replyWithin !== undefined && `within: ${quote(create.replyWithin)}`,
    list && `list: () => ${itemsOf(list, "plan")}`,
    create.operation.body && `match: ${matchOf(resource, shapes)}`,
    startsJob &&
      `finish: (reply) => ${call("awaitOperation", "client", "reply", create.job && quote(create.job))}`,
  ]);
  const results = create.operation.accepted && !startsJob ? "created, reply" : "created";
  return [`const { ${results} } = await createOnce(${options});`, "checkpoint(created);"];
}

/** The handler `create`. */
export function createHandler(resource: Resource, shapes: Shapes): string {
  const { create, update, attributes, isNamed, name } = resource;
  const hasBody = create.operation.body !== undefined;
  const send = request(create, "plan", hasBody && "body");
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
    ...(isNamed ? createNamed(resource, send) : createOnce(resource, shapes, send)),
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

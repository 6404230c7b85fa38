// What the handlers of a resource have in common.
import type { Attribute, Resource, Route } from "../model.js";
import { body, call, type Part, pathOf, quote } from "./code.js";
import { request } from "./requests.js";

/** The variables that hold the shapes of each body. */
export interface Shapes {
  readonly create: string;
  readonly update: string;
  readonly reply: string;
}

/** The attribute that is last in the identity. */
export const keyOf = ({ attributes, identity }: Resource): Attribute | undefined =>
  attributes.find(({ name }) => name === identity.at(-1));

/** A handler, with the parts of its context that its statements use. */
export function handler(name: string, statements: Part[]): string {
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
export function change(route: Route, subject: string, members: Part, watch?: string): Part[] {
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
export const readBack = (what: string, subject: string, isSlow: boolean): string =>
  call("waitFor", quote(what), `() => find(client, ${subject})`, !isSlow && "{ timeout: 30_000 }");

/** The path at which the object is read, if it has one. */
export const ownPath = ({ read }: Resource, subject: string): string | undefined =>
  "parts" in read ? pathOf(read, subject) : undefined;

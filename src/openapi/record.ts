// What a generated provider promises its users, and which changes to that would break them.
import { constraintsOf } from "./find/constraints.js";
import type { Attribute, Model, Value } from "./model.js";

/** A line of words for each type and attribute, by keys such as `resource pool` and `resource pool.size`. */
export type Promises = Readonly<Record<string, string>>;

const typeOf = ({ kind, element }: Value): string =>
  element ? `${kind}(${typeOf(element)})` : /integer|bigint/.test(kind) ? "integer" : kind;
const word = (name: string, value: unknown): string | false =>
  value !== undefined && `${name}=${encodeURI(String(value).toWellFormed())}`;

function linesOf(prefix: string, attributes: readonly Attribute[]): [string, string][] {
  return attributes.flatMap((one): [string, string][] => {
    const { choices, ...bounds } = constraintsOf(one.kind, one.facts);
    const words = [
      typeOf(one),
      one.mode,
      one.replace && "replace",
      one.sensitive && "sensitive",
      word("default", one.default),
      word("choices", choices?.join()),
      ...Object.entries(bounds).map(([name, value]) => word(name, value)),
    ];
    const key = `${prefix}.${one.name}`;
    return [
      [key, words.filter(Boolean).join(" ")],
      ...linesOf(key, one.attributes ?? one.element?.attributes ?? []),
    ];
  });
}

/** The promises of a provider. */
export function promisesOf({ service, resources, dataSources }: Model): Promises {
  const settings = [
    service.hasToken && "token",
    service.apiKey && "api_key",
    service.hasPassword && "username",
    service.hasPassword && "password",
  ];
  return Object.fromEntries([
    ...settings.filter(Boolean).map((name) => [`provider.${name}`, "string optional"]),
    ...resources.flatMap(({ name, attributes, identity, renames }) => [
      [`resource ${name}`, `${renames ? "import" : "identity"}=${identity.join()}`],
      ...linesOf(`resource ${name}`, attributes),
    ]),
    ...dataSources.flatMap(({ name, parameters, filters, attributes, read }) => [
      [`data source ${name}`, ""],
      ...linesOf(`data source ${name}`, [...parameters, ...filters]),
      ...linesOf(`data source ${name}${"route" in read ? ".items" : ""}`, attributes),
    ]),
  ]);
}

function factsOf(line: string): Map<string, string> {
  return new Map(line.split(" ").map((part) => [part.replace(/=.*/, ""), part.replace(/^[^=]*=?/, "")]));
}

function* changes(before: string, after: string): Generator<string> {
  const [old, now] = [factsOf(before), factsOf(after)];
  const gained = (fact: string): boolean => !old.has(fact) && now.has(fact);
  const differs = (fact: string): boolean => old.get(fact) !== now.get(fact);
  if (differs("identity") || differs("import")) return yield "has another identity or import ID";
  const [was, is] = [before, after].map((line) => line.replace(/ .*/, ""));
  if (was !== is) yield `was ${was} and is now ${is}, so stored states need an upgrade`;
  if (gained("required")) yield "became required";
  if (gained("computed")) yield "can no longer be set";
  if (old.has("computed")) return gained("sensitive") ? yield "became sensitive" : undefined;
  if (old.has("chosen") && now.has("optional")) yield "is no longer left to the service when it is not set";
  if (gained("replace")) yield "now forces replacement";
  if (gained("sensitive")) yield "became sensitive";
  if (differs("default") && now.has("optional") && !old.has("required")) yield "has another default";
  const choices = now.get("choices")?.split(",");
  const isNarrower =
    (choices &&
      (old
        .get("choices")
        ?.split(",")
        .some((choice) => !choices.includes(choice)) ??
        true)) ||
    (now.has("pattern") && differs("pattern")) ||
    ["minimum", "above", "minLength"].some(
      (fact) => Number(now.get(fact)) > Number(old.get(fact) ?? -Infinity),
    ) ||
    ["maximum", "below", "maxLength"].some(
      (fact) => Number(now.get(fact)) < Number(old.get(fact) ?? Infinity),
    );
  if (isNarrower) yield "accepts fewer values";
}

/** The changes that would break a configuration, or plan a change to a stored state. */
export function breakingChanges(before: Promises, after: Promises): string[] {
  const parentOf = (key: string): string => key.replace(/\.[^.]*$/, "");
  const isGone = (key: string): boolean => before[key] !== undefined && after[key] === undefined;
  const altered = Object.entries(before).flatMap(([key, line]) => {
    const now = after[key];
    if (now !== undefined) return [...changes(line, now)].map((phrase) => `${key} ${phrase}`);
    const isImplied = [parentOf(key), key.replace(/\..*/, "")].some(
      (outer) => outer !== key && isGone(outer),
    );
    return isImplied ? [] : `${key} was removed`;
  });
  const added = Object.entries(after)
    .filter(([key]) => before[key] === undefined && before[parentOf(key)] !== undefined)
    .flatMap(([key, line]) => {
      if (factsOf(line).has("required")) return `${key} is new and required`;
      return factsOf(line).has("default")
        ? `${key} is new and has a default, which may plan a change to existing objects`
        : [];
    });
  return [...altered, ...added];
}

// Values with which a resource can be tried out, for its example and its test.
import { allows, constraintsOf } from "../find/constraints.js";
import { outline, parametersIn } from "../find/groups.js";
import { attributesIn } from "../find/routes.js";
import type { Attribute, Resource, Value } from "../model.js";
import { listAt } from "../read/parse.js";

/** An object that must exist first, and which of its attributes gives each of ours. */
export interface Need {
  readonly resource: Resource;
  readonly values: Readonly<Record<string, string>>;
}

/** Text has capitals in it, so that a service that changes their case is found out. */
function textsFor(name: string, owner: string, format: unknown): string[] {
  const both = (make: (word: string) => string): string[] => ["one", "two"].map(make);
  if (format === "date-time") return ["2040-01-02T03:04:05Z", "2041-01-02T03:04:05Z"];
  if (format === "date") return ["2040-01-02", "2041-01-02"];
  if (format === "uuid" || /(^|_)ids?$/.test(name)) return [];
  if (format === "email" || /email$/.test(name)) return both((word) => `${word}@example.invalid`);
  if (format === "uri" || /(ur[li]s?|website|homepage)$/.test(name))
    return both((word) => `https://example.invalid/${word}`);
  if (/colou?r$/.test(name)) return ["#AABBCC", "#DDEEFF"];
  const isName = /(name|slug|key|tag|pattern)s?$/.test(name);
  return both((word) => (isName ? `test${owner.replaceAll("_", "").slice(-20)}${word}` : `Test ${word}`));
}

/** Up to two different values that the schema allows. */
export function samplesOf(
  value: Value & Partial<Attribute>,
  owner: string,
  name = value.name ?? "",
): unknown[] {
  const { kind, facts = {}, element, attributes = [], marks } = value;
  if (marks?.samples) return [...marks.samples];
  if (element) {
    const items = samplesOf(element, owner, name);
    if (items.length === 0 && value.mode === "required") return [kind === "map" ? {} : []];
    return items.map((item) => (kind === "map" ? { test: item } : [item]));
  }
  if (kind === "object") {
    const needed = attributes.filter(({ mode }) => mode === "required");
    const members = needed.map((one) => [one.name, samplesOf(one, owner)[0]]);
    const isWhole = members.every(([, sample]) => sample !== undefined);
    return isWhole && (needed.length > 0 || value.mode === "required") ? [Object.fromEntries(members)] : [];
  }
  if (kind === "dynamic" || kind === "json")
    return [{ test: "one" }, { test: "two" }].map((data) => (kind === "json" ? JSON.stringify(data) : data));
  const { choices = [], minimum, above, pattern } = constraintsOf(kind, facts);
  const least = Math.ceil(minimum ?? above ?? 0);
  const examples = [facts.example, ...listAt(facts.examples)];
  const made =
    kind === "boolean"
      ? [true, false]
      : kind === "string"
        ? textsFor(name, owner, facts.format)
        : [least + 1, least + 2, least];
  // Only the description's own examples are likely to match its pattern.
  const candidates = pattern ? [...examples, ...made] : [...choices, ...made, ...examples];
  return [...new Set(candidates.filter((one) => allows(kind, { ...facts, pattern: undefined }, one)))].slice(
    0,
    2,
  );
}

/** The resources above this one's path, and those that a required `NAME_id` points to. */
export function needsOf(resource: Resource, all: readonly Resource[]): Need[] {
  const own = attributesIn(resource.create);
  const path = outline(resource.create.operation.path);
  const [parent] = all
    .filter((other) => path.startsWith(`${outline(other.path)}/`))
    .sort((a, b) => outline(b.path).length - outline(a.path).length);
  const inPath = parent?.identity
    .slice(0, parametersIn(parent.path).length)
    .map((name, at) => [own[at] ?? name, name]);
  const pointed = resource.attributes
    .filter(({ mode, wire, marks }) => mode === "required" && wire !== undefined && !marks?.samples)
    .flatMap(({ name }) =>
      all
        .filter(
          (other) =>
            other !== resource &&
            `${other.name}_id` === name &&
            other.attributes.some((one) => one.name === "id"),
        )
        .map((other) => ({ resource: other, values: { [name]: "id" } })),
    );
  const isGiven = inPath?.every(
    ([name]) => resource.attributes.find((one) => one.name === name)?.marks?.samples,
  );
  return [
    ...(parent && inPath && !isGiven ? [{ resource: parent, values: Object.fromEntries(inPath) }] : []),
    ...pointed,
  ];
}

/** The least that creates an object, without what its needs give. What has no sample is `undefined`. */
export function creationOf(resource: Resource, needs: readonly Need[]): Record<string, unknown> {
  const { attributes, unique, name } = resource;
  const isNeeded = (one: Attribute): boolean =>
    one.mode === "required" ||
    (one.inCreate === true &&
      one.marks?.samples?.length !== 0 &&
      (one.name === unique?.[0] ||
        one.name === resource.identity.at(-1) ||
        one.marks?.samples !== undefined)) ||
    attributes.some(({ twinOf }) => twinOf?.name === one.name && twinOf.isRequired);
  const wanted = attributes.filter(
    (one) => isNeeded(one) && !needs.some(({ values }) => Object.hasOwn(values, one.name)),
  );
  return Object.fromEntries(wanted.map((one) => [one.name, samplesOf(one, name)[0]]));
}

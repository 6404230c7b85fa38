// The extension `x-terrasmith`, by which an overlay corrects what the generator infers.
import type { Ignored } from "../../schema/equalities.js";
import { getOwn, isRecord, mapRecord } from "../../values/record.js";
import { type Json, objectAt } from "./parse.js";

/** Of one attribute. docs/openapi-reference.md explains each. */
export interface FieldMarks {
  readonly name?: string;
  readonly skip?: boolean;
  readonly required?: boolean;
  readonly computed?: boolean;
  readonly readOnly?: boolean;
  readonly replace?: boolean;
  readonly stable?: boolean;
  readonly unreadable?: boolean;
  readonly sensitive?: boolean;
  readonly set?: boolean;
  readonly json?: boolean;
  readonly readAs?: string;
  readonly clear?: "null" | "empty" | "omit" | false;
  readonly ignoring?: Ignored;
  readonly samples?: readonly unknown[];
}

/** The operations of a type. */
export const roles = ["create", "read", "update", "delete", "list"] as const;
export type Role = (typeof roles)[number];

/** Of the path of one item. */
export interface TypeMarks extends Partial<Record<Role, string | false>> {
  readonly name?: string;
  readonly skip?: boolean;
  readonly key?: string;
  readonly parameters?: Readonly<Record<string, string>>;
  readonly unique?: readonly string[];
  readonly merge?: boolean;
  readonly fields?: Readonly<Record<string, FieldMarks>>;
}

/** Of the whole description. */
export interface RootMarks {
  readonly only?: readonly string[];
  readonly probe?: string | false;
  readonly emptyNotFound?: boolean;
}

/** An error in the overlay. It ends the run, where a part that cannot be mapped is only skipped. */
export class MarkError extends Error {}

type Rule = (value: unknown, place: string) => void;

const must =
  (expected: string, fits: (value: unknown) => boolean): Rule =>
  (value, place) => {
    if (!fits(value)) throw new MarkError(`${place} must be ${expected}.`);
  };
const isText = (value: unknown): boolean => typeof value === "string";
const text = must("a string", isText);
const flag = must("true or false", (value) => typeof value === "boolean");
const texts = must("a list of strings", (value) => Array.isArray(value) && value.every(isText));
const textOrFalse = must("a string or false", (value) => isText(value) || value === false);
const name = must(
  "a name in snake case",
  (value) => isText(value) && /^[a-z][a-z0-9_]*$/.test(String(value)),
);

const each =
  (ruleOf: (key: string, place: string) => Rule): Rule =>
  (value, place) => {
    must("an object", isRecord)(value, place);
    mapRecord(objectAt(value), (part, key) => ruleOf(key, place)(part, `${place}.${key}`));
  };
const object = (rules: Record<string, Rule>): Rule =>
  each((key, place) => {
    const rule = getOwn(rules, key);
    if (rule) return rule;
    throw new MarkError(`${place} has "${key}", which is none of ${Object.keys(rules).join(", ")}.`);
  });

const flags = [
  "skip",
  "required",
  "computed",
  "readOnly",
  "replace",
  "stable",
  "unreadable",
  "sensitive",
  "set",
  "json",
];
const field = object({
  name,
  ...Object.fromEntries(flags.map((key) => [key, flag])),
  readAs: text,
  clear: must(
    'false, or "null", "empty" or "omit" in quotes',
    (value) => value === false || value === "null" || value === "empty" || value === "omit",
  ),
  ignoring: object({ case: flag, space: flag, prefix: text, suffix: text }),
  samples: must("a list", Array.isArray),
});
const type = object({
  name,
  skip: flag,
  ...Object.fromEntries(roles.map((role) => [role, textOrFalse])),
  key: text,
  parameters: each(() => name),
  unique: texts,
  merge: flag,
  fields: each(() => field),
});
const root = object({ only: texts, probe: textOrFalse, emptyNotFound: flag });

function marksOf(holder: Json, rule: Rule, where: string): Json {
  const marks = holder["x-terrasmith"] ?? {};
  rule(marks, `In ${where}, x-terrasmith`);
  return objectAt(marks);
}

/** The checked marks of a property's schema. */
export const fieldMarks = (schema: Json): FieldMarks => marksOf(schema, field, "a schema");
/** The checked marks of a path. */
export const typeMarks = (item: Json, path: string): TypeMarks => marksOf(item, type, path);
/** The checked marks of the description. */
export const rootMarks = (description: Json): RootMarks =>
  marksOf(description, root, "the top of the description");

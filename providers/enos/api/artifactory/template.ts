// Fills in a query's template as Go does, except that a value stays text inside the quotes around it.
import type { Block, Operand, Pipeline, Template } from "./template-syntax.js";

export type Value = string | number | boolean | ReadonlyMap<string, Value> | Fields;
/** Unlike a map, it refuses a name that it lacks. */
type Fields = { readonly fields: ReadonlyMap<string, Value> };

/** The variables in force, innermost last. The dot is one of them. */
type Scopes = readonly Map<string, Value>[];

const maxSteps = 100_000;

export function renderTemplate(template: Template, fields: Record<string, Value>): string {
  const root = { fields: new Map(Object.entries(fields)) };
  let output = "";
  let inQuotes = false;
  let steps = 0;

  function write(text: string): void {
    if (text.replace(/\\./gs, "").split('"').length % 2 === 0) inQuotes = !inQuotes;
    output += text;
  }

  function run(nodes: Template, outer: Scopes, own: [string, Value][]): void {
    if (++steps > maxSteps) throw new Error(`it repeats more than ${maxSteps} times`);
    const scopes = [...outer, new Map(own)];
    for (const node of nodes) {
      if (typeof node === "string") write(node);
      else if ("keyword" in node) runBlock(node, scopes);
      else if (node.targets.length > 0) assign(node, scopes);
      else {
        const text = textOf(evaluate(node.value, scopes));
        write(inQuotes ? JSON.stringify(text).slice(1, -1) : text);
      }
    }
  }

  function runBlock({ keyword, head, body, otherwise }: Block, scopes: Scopes): void {
    const value = evaluate(head.value, scopes);
    const bound = (...values: Value[]): [string, Value][] =>
      head.targets.map((name, at) => [name, values.at(at - head.targets.length) ?? value]);
    if (!isTrue(value)) run(otherwise, scopes, bound(value));
    else if (keyword === "if") run(body, scopes, bound(value));
    else if (keyword === "with") run(body, scopes, [[".", value], ...bound(value)]);
    else for (const [key, item] of entriesOf(value)) run(body, scopes, [[".", item], ...bound(key, item)]);
  }

  run(
    template,
    [],
    [
      [".", root],
      ["$", root],
    ],
  );
  return output;
}

function assign({ value, targets, declares }: Pipeline, scopes: Scopes): void {
  for (const name of targets)
    (declares ? scopes.at(-1) : scopeOf(name, scopes))?.set(name, evaluate(value, scopes));
}

function scopeOf(name: string, scopes: Scopes): Map<string, Value> {
  const scope = scopes.findLast((one) => one.has(name));
  if (!scope) throw new Error(`the variable ${name} is not declared`);
  return scope;
}

function evaluate(operand: Operand, scopes: Scopes): Value {
  if ("literal" in operand) return operand.literal;
  if ("root" in operand) {
    return operand.fields.reduce(memberOf, scopeOf(operand.root, scopes).get(operand.root) ?? "");
  }
  const args = operand.args.map((arg) => evaluate(arg, scopes));
  const [first, ...rest] = args;
  if (first === undefined) throw new Error(`${operand.call} has no argument`);
  switch (operand.call) {
    case "and":
    case "or":
      return args.find((arg) => isTrue(arg) === (operand.call === "or")) ?? rest.at(-1) ?? first;
    case "not":
      return !isTrue(first);
    case "eq":
    case "ne":
      return rest.includes(first) === (operand.call === "eq");
    case "len":
      return typeof first === "string" ? Buffer.byteLength(first) : entriesOf(first).length;
    case "index":
      return rest.reduce<Value>((map, key) => new Map(entriesOf(map)).get(textOf(key)) ?? "", first);
    case "printf":
      return textOf(first).replace(/%.?/gs, (verb) => (verb === "%%" ? "%" : formatted(verb, rest.shift())));
    default:
      return args.map((arg, at) => (spaced(args[at - 1], arg) ? " " : "") + textOf(arg)).join("");
  }
}

/** Go's `print` puts a space between two values only if neither is a string. */
function spaced(before: Value | undefined, value: Value): boolean {
  return before !== undefined && typeof before !== "string" && typeof value !== "string";
}

function formatted(verb: string, value: Value | undefined): string {
  if (!/^%[sdvq]$/.test(verb)) throw new Error("printf supports only %s, %d, %v and %q");
  if (value === undefined) throw new Error(`printf has no argument for ${verb}`);
  return verb === "%q" ? JSON.stringify(textOf(value)) : textOf(value);
}

/** A key that a map lacks is empty, so that `if` can test for it. */
function memberOf(value: Value, name: string): Value {
  if (typeof value !== "object") throw new Error(`.${name} is asked of a value that has no fields`);
  if (!("fields" in value)) return value.get(name) ?? "";
  const member = value.fields.get(name);
  if (member !== undefined) return member;
  throw new Error(`there is no .${name}. The fields are .${[...value.fields.keys()].join(", .")}`);
}

function entriesOf(value: Value): [string, Value][] {
  if (typeof value !== "object" || "fields" in value) throw new Error("range, index and len need a map");
  return [...value].sort(([a], [b]) => (a < b ? -1 : 1));
}

function isTrue(value: Value): boolean {
  return typeof value === "object" ? "fields" in value || value.size > 0 : Boolean(value);
}

function textOf(value: Value): string {
  if (typeof value === "object") throw new Error("a map cannot be printed whole. Use range or index");
  return String(value);
}

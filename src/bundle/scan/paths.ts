// Works out, without running a module, the paths that its expressions stand for.
import { dirname, isAbsolute, join, resolve } from "node:path";
import type { AnyNode } from "acorn";

/** Stands in a path for a part that is known only at run time. */
export const unknown = "\0";

/** The text of an expression. A `file:` URL is given as its path. */
export interface PathValue {
  text: string;
  /** Whether it starts from where the module lies. */
  located: boolean;
}

/** A parsed module. */
export interface Source {
  file: string;
  /** What each variable that is declared once starts as. */
  constants: ReadonlyMap<string, AnyNode>;
  exported: ReadonlySet<string | undefined>;
  evaluate(node: AnyNode): PathValue;
}

/** The path itself, or the deepest folder of it that is known. */
export function knownPart(path: string): string {
  const [known = ""] = path.split(unknown);
  return resolve(known === path ? path : dirname(`${known}_`));
}

const unknownValue: PathValue = { text: unknown, located: false };

/** The last name of what is called: `join` for `path.join`, and for a compiler's `(0, path_1.join)`. */
export function nameOf(node: AnyNode | undefined): string | undefined {
  if (node?.type === "Identifier") return node.name;
  if (node?.type === "MemberExpression" && !node.computed) return nameOf(node.property);
  return node?.type === "SequenceExpression" ? nameOf(node.expressions.at(-1)) : undefined;
}

function combine(parts: PathValue[], glue: (texts: string[]) => string): PathValue {
  return { text: glue(parts.map(({ text }) => text)), located: parts[0]?.located ?? false };
}

const concatenate = (parts: PathValue[]): PathValue => combine(parts, (texts) => texts.join(""));
const joinPaths = (parts: PathValue[]): PathValue => combine(parts, (texts) => join(...texts));

function call(name: string | undefined, args: PathValue[]): PathValue {
  const [first = unknownValue, base] = args;
  switch (name) {
    case "join":
      return joinPaths(args);
    case "resolve":
      return joinPaths(
        args.slice(
          Math.max(
            0,
            args.findLastIndex(({ text }) => isAbsolute(text)),
          ),
        ),
      );
    case "dirname":
      return { ...first, text: first.text.includes(unknown) ? first.text : dirname(first.text) };
    case "URL":
      return base ? { ...base, text: join(base.text.replace(/[^/\\]*$/, ""), first.text) } : first;
    case "cwd":
      return { text: ".", located: false };
    default:
      return /^(fileURLToPath|pathToFileURL|normalize|realpathSync)$/.test(name ?? "") ? first : unknownValue;
  }
}

/** Gives the value of any expression in a file. */
export function pathEvaluator(
  file: string,
  constants: ReadonlyMap<string, AnyNode>,
): (node: AnyNode) => PathValue {
  const own = (text: string): PathValue => ({ text, located: true });
  const locations = new Map([
    ["dirname", own(dirname(file))],
    ["filename", own(file)],
    ["url", own(file)],
  ]);
  const values = new Map<AnyNode, PathValue>();

  function compute(node: AnyNode): PathValue | undefined {
    switch (node.type) {
      case "Literal":
        return typeof node.value === "string" ? { text: node.value, located: false } : undefined;
      case "TemplateLiteral": {
        const texts = node.quasis.map(({ value }) => ({ text: value.cooked ?? "", located: false }));
        const parts = texts.flatMap((text, index) => [
          text,
          ...node.expressions.slice(index, index + 1).map(evaluate),
        ]);
        return concatenate(parts.filter(({ text }) => text !== ""));
      }
      case "BinaryExpression":
        return node.operator === "+" ? concatenate([evaluate(node.left), evaluate(node.right)]) : undefined;
      case "ConditionalExpression":
        return [node.consequent, node.alternate].map(evaluate).find(({ located }) => located);
      case "LogicalExpression":
        return [node.right, node.left].map(evaluate).find(({ located }) => located);
      case "Identifier": {
        const constant = constants.get(node.name);
        if (constant) return evaluate(constant);
        return node.name.startsWith("__") ? locations.get(node.name.slice(2)) : undefined;
      }
      case "MemberExpression": {
        const name = nameOf(node) ?? "";
        if (node.object.type === "MetaProperty") return locations.get(name);
        return ["href", "pathname", "toString"].includes(name) ? evaluate(node.object) : undefined;
      }
      case "CallExpression":
      case "NewExpression": {
        const name = nameOf(node.callee);
        return name === "toString" ? evaluate(node.callee) : call(name, node.arguments.map(evaluate));
      }
      default:
        return undefined;
    }
  }

  function evaluate(node: AnyNode): PathValue {
    if (!values.has(node)) {
      // Set first, since a variable's start may mention the variable.
      values.set(node, unknownValue);
      values.set(node, compute(node) ?? unknownValue);
    }
    return values.get(node) ?? unknownValue;
  }
  return evaluate;
}

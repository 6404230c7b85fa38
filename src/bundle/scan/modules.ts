// Finds the modules that a file loads in a way that esbuild does not follow.
import { isBuiltin } from "node:module";
import { dirname, resolve } from "node:path";
import type { AnyNode } from "acorn";
import type { Wanted } from "./need.js";
import { knownPart, nameOf, type Source, unknown } from "./paths.js";

const computed: Wanted = { kind: "computed", target: "" };

/** Whether it is Node's own. A bundle inside a library hands its modules another, as a parameter. */
function isRequire(node: AnyNode, ancestors: AnyNode[]): boolean {
  const isHidden = (outer: AnyNode): boolean =>
    "params" in outer && outer.params.some((parameter) => nameOf(parameter) === "require");
  return node.type === "Identifier" && node.name === "require" && !ancestors.some(isHidden);
}

function isMadeRequire(node: AnyNode, { constants }: Source): boolean {
  const start = node.type === "Identifier" ? constants.get(node.name) : node;
  return start?.type === "CallExpression" && /createRequire\d*$/.test(nameOf(start.callee) ?? "");
}

/** The argument of `require` or `import`. esbuild bundles a name that is written out, and all that a relative pattern matches. */
function unlessBundled(argument: AnyNode, { evaluate }: Source): Wanted | undefined {
  const { text, located } = evaluate(argument);
  const isWritten = ["Literal", "TemplateLiteral", "BinaryExpression"].includes(argument.type);
  const isKnown = !text.includes(unknown);
  if (located || isBuiltin(text) || (isWritten && (isKnown || /^\.\.?\//.test(text)))) return undefined;
  return isKnown && !text.startsWith(".") ? { kind: "module", target: text } : computed;
}

/** The argument of what resolves from where the module lies. */
function resolved(argument: AnyNode, { evaluate, file }: Source): Wanted | undefined {
  const { text, located } = evaluate(argument);
  if (located || isBuiltin(text)) return undefined;
  if (!text.includes(unknown)) return { kind: "module", target: text };
  return text.startsWith(".") ? { kind: "path", target: knownPart(resolve(dirname(file), text)) } : computed;
}

/** The module that a node loads at run time, if any. `ancestors` ends with the node. */
export function moduleWanted(node: AnyNode, ancestors: AnyNode[], source: Source): Wanted | undefined {
  if (node.type === "ImportExpression") return unlessBundled(node.source, source);
  if (node.type === "CallExpression" && node.arguments[0]) {
    const [callee, argument] = [node.callee, node.arguments[0]];
    if (isMadeRequire(callee, source)) return resolved(argument, source);
    if (isRequire(callee, ancestors)) return unlessBundled(argument, source);
    if (callee.type !== "MemberExpression" || nameOf(callee) !== "resolve") return undefined;
    const { object } = callee;
    const isLoader =
      object.type === "MetaProperty" || isMadeRequire(object, source) || isRequire(object, ancestors);
    return isLoader ? resolved(argument, source) : undefined;
  }
  const parent = ancestors.at(-2);
  const isPassedOn =
    (parent?.type === "VariableDeclarator" && parent.init === node) ||
    (parent?.type === "CallExpression" && parent.callee !== node);
  return isPassedOn && isRequire(node, ancestors) ? computed : undefined;
}

// Finds what a module will look for at run time, which esbuild does not follow.
import { dirname, isAbsolute } from "node:path";
import { type AnyNode, type Program, parse } from "acorn";
import { full, fullAncestor } from "acorn-walk";
import { moduleWanted } from "./modules.js";
import type { Need, Wanted } from "./need.js";
import { knownPart, nameOf, pathEvaluator, type Source, unknown } from "./paths.js";

/** The functions of `node:fs` that read what is already there. */
export const readers = "(readFile|readdir|createReadStream|copyFile|cp|opendir|open)(Sync)?";
const reader = new RegExp(`^${readers}$`);

function readSource(program: Program, file: string): Source {
  const starts = new Map<string, AnyNode | null | undefined>();
  const exported = new Set<string | undefined>();
  full(program, (node) => {
    if (node.type === "VariableDeclarator" && node.id.type === "Identifier") {
      starts.set(node.id.name, starts.has(node.id.name) ? undefined : node.init);
    }
    if (node.type !== "ExportNamedDeclaration") return;
    const declared = node.declaration?.type === "VariableDeclaration" ? node.declaration.declarations : [];
    for (const name of [...node.specifiers.map(({ local }) => local), ...declared.map(({ id }) => id)]) {
      exported.add(nameOf(name));
    }
  });
  const constants = new Map([...starts].flatMap(([name, start]) => (start ? [[name, start] as const] : [])));
  return { file, constants, exported, evaluate: pathEvaluator(file, constants) };
}

/** Whether a path is put to use by its parent node, as opposed to being made longer, named or compared. */
function isUsed(path: string, parent: AnyNode, { file, constants, exported, evaluate }: Source): boolean {
  const callee = "callee" in parent ? (nameOf(parent.callee) ?? "") : "";
  // A module's own name is mostly for logs and for `createRequire`.
  if (path === file) return reader.test(callee) || /^(Worker|fork)$/.test(callee);
  switch (parent.type) {
    case "ConditionalExpression":
    case "LogicalExpression":
      return evaluate(parent).text !== path && path !== dirname(file);
    case "VariableDeclarator":
      return !constants.has(nameOf(parent.id) ?? "") || exported.has(nameOf(parent.id));
    case "UnaryExpression":
      return false;
    default:
      return !evaluate(parent).located && (parent.type !== "BinaryExpression" || parent.operator === "+");
  }
}

function fileWanted(node: AnyNode, parent: AnyNode, source: Source): Wanted | undefined {
  if (node.type === "CallExpression" && node.arguments[0] && reader.test(nameOf(node.callee) ?? "")) {
    const { text: target } = source.evaluate(node.arguments[0]);
    return target.includes(unknown) || isAbsolute(target) ? undefined : { kind: "relative", target };
  }
  if (node.type === "MetaProperty" && node.meta.name === "import") {
    const isPassedOn = !["MemberExpression", "UnaryExpression"].includes(parent.type);
    return isPassedOn ? { kind: "path", target: dirname(source.file) } : undefined;
  }
  if (parent.type === "VariableDeclarator" && parent.id === node) return undefined;
  const { text, located } = source.evaluate(node);
  return located && isUsed(text, parent, source) ? { kind: "path", target: knownPart(text) } : undefined;
}

/** Parses JavaScript, whether it is an ES module or CommonJS. */
export function parseModule(text: string): Program {
  return parse(text, {
    ecmaVersion: "latest",
    locations: true,
    allowReturnOutsideFunction: true,
    allowImportExportEverywhere: true,
    allowAwaitOutsideFunction: true,
  });
}

/** Whether the last of these nodes, each inside the one before, is in a `try` block. */
export function isInTry(ancestors: readonly AnyNode[]): boolean {
  return ancestors.some(
    (outer, index) => outer.type === "TryStatement" && outer.block === ancestors[index + 1],
  );
}

/** Lists the needs of a JavaScript text, from its top down. `file` is where it lies. */
export function findNeeds(text: string, file: string): Need[] {
  const program = parseModule(text);
  const source = readSource(program, file);
  const needs: Need[] = [];
  fullAncestor(program, (node, _state, ancestors) => {
    const wanted =
      moduleWanted(node, ancestors, source) ?? fileWanted(node, ancestors.at(-2) ?? node, source);
    if (wanted && node.loc) needs.push({ ...wanted, guarded: isInTry(ancestors), ...node.loc.start });
  });
  return needs;
}

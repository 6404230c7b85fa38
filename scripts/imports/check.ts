import { posix } from "node:path";
import ts from "typescript-5";
import { type Import, importProblem, placeProblem } from "./rules.js";

/** Every import of a file: static or dynamic, of values or of types. */
function importsOf(file: string, text: string): Import[] {
  const found: Import[] = [];
  const add = (specifier: ts.Node | undefined, bindings?: ts.Node): void => {
    if (!specifier || !ts.isStringLiteralLike(specifier)) return;
    const isNamed = bindings && (ts.isNamedImports(bindings) || ts.isNamedExports(bindings));
    found.push({
      target: specifier.text.startsWith(".")
        ? posix.join(posix.dirname(file), specifier.text).replace(/\.js$/, ".ts")
        : specifier.text,
      names: isNamed ? bindings.elements.map(({ name, propertyName = name }) => propertyName.text) : ["*"],
    });
  };
  const visit = (node: ts.Node): void => {
    if (ts.isImportDeclaration(node)) add(node.moduleSpecifier, node.importClause?.namedBindings);
    if (ts.isExportDeclaration(node)) add(node.moduleSpecifier, node.exportClause);
    if (ts.isImportTypeNode(node) && ts.isLiteralTypeNode(node.argument)) add(node.argument.literal);
    if (ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.ImportKeyword)
      add(node.arguments[0]);
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile(file, text, ts.ScriptTarget.Latest));
  return found;
}

function cyclesIn(graph: ReadonlyMap<string, readonly Import[]>): string[] {
  const cycles: string[] = [];
  const finished = new Set<string>();
  const visit = (file: string, trail: readonly string[]): void => {
    if (trail.includes(file))
      cycles.push(`A cycle: ${[...trail.slice(trail.indexOf(file)), file].join(" > ")}.`);
    else if (!finished.has(file)) {
      for (const target of new Set(graph.get(file)?.map(({ target }) => target)))
        visit(target, [...trail, file]);
      finished.add(file);
    }
  };
  for (const file of graph.keys()) visit(file, []);
  return cycles;
}

/** All that is wrong with the layout of these sources, which are given as texts by their paths. */
export function layoutProblems(sources: ReadonlyMap<string, string>): string[] {
  const files = new Set(sources.keys());
  const graph = new Map([...sources].map(([file, text]) => [file, importsOf(file, text)]));
  const problems = [...graph].flatMap(([file, imports]) => {
    const misplaced = placeProblem(file, files);
    if (misplaced) return `${file} ${misplaced}.`;
    return imports.flatMap((given) => {
      const problem = importProblem(file, given);
      return problem ? `${file} imports ${given.target}, but ${problem}.` : [];
    });
  });
  return [...problems, ...cyclesIn(graph)];
}

// The declarations that authors compile against, without comments: each export, and all that it refers to.
import { relative } from "node:path";
import ts from "typescript-5";
import { builtFile } from "../../src/cli/support/own-package.js";

const entries = {
  terrasmith: "index.d.ts",
  "terrasmith/http": "http/index.d.ts",
  "terrasmith/testing": "testing/index.d.ts",
};

export function publicTypes(): string {
  const program = ts.createProgram(
    Object.values(entries).map((path) => builtFile(path)),
    { module: ts.ModuleKind.NodeNext, noLib: true, types: [] },
  );
  const checker = program.getTypeChecker();
  const printer = ts.createPrinter({ removeComments: true, newLine: ts.NewLineKind.LineFeed });
  const reached = new Set<ts.Node>();

  /** The top-level statements of our own files that declare a symbol. */
  function statementsOf(symbol: ts.Symbol | undefined): ts.Node[] {
    const target = symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
    return (target?.declarations ?? [])
      .map((node) => (ts.isVariableDeclaration(node) ? node.parent.parent : node))
      .filter((node) => node.parent && ts.isSourceFile(node.parent))
      .filter((node) => !relative(builtFile(), node.getSourceFile().fileName).startsWith(".."));
  }

  function follow(node: ts.Node): void {
    for (const statement of ts.isIdentifier(node) ? statementsOf(checker.getSymbolAtLocation(node)) : []) {
      if (reached.size < reached.add(statement).size) follow(statement);
    }
    ts.forEachChild(node, follow);
  }

  const nameOf = (node): string => (node.name ?? node.declarationList.declarations[0].name).text;
  function section(title: string, statements: ts.Node[]): string {
    const texts = statements
      .toSorted((left, right) => nameOf(left).localeCompare(nameOf(right), "en"))
      .map((node) => printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile()))
      // Which file a type lives in is no part of the promise.
      .map((text) => text.replace(/^(export )?(declare )?/, "").replace(/import\("\.[^"]*"\)\./g, ""));
    return `// ${title}\n\n${texts.join("\n\n")}\n`;
  }

  const exported = new Set<ts.Node>();
  const sections = Object.entries(entries).map(([name, path]) => {
    const module = checker.getSymbolAtLocation(program.getSourceFile(builtFile(path)));
    const symbols = checker.getExportsOfModule(module);
    const statements = symbols.flatMap(statementsOf);
    for (const statement of statements) follow(statement);
    for (const statement of statements) exported.add(statement);
    const names = symbols.map(({ name }) => name).sort();
    return section(`"${name}" exports ${names.join(", ")}`, statements);
  });
  const supporting = [...reached].filter((node) => !exported.has(node));
  return [...sections, section("Not exported, but part of the types above", supporting)].join("\n");
}

import { type Document, isAlias, isMap, isScalar, visit } from "yaml";
import { maxYamlDepth, parseYamlStream, tooDeep, type YamlStream } from "../../../shared/yaml/stream.js";
import { Bare, entries, isList, isMapping, type Tree } from "./tree.js";

const MAX_CHARACTERS = 4 * 1024 * 1024;
const MAX_ALIASES = 1000;

/** Undoes what editors and heredocs add: a byte order mark, CRLF and a common indentation. */
export function tidy(text: string): string {
  const lines = text.replace(/^\uFEFF/, "").split(/\r\n?|\n/);
  const margin = lines.reduce((least, line) => {
    const indent = line.search(/[^ \t]/);
    return indent < 0 || line[indent] === "#" ? least : Math.min(least, indent);
  }, text.length);
  const indentation = new RegExp(`^[ \\t]{0,${margin}}`);
  return lines.map((line) => line.replace(indentation, "")).join("\n");
}

/** The non-empty documents of a YAML stream. An error gives a position, never the text, which may be secret. */
export function parseYaml(text: string): Tree[] {
  if (text.length > MAX_CHARACTERS) throw new Error("it is larger than the limit of 4 MiB");
  // The library's own check for duplicate keys takes quadratic time.
  const { documents, invalid } = parseYamlStream(tidy(text), { uniqueKeys: false });
  return documents.flatMap((document) => {
    checkNodes(document, invalid);
    const tree = toTree(document);
    return tree === null ? [] : [tree];
  });
}

function checkNodes(document: Document, invalid: YamlStream["invalid"]): void {
  let aliases = 0;
  visit(document, {
    Node(_, node) {
      if (isAlias(node) && ++aliases > MAX_ALIASES) throw badAliases();
      if (node.tag && !/:(str|int|float|bool|null|map|seq)$/.test(node.tag)) {
        throw invalid("unsupported tag", node.range?.[0]);
      }
      const keys = new Set<unknown>();
      for (const { key } of isMap(node) ? node.items : []) {
        if (!isScalar(key)) throw invalid("a key that is not text", node.range?.[0]);
        if (keys.has(key.source)) throw invalid("duplicate key", key.range?.[0]);
        keys.add(key.source);
      }
    },
  });
}

function toTree(document: Document): Tree {
  visit(document, {
    Scalar(place, node) {
      if (node.type !== "PLAIN" || node.tag || node.source === undefined) return;
      if (place === "key") node.value = node.source === "<<" ? node.value : node.source;
      else if (node.value !== null) node.value = new Bare(node.source);
    },
  });
  let tree: Tree;
  try {
    tree = document.toJS({ maxAliasCount: MAX_ALIASES });
  } catch {
    throw badAliases();
  }
  checkExpansion(tree, 0, { left: 2 * MAX_CHARACTERS });
  return tree;
}

const badAliases = (): Error =>
  new Error(`it has an alias without a suitable anchor, or more than ${MAX_ALIASES} uses of aliases`);

/** Aliases can make a small text endless or huge. */
function checkExpansion(tree: Tree, depth: number, budget: { left: number }): void {
  if (depth > maxYamlDepth) throw tooDeep();
  budget.left -= 1 + (tree instanceof Bare ? tree.source : typeof tree === "string" ? tree : "").length;
  if (budget.left < 0) throw new Error("its aliases expand to more than the limit of 8 MiB");
  const children = isList(tree) ? tree : isMapping(tree) ? entries(tree).flat() : [];
  for (const child of children) checkExpansion(child, depth + 1, budget);
}

import { Document, LineCounter, parseAllDocuments, Scalar, visit } from "yaml";
import { Bare, entries, isList, isMapping, resolve, type Tree } from "./tree.js";

const MAX_CHARACTERS = 4 * 1024 * 1024;
const MAX_ALIASES = 1000;
const MAX_DEPTH = 100;
/** JSON leaves these as they are, but Talos refuses them or reads them as line breaks. */
const UNPRINTABLE = /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g;

/** Undoes what editors and heredocs add: a byte order mark, CRLF and a common indentation. */
export function tidy(text: string): string {
  const lines = text.replace(/^\uFEFF/, "").split(/\r?\n/);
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
  const lineCounter = new LineCounter();
  const documents = parseAllDocuments(tidy(text), { lineCounter, merge: true, prettyErrors: false });
  return documents.flatMap((document) => {
    const [error] = document.errors;
    if (error) {
      const problem = error.code.toLowerCase().replaceAll("_", " ");
      throw new Error(`it is not valid YAML: ${problem} on line ${lineCounter.linePos(error.pos[0]).line}`);
    }
    const tree = toTree(document);
    return tree === null ? [] : [tree];
  });
}

function toTree(document: Document): Tree {
  visit(document, {
    Node(_, __, ancestors) {
      // Each level of a mapping adds two ancestors: the mapping and its pair.
      if (ancestors.length > 2 * MAX_DEPTH) throw tooDeep();
    },
    Pair(_, { key }) {
      if (!(key instanceof Scalar)) throw new Error("it has a key that is not text");
    },
  });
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
    throw new Error(`it has an alias without a suitable anchor, or more than ${MAX_ALIASES} uses of aliases`);
  }
  checkExpansion(tree, 0, { left: 2 * MAX_CHARACTERS });
  return tree;
}

const tooDeep = (): Error => new Error(`it is nested more than ${MAX_DEPTH} levels deep`);

/** Aliases can make a small text endless or huge. */
function checkExpansion(tree: Tree, depth: number, budget: { left: number }): void {
  if (depth > MAX_DEPTH) throw tooDeep();
  budget.left -= 1 + (tree instanceof Bare ? tree.source : typeof tree === "string" ? tree : "").length;
  if (budget.left < 0) throw new Error("its aliases expand to more than the limit of 8 MiB");
  const children = isList(tree) ? tree : isMapping(tree) ? entries(tree).flat() : [];
  for (const child of children) checkExpansion(child, depth + 1, budget);
}

export function printYaml(documents: readonly Tree[]): string {
  return documents.map(printDocument).join("---\n");
}

function printDocument(tree: Tree): string {
  const document = new Document(tree, {
    aliasDuplicateObjects: false,
    // Quotes `yes`, `on` and `1:30` as well, for readers of YAML 1.1.
    compat: "yaml-1.1",
    customTags: [
      {
        tag: "!bare",
        default: true,
        identify: (value) => value instanceof Bare,
        resolve: (source: string) => source,
        stringify: ({ value }) => (value instanceof Bare ? printBare(value.source) : ""),
      },
    ],
  });
  visit(document, {
    Scalar(_, node) {
      if (typeof node.value !== "string") return;
      // A block scalar cannot always hold blank or indented edges exactly.
      const fragile = /^\s|[ \t]\n*$/.test(node.value) || node.value.search(UNPRINTABLE) >= 0;
      if (fragile || node.value === "<<" || resolve(node.value) !== node.value) node.type = "QUOTE_DOUBLE";
    },
  });
  return document
    .toString({ indent: 4, lineWidth: 0, doubleQuotedAsJSON: true })
    .replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

const printBare = (source: string): string => (source.includes("\n") ? JSON.stringify(source) : source);

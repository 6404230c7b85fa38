import { Document, visit } from "yaml";
import { resolve } from "../plain-scalars.js";
import { Bare, type Tree } from "../tree.js";

/** JSON leaves these as they are, but Talos refuses them or reads them as line breaks. */
const UNPRINTABLE = /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g;

/** Prints YAML as the library does, with quotes wherever Talos would read something else without them. */
export function printPlain(documents: readonly Tree[]): string {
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
      if (fragile || node.value === "<<" || resolve(node.value).type !== "string") node.type = "QUOTE_DOUBLE";
    },
  });
  return document
    .toString({ indent: 4, lineWidth: 0, doubleQuotedAsJSON: true })
    .replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

const printBare = (source: string): string => (source.includes("\n") ? JSON.stringify(source) : source);

import { isUtf8 } from "node:buffer";
import { type Document, isMap, isScalar, type Scalar, visit } from "yaml";
import { expandAliases } from "../../../shared/yaml/aliases.js";
import { parseYamlStream, type YamlStream } from "../../../shared/yaml/stream.js";
import { keepingRecent } from "../../api/recent.js";
import { Bare, type Tree } from "./tree.js";

export const MAX_SIZE: number = 4 * 2 ** 20;
export const tooLarge = (): Error => new Error("it is larger than the limit of 4 MiB");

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
export const parseYaml: (text: string) => readonly Tree[] = keepingRecent(parse);

function parse(text: string): Tree[] {
  if (text.length > MAX_SIZE) throw tooLarge();
  // The library's own check for duplicate keys takes quadratic time, and Talos's library is not strict.
  const { documents, invalid } = parseYamlStream(tidy(text), { uniqueKeys: false, strict: false });
  for (const document of documents) prepare(document, invalid);
  return expandAliases<Tree>(documents, 8).filter((tree) => tree !== null);
}

/** Refuses what a tree cannot hold, and keeps the spelling of unquoted scalars. */
function prepare(document: Document, invalid: YamlStream["invalid"]): void {
  visit(document, {
    Node(place, node) {
      const refuse = (problem: string, at = node): never => {
        throw invalid(problem, at.range?.[0]);
      };
      if (node.tag && !/:(str|int|float|bool|null|map|seq|binary)$/.test(node.tag)) refuse("unsupported tag");
      if (isScalar(node)) {
        if (node.value instanceof Buffer && !isUtf8(node.value))
          refuse("!!binary data that is not UTF-8 text");
        node.value = treeOf(node, place === "key");
      }
      const keys = new Set<unknown>();
      for (const { key } of isMap(node) ? node.items : []) {
        if (!isScalar(key)) return refuse("a key that is not text");
        if (keys.has(key.source)) refuse("duplicate key", key);
        keys.add(key.source);
      }
      return undefined;
    },
  });
}

function treeOf({ value, source, type, tag }: Scalar, isKey: boolean): unknown {
  if (value instanceof Buffer) return value.toString();
  if (type !== "PLAIN" || tag || source === undefined) return value;
  if (isKey) return source === "<<" ? value : source;
  return value === null ? null : new Bare(source);
}

import { Document, type Node, visit, YAMLSeq } from "yaml";
import { maxYamlDepth, tooDeep } from "./stream.js";

const maxAliases = 1000;

const badAliases = (): Error =>
  new Error(`it has a YAML alias that cannot be resolved, or more than ${maxAliases} aliases`);

/**
 * The plain value of each document, with its aliases followed, but only within limits: aliases can make a
 * small text huge or endless. As in Go's library, an alias may name an anchor of an earlier document.
 */
export function expandAliases<Value>(documents: readonly Document[], maxMebibytes: number): Value[] {
  const all = new Document<Node>();
  const contents = new YAMLSeq();
  contents.items = documents.map((document) => document.contents);
  all.contents = contents;

  // The library counts the uses of each anchor, but takes quadratic time over very many of them.
  let aliases = 0;
  visit(all, {
    Alias() {
      if (++aliases > maxAliases) throw badAliases();
    },
  });
  let values: Value[];
  try {
    values = all.toJS({ maxAliasCount: maxAliases });
  } catch {
    throw badAliases();
  }

  let left = maxMebibytes * 2 ** 20;
  function measure(value: unknown, depth: number): void {
    if (depth > maxYamlDepth) throw tooDeep();
    left -= 1 + (typeof value === "string" ? value.length : 0);
    if (left < 0) throw new Error(`its aliases expand to more than the limit of ${maxMebibytes} MiB`);
    if (typeof value !== "object" || value === null) return;
    for (const part of Array.isArray(value) ? value : Object.entries(value).flat()) measure(part, depth + 1);
  }
  if (aliases > 0) for (const value of values) measure(value, 0);
  return values;
}

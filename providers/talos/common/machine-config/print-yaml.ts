import { compareKeys } from "./key-order.js";
import { isAmbiguous, spellFloat } from "./plain-scalars.js";
import { Bare, entries, isList, isMapping, type Mapping, type Scalar, type Tree } from "./tree.js";

/**
 * Prints YAML with the very bytes of Talos 1.13's encoder, which no library here can be set to give.
 * A configuration is often a machine's user data, where one changed byte replaces the machine.
 */
export function printYaml(documents: readonly Tree[]): string {
  return documents.map((tree) => `${isBlock(tree) ? block(tree, 0) : inline(tree, 0, 4)}\n`).join("---\n");
}

const isBlock = (tree: Tree): tree is Mapping | readonly Tree[] =>
  isList(tree) ? tree.length > 0 : isMapping(tree) && entries(tree).length > 0;

/** A list or a mapping whose first line is indented already. */
function block(tree: Mapping | readonly Tree[], indent: number): string {
  const lines = isList(tree)
    ? tree.map((item) => afterIndicator("-", item, indent, indent + 2))
    : orderedEntries(tree).map(([key, value]) => entry(key, value, indent));
  return lines.join(`\n${" ".repeat(indent)}`);
}

/** JavaScript moves keys such as `10` to the front. Only maps have them, so such a mapping is sorted again. */
function orderedEntries(mapping: Mapping): [string, Tree][] {
  const all = entries(mapping);
  return /^\d+$/.test(all[0]?.[0] ?? "") ? all.sort(([left], [right]) => compareKeys(left, right)) : all;
}

function entry(key: string, value: Tree, indent: number): string {
  const inner = indent + 4 - (indent % 4);
  const name = text(key, indent, inner);
  if (Buffer.byteLength(key) > 128 || /[\n\r\x85\u2028\u2029]/.test(key)) {
    return `? ${name}\n${" ".repeat(indent)}${afterIndicator(":", value, indent, inner)}`;
  }
  if (isBlock(value)) return `${name}:\n${" ".repeat(inner)}${block(value, inner)}`;
  return `${name}: ${inline(value, indent, inner)}`;
}

function afterIndicator(indicator: string, value: Tree, outer: number, inner: number): string {
  if (isBlock(value)) return `${indicator.padEnd(inner - outer)}${block(value, inner)}`;
  return `${indicator} ${inline(value, outer, inner)}`;
}

function inline(value: Scalar | Bare | Mapping | readonly Tree[], outer: number, inner: number): string {
  if (value instanceof Bare) return value.source.includes("\n") ? doubleQuoted(value.source) : value.source;
  if (typeof value === "string") return text(value, outer, inner);
  if (typeof value === "number" && !Number.isInteger(value)) return spellFloat(value);
  return isList(value) ? "[]" : isMapping(value) ? "{}" : String(value);
}

/** All but line feed, printable ASCII and the printable rest of the basic plane: emoji are escaped too. */
const UNPRINTABLE = /[^\n -~\xa0-\u2027\u202a-\ud7ff\ue000-\ufefe\uff00-\ufffd]/u;
const NEEDS_QUOTES = /^([#,[\]{}&*!|>'"%@` ]|[-?]( |$)|---|\.\.\.)|:( |$)| #| $/;

/** Text in a collection at column `outer`, whose further lines would start at column `inner`. */
function text(value: string, outer: number, inner: number): string {
  if (value.includes("\n")) return literal(value, outer, inner) ?? doubleQuoted(value);
  if (UNPRINTABLE.test(value) || isAmbiguous(value)) return doubleQuoted(value);
  return NEEDS_QUOTES.test(value) ? `'${value.replaceAll("'", "''")}'` : value;
}

function literal(value: string, outer: number, inner: number): string | undefined {
  if (value.trim() === "" || / (\n|$)/.test(value) || UNPRINTABLE.test(value.replaceAll("\t", "")))
    return undefined;
  const lines = value.replace(/\n$/, "").split("\n");
  const hint = value.startsWith(" ") ? "4" : "";
  const first = lines.find((line) => line !== "") ?? "";
  // Talos gives 4 as the indentation whatever it is, and none after a blank line. Where it could not
  // read the result itself, no machine runs on its bytes, and the text is quoted instead.
  const margin = " ".repeat(hint ? outer + 4 - inner : first.search(/[^ ]/));
  if (!hint && first[margin.length] === "\t") return undefined;
  if (lines.some((line) => line !== "" && !line.startsWith(margin))) return undefined;
  const chomping = value.endsWith("\n\n") ? "+" : value.endsWith("\n") ? "" : "-";
  return [`|${hint}${chomping}`, ...lines.map((line) => line && " ".repeat(inner) + line)].join("\n");
}

const ESCAPES = new Map(
  [...'\0\x07\b\t\n\v\f\r\x1b"\\\x85\xa0\u2028\u2029'].map((character, index) => [
    character,
    '0abtnvfre"\\N_LP'[index],
  ]),
);
const ESCAPED = new RegExp(`${UNPRINTABLE.source}|[\\n"\\\\]`, "gu");

function doubleQuoted(value: string): string {
  // After a leading byte order mark, Talos escapes every character.
  const escaped = value.replace(value.startsWith("\ufeff") ? /./gsu : ESCAPED, (character) => {
    const code = character.codePointAt(0) ?? 0;
    const [letter, width] = code <= 0xff ? ["x", 2] : code <= 0xffff ? ["u", 4] : ["U", 8];
    return `\\${ESCAPES.get(character) ?? letter + code.toString(16).toUpperCase().padStart(width, "0")}`;
  });
  return `"${escaped}"`;
}

import { compareKeys } from "./key-order.js";
import { isAmbiguous, spellFloat } from "./plain-scalars.js";
import { Bare, entries, isList, isMapping, type Mapping, type Tree } from "./tree.js";

interface PrintOptions {
  /**
   * Also copies the spelling by which Talos loses the indentation of some texts of several lines. This is
   * for what must equal the text of siderolabs/talos, whose users have machines that run on it.
   */
  readonly lossy?: boolean;
}

/** Where a value goes: into a collection at column `outer`, with its further lines at column `inner`. */
interface Place extends PrintOptions {
  readonly outer: number;
  readonly inner: number;
}

/**
 * Prints YAML with the very bytes of Talos 1.13's encoder, which no library here can be set to give.
 * A configuration is often a machine's user data, where one changed byte replaces the machine.
 */
export function printYaml(documents: readonly Tree[], options: PrintOptions = {}): string {
  const root = { ...options, outer: 0, inner: 0 };
  return documents.map((tree) => `${node(tree, root)}\n`).join("---\n");
}

const isBlock = (tree: Tree): boolean =>
  isList(tree) ? tree.length > 0 : isMapping(tree) && entries(tree).length > 0;

/** A value whose first line is indented already. */
function node(tree: Tree, place: Place): string {
  if (tree instanceof Bare) return tree.source.includes("\n") ? doubleQuoted(tree.source) : tree.source;
  if (typeof tree === "string") return text(tree, place);
  if (typeof tree === "number" && !Number.isInteger(tree)) return spellFloat(tree);
  if (tree === null || typeof tree !== "object") return String(tree);

  const outer = place.inner;
  const newLine = `\n${" ".repeat(outer)}`;
  if (isList(tree)) {
    return tree.map((item) => `- ${node(item, { ...place, outer, inner: outer + 2 })}`).join(newLine) || "[]";
  }
  const inside = { ...place, outer, inner: outer + 4 - (outer % 4) };
  return (
    orderedEntries(tree)
      .map(([key, value]) => entry(key, value, inside))
      .join(newLine) || "{}"
  );
}

/** JavaScript moves keys such as `10` to the front. Only maps have them, so such a mapping is sorted again. */
function orderedEntries(mapping: Mapping): [string, Tree][] {
  const all = entries(mapping);
  return /^\d+$/.test(all[0]?.[0] ?? "") ? all.sort(([left], [right]) => compareKeys(left, right)) : all;
}

function entry(key: string, value: Tree, place: Place): string {
  const { outer, inner } = place;
  const [name, content] = [text(key, place), node(value, place)];
  if (Buffer.byteLength(key) > 128 || /[\n\r\x85\u2028\u2029]/.test(key)) {
    return `? ${name}\n${" ".repeat(outer)}${":".padEnd(isBlock(value) ? inner - outer : 2)}${content}`;
  }
  return isBlock(value) ? `${name}:\n${" ".repeat(inner)}${content}` : `${name}: ${content}`;
}

/** All but line feed, printable ASCII and the printable rest of the basic plane: emoji are escaped too. */
const UNPRINTABLE = /[^\n -~\xa0-\u2027\u202a-\ud7ff\ue000-\ufefe\uff00-\ufffd]/u;
const NEEDS_QUOTES = /^([#,[\]{}&*!|>'"%@` ]|[-?]( |$)|---|\.\.\.)|:( |$)| #| $/;

function text(value: string, place: Place): string {
  if (value.includes("\n")) return literal(value, place) ?? doubleQuoted(value);
  if (UNPRINTABLE.test(value) || isAmbiguous(value)) return doubleQuoted(value);
  return NEEDS_QUOTES.test(value) ? `'${value.replaceAll("'", "''")}'` : value;
}

/** A text as a `|` block, if one can hold it. */
function literal(value: string, { outer, inner, lossy }: Place): string | undefined {
  if (value.trim() === "" || / (\n|$)/.test(value) || UNPRINTABLE.test(value.replaceAll("\t", "")))
    return undefined;
  const lines = value.replace(/\n$/, "").split("\n");
  const hint = value.startsWith(" ") ? "4" : "";
  const first = lines.find((line) => line !== "") ?? "";
  // Talos gives 4 as the indentation whatever it is, and none after a blank line, so a reader may drop a
  // margin from each line. If a line lacks that margin, or starts with a tab, it cannot be read at all.
  const margin = " ".repeat(hint ? outer + 4 - inner : first.search(/[^ ]/));
  if (margin !== "" && !lossy) return undefined;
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

// One view of native and JSON syntax: `a "b" { c = 1 }` and `{"a": {"b": {"c": 1}}}` are the same entries.
import { type Token, tokenize } from "./tokens.js";

export interface Span {
  start: number;
  end: number;
}

/** A block, a label, an argument or a member of an object. */
export interface Entry extends Span {
  name: string;
  /** The body with its braces, or the expression. */
  value: Span;
  /** The value, if that is one quoted string. */
  literal: string | undefined;
  children: Entry[];
}

export interface Edit extends Span {
  text: string;
}

function statements(tokens: readonly Token[]): Token[][] {
  const found: Token[][] = [[]];
  for (const token of tokens) {
    if (token.kind === "break") found.push([]);
    else found.at(-1)?.push(token);
  }
  return found;
}

export function parse(text: string, json: boolean): Entry[] {
  const spelling = ({ start, end }: Span): string => text.slice(start, end);
  const unquoted = (token: Token): string =>
    token.kind === "string" ? spelling(token).slice(1, -1).replaceAll("\\/", "/") : spelling(token);

  function entries(tokens: readonly Token[]): Entry[] {
    return statements(tokens).flatMap((statement): Entry[] => {
      const sign = statement.findIndex((token) => token.kind === "other" && /^[=:]$/.test(spelling(token)));
      const names = statement.slice(0, sign);
      const first = statement.at(sign < 0 ? -1 : sign + 1);
      const last = statement.at(-1);
      if (!first || !last) return [];
      const value = { start: first.start, end: last.end };
      const literal = first === last && first.kind === "string" ? unquoted(first) : undefined;
      const span = { start: statement[0]?.start ?? first.start, end: last.end };
      // A group without a name, as in a JSON array of blocks, gives its own entries.
      return names.reduceRight(
        (children, name) => [{ ...span, name: unquoted(name), value, literal, children }],
        first.kind === "group" ? entries(first.inner) : [],
      );
    });
  }

  return entries(tokenize(text, json));
}

/** The entries at a path, in which "*" is any name. */
export function select(entries: readonly Entry[], name: string, ...rest: string[]): Entry[] {
  const found = entries.filter((entry) => name === "*" || entry.name === name);
  const [next, ...further] = rest;
  return next === undefined ? found : found.flatMap(({ children }) => select(children, next, ...further));
}

/** The edits must not overlap. */
export function edited(text: string, edits: readonly Edit[]): string {
  return edits
    .toSorted((left, right) => right.start - left.start)
    .reduce((result, edit) => result.slice(0, edit.start) + edit.text + result.slice(edit.end), text);
}

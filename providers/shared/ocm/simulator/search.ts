// The service's `search` and `order` parameters: a small part of SQL, over JSON paths.
import { at } from "../../simulator/json.js";
import { refuseUnless } from "./errors.js";

type Filter = (item: unknown) => boolean;

const fieldPattern = /^[a-z_][\w.-]*$/i;
const maxTokens = 1000;

export function parseSearch(search: string): Filter {
  const tokens = search.match(/'(?:[^']|'')*'|[\w.-]+|<>|!=|\S/g) ?? [];
  if (tokens.length === 0) return () => true;
  refuseUnless(tokens.length <= maxTokens, "The search is too long");
  let position = 0;

  const expect = (condition: unknown): void =>
    refuseUnless(condition, `Failed to parse search query: unexpected ${tokens[position] ?? "end"}`);
  const accept = (word: string): boolean => {
    const present = tokens[position]?.toLowerCase() === word;
    if (present) position++;
    return present;
  };
  const take = (pattern: RegExp): string => {
    expect(pattern.test(tokens[position] ?? ""));
    return tokens[position++] ?? "";
  };
  const literal = (): string =>
    take(/^('.*'|\d+)$/s)
      .replace(/^'|'$/g, "")
      .replaceAll("''", "'");
  const separated = <T>(separator: string, parse: () => T): T[] => {
    const parts = [parse()];
    while (accept(separator)) parts.push(parse());
    return parts;
  };

  function test(): (value: unknown) => boolean {
    if (accept("not")) return negate(test());
    if (accept("<>") || accept("!=")) return negate(equalTo([literal()]));
    if (accept("like")) return like(literal(), "s");
    if (accept("ilike")) return like(literal(), "is");
    if (accept("=")) return equalTo([literal()]);
    expect(accept("in") && accept("("));
    const values = separated(",", literal);
    expect(accept(")"));
    return equalTo(values);
  }
  function term(): Filter {
    if (accept("not")) return negate(term());
    if (accept("(")) {
      const inner = alternatives();
      expect(accept(")"));
      return inner;
    }
    const path = take(fieldPattern).split(".");
    const passes = test();
    return (item) => passes(at(item, ...path));
  }
  function alternatives(): Filter {
    const groups = separated("or", () => separated("and", term));
    return (item) => groups.some((terms) => terms.every((filter) => filter(item)));
  }

  const filter = alternatives();
  expect(position === tokens.length);
  return filter;
}

export function parseOrder(order: string): (a: unknown, b: unknown) => number {
  const keys = (order.trim() === "" ? [] : order.split(",")).map((key) => {
    const [field = "", direction = "asc", extra] = key.trim().split(/\s+/);
    refuseUnless(
      fieldPattern.test(field) && /^(asc|desc)$/i.test(direction) && !extra,
      `Bad order '${order}'`,
    );
    const text = (item: unknown): string => String(at(item, ...field.split(".")));
    const sign = direction.toLowerCase() === "desc" ? -1 : 1;
    return (a: unknown, b: unknown) => sign * text(a).localeCompare(text(b), "en", { numeric: true });
  });
  return (a, b) => keys.reduce((result, compare) => result || compare(a, b), 0);
}

function negate(filter: Filter): Filter {
  return (value) => !filter(value);
}

function equalTo(literals: string[]): Filter {
  return (value) => {
    // PostgreSQL reads 't' and 'f' as booleans.
    const spellings = typeof value === "boolean" ? [String(value), value ? "t" : "f"] : [String(value)];
    return value !== undefined && spellings.some((spelling) => literals.includes(spelling));
  };
}

function like(pattern: string, flags: string): Filter {
  const source = pattern
    .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
    .replace(/%+/g, ".*")
    .replaceAll("_", ".");
  const expression = new RegExp(`^${source}$`, flags);
  return (value) => typeof value === "string" && expression.test(value);
}

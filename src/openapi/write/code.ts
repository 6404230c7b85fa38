// Pieces of TypeScript. All text from a description enters the code through `quote`, `key` or `pathOf`.
import type { Route } from "../model.js";

/** Lines are broken past this, which leaves room for the indentation that they get later. */
const width = 96;

/** The first line of each file that generating again overwrites. */
export const header =
  "// Written by `terrasmith generate`, which will overwrite it. README.md says how to change it.";

/** A string literal. Characters that are invisible or reorder text are escaped, so it reads as it runs. */
export function quote(text: string): string {
  return JSON.stringify(text).replace(
    /[\u007f-\u009f\u200b-\u200f\u2028-\u202e\u2066-\u2069\ufeff]|(?<=\$)\{/g,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** The key of a property in an object literal. */
export function key(name: string): string {
  if (name === "__proto__" || name === "then") return `[${quote(name)}]`;
  return /^[A-Za-z_$][\w$]*$/.test(name) ? name : quote(name);
}

/** Moves every line to the right. */
export const indent = (code: string): string => code.replace(/^(?=.)/gm, "  ");

const fits = (code: string): boolean => code.length <= width && !code.includes("\n");

/** A part of some code, or something falsy where there is none. */
export type Part = string | false | undefined;

const present = (parts: readonly Part[]): string[] => parts.filter((part) => typeof part === "string");

/** An object literal with each member on a line. An empty string is a blank line. */
export function block(members: readonly Part[]): string {
  const lines = present(members).map((member) => member && indent(`${member},`));
  return lines.length === 0 ? "{}" : `{\n${lines.join("\n")}\n}`;
}

/** An object literal, on one line if it is short. */
export function object(members: readonly Part[], room = 70): string {
  const line = `{ ${present(members).join(", ")} }`;
  return present(members).length > 0 && line.length <= room && fits(line) ? line : block(members);
}

function enclosed(open: string, items: readonly Part[], close: string): string {
  const line = `${open}${present(items).join(", ")}${close}`;
  return fits(line) ? line : `${open}\n${indent(present(items).join(",\n"))},\n${close}`;
}

/** An array literal. */
export const array = (items: readonly Part[]): string => enclosed("[", items, "]");

/** A call. An object that is its last argument stays beside the parenthesis. */
export function call(callee: string, ...args: Part[]): string {
  const line = `${callee}(${present(args).join(", ")})`;
  const isHugged =
    /^[{[]|^\S+\([{[]/.test(present(args).at(-1) ?? "") &&
    line.includes("\n") &&
    fits(line.replace(/\n.*/s, ""));
  return isHugged || present(args).length === 0 ? line : enclosed(`${callee}(`, args, ")");
}

/** A property whose value is a chain of calls on `t`, with a call to a line if it is long. */
export function chain(name: string, calls: readonly Part[]): string {
  const [first, ...rest] = present(calls);
  const line = `${key(name)}: t.${[first, ...rest].join(".")}`;
  return fits(line) || rest.length === 0
    ? line
    : `${key(name)}: t\n${indent([first, ...rest].map((one) => `.${one}`).join("\n"))}`;
}

/** A function's body. */
export const body = (statements: readonly Part[]): string =>
  `{\n${indent(present(statements).join("\n"))}\n}`;

/** Plain data. */
export function literal(value: unknown): string {
  if (typeof value === "string") return quote(value);
  if (typeof value === "bigint") return `${value}n`;
  if (Array.isArray(value)) return array(value.map(literal));
  if (typeof value !== "object" || value === null) return String(value);
  return object(
    Object.entries(value).map(([name, part]) => part !== undefined && `${key(name)}: ${literal(part)}`),
  );
}

/** The path of a route, with its values taken from the variable `subject`. */
export function pathOf({ parts }: Route, subject: string): string {
  if (parts.every((part) => typeof part === "string")) return quote(parts.join(""));
  const escaped = (text: string): string => quote(text).slice(1, -1).replaceAll("`", "\\`");
  return `path\`${parts.map((part) => (typeof part === "string" ? escaped(part) : `\${${subject}.${part.attribute}}`)).join("")}\``;
}

/** The name of a type as part of an identifier. */
export const camelCase = (name: string): string =>
  name.replace(/_([a-z])/g, (_all, letter: string) => letter.toUpperCase());

const libraries = {
  terrasmith:
    "atLeast atMost between type:Config conflictsWith exactlyOneOf json matches maxLength minLength oneOf ProviderError provider sameIgnoring sameInstant sameJson t url",
  "terrasmith/http":
    "auth awaitOperation clearWhenRemoved createNamed createOnce findItem type:JsonClient jsonClient type:Paging path shape updateBody",
};

/** A whole file. It imports what it uses of Terrasmith, and then `imports`. */
export function file(imports: readonly Part[], sections: readonly Part[]): string {
  const code = present(sections).join("\n\n");
  const outsideText = code.replace(/"(?:[^"\\\n]|\\.)*"|`(?:[^`\\]|\\.)*`|\/\/.*/g, (text) =>
    text[0] === "`" ? "`" : "",
  );
  const used = new Set(
    outsideText
      .replaceAll("...", " ")
      .match(/(?<![\w.])\w+(?=[(`]|\s*\.\w)|\b(?:same[A-Z]\w+|Config|JsonClient|Paging)\b/g),
  );
  const own = Object.entries(libraries).map(([library, names]) => {
    const taken = names.split(" ").filter((name) => used.has(name.replace("type:", "")));
    return (
      taken.length > 0 &&
      `import ${object(
        taken.map((name) => name.replace(":", " ")),
        80,
      )} from "${library}";`
    );
  });
  return `${[header, ...present([...own, ...imports])].join("\n")}\n\n${code}\n`;
}

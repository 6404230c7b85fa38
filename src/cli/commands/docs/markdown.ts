/** Paragraphs, with those that are missing left out. */
export function blocks(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

function backticksAround(text: string, least: number): string {
  const runs = text.match(/`+/g) ?? [];
  return "`".repeat(Math.max(least, ...runs.map(({ length }) => length + 1)));
}

export function code(text: string): string {
  const ticks = backticksAround(text, 1);
  return ticks.length > 1 ? `${ticks} ${text} ${ticks}` : `${ticks}${text}${ticks}`;
}

export function fenced(language: string, text: string): string {
  const ticks = backticksAround(text, 3);
  return `${ticks}${language}\n${text.trimEnd()}\n${ticks}`;
}

/** Plain text, such as a pattern, which must not be taken for markup. */
export function escaped(text: string): string {
  return text.replace(/[\\*<[\]~]|(?<![a-z\d])_|_(?![a-z\d])/gi, "\\$&");
}

export function sentence(phrase: string): string {
  const text = phrase.trim().replace(/^[a-z](?=[a-z]*[ ,])/, (letter) => letter.toUpperCase());
  return /[.!?]$/.test(text) ? text : `${text}.`;
}

export function listOf(items: readonly string[], conjunction: "and" | "or"): string {
  return items.length < 2 ? items.join() : `${items.slice(0, -1).join(", ")} ${conjunction} ${items.at(-1)}`;
}

/** A value as it is written in configuration. */
export function literal(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value).replace(/([$%])\{/g, "$1$1{");
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  if (typeof value !== "object" || value === null) return String(value ?? null);
  const members = Object.entries(value).map(
    ([key, item]) => `${/^[a-z_][\w-]*$/i.test(key) ? key : literal(key)} = ${literal(item)}`,
  );
  return members.length > 0 ? `{ ${members.join(", ")} }` : "{}";
}

// Writes the first version of HCL, which is what Vault and Consul read.

export type Attributes = Readonly<Record<string, unknown>>;

export function isAttributes(value: unknown): value is Attributes {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A line for each attribute that is not null. */
export function attributes(values: Attributes): string[] {
  return Object.entries(values).flatMap(([name, value]) =>
    value === undefined ? [] : `${/^[A-Za-z_][\w-]*$/.test(name) ? name : text(name)} = ${expression(value)}`,
  );
}

export function block(type: string, label: string | undefined, lines: readonly string[]): string[] {
  return [
    `${type} ${label === undefined ? "" : `${text(label)} `}{`,
    ...lines.map((line) => `  ${line}`),
    "}",
  ];
}

/** A block of plain attributes, or nothing if they are null. */
export function optionalBlock(type: string, values: unknown): string[] {
  return isAttributes(values) ? block(type, undefined, attributes(values)) : [];
}

function expression(value: unknown): string {
  if (typeof value === "string") return text(value);
  if (Array.isArray(value)) {
    return `[${value.flatMap((item) => (item === undefined ? [] : expression(item))).join(", ")}]`;
  }
  return isAttributes(value) ? `{ ${attributes(value).join(", ")} }` : String(value);
}

/** After `${` the parser takes no escapes and no closing quote, and it has no `$${`. Nor will it read U+FFFD as it is. */
function text(value: string): string {
  const code = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value).replace(/\$(?=\{)|[\ue123\ufffd]/g, code);
}

// From the text of a description or an overlay to its data, within limits.
import { CORE_SCHEMA, load, Type, YAMLException } from "js-yaml";
import { isRecord } from "../../values/record.js";

/** An object of a description, of which nothing is known yet. */
export type Json = Record<string, unknown>;

/** Past any of these a description is refused. */
export const limits = { bytes: 32 * 2 ** 20, depth: 100, values: 3_000_000, files: 2000 };

/** The value if it is an object, and otherwise an empty one. Real descriptions have wrong types in odd places. */
export const objectAt = (value: unknown): Json => (isRecord(value) ? value : {});

/** The value if it is an array, and otherwise an empty one. */
export const listAt = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** The value if it is a string that is not blank. */
export const textAt = (value: unknown): string | undefined =>
  (typeof value === "string" && value.replaceAll("\r\n", "\n").trim()) || undefined;

/** A place in a document, as a JSON pointer. */
export const pointerOf = (path: readonly string[]): string =>
  `#/${path.map((step) => step.replaceAll("~", "~0").replaceAll("/", "~1")).join("/")}`;

/** YAML 1.2, in which a date is text, with the merge key that many descriptions use all the same. */
const schema = CORE_SCHEMA.extend({
  implicit: [new Type("tag:yaml.org,2002:merge", { kind: "scalar", resolve: (text) => text === "<<" })],
});

/** Reads JSON or YAML. An error has the file's name and the line. */
export function parseDocument(bytes: Uint8Array, name: string): unknown {
  const text = new TextDecoder().decode(bytes);
  try {
    return JSON.parse(text);
  } catch {
    // YAML includes JSON, and its parser says where a mistake is.
  }
  try {
    return load(text, { schema });
  } catch (error) {
    if (error instanceof RangeError) throw tooDeep(name);
    if (!(error instanceof YAMLException)) throw error;
    const place = error.mark ? `:${error.mark.line + 1}:${error.mark.column + 1}` : "";
    throw new Error(`${name}${place} is not valid JSON or YAML: ${error.reason}.`);
  }
}

const tooDeep = (name: string): Error =>
  new Error(`${name} is nested more than the limit of ${limits.depth} levels deep.`);

/**
 * Visits each object of a document, parents first, with its path. Values are counted each time that they are met,
 * so YAML aliases that multiply are refused like any other document that is too large.
 */
export function walk(
  document: unknown,
  name: string,
  visit: (object: Json, path: readonly string[]) => void,
): void {
  const path: string[] = [];
  let values = 0;
  const enter = (value: unknown): void => {
    if (++values > limits.values)
      throw new Error(`${name} holds more than the limit of ${limits.values} values.`);
    if (typeof value !== "object" || value === null) return;
    if (path.length > limits.depth) throw tooDeep(name);
    if (isRecord(value)) visit(value, path);
    for (const [key, part] of Object.entries(value)) {
      path.push(key);
      enter(part);
      path.pop();
    }
  };
  enter(document);
}

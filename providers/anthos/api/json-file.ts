import { parseJson } from "terrasmith/http";

/** The object in a key file or a credentials file, or `undefined` if its text is anything else. */
export function parseObject(text: string): object | undefined {
  const json = parseJson(text);
  return typeof json === "object" && json !== null && !Array.isArray(json) ? json : undefined;
}

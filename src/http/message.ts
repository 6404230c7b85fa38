// A request's headers and body, as they are sent.
import { validateHeaderValue } from "node:http";
import { scope } from "../async/scope.js";
import { toJson } from "./json.js";

/** Headers by name, in any case. One that is `undefined` is left out, and an array is repeated. */
export type HeaderValues = Readonly<Record<string, string | readonly string[] | undefined>>;

/** Bytes go as they are, `URLSearchParams` as a form, and anything else as JSON. */
export function encodeBody(body: unknown): { bytes?: Uint8Array; type?: string } {
  if (body === undefined) return {};
  if (body instanceof Uint8Array) return { bytes: body, type: "application/octet-stream" };
  return body instanceof URLSearchParams
    ? { bytes: Buffer.from(body.toString()), type: "application/x-www-form-urlencoded" }
    : { bytes: Buffer.from(toJson(body)), type: "application/json" };
}

/** Lays each set of headers over the one before. Values are trimmed, since a token often comes from a file. */
export function mergeHeaders(...layers: (HeaderValues | undefined)[]): Record<string, string | string[]> {
  const merged = new Map<string, string | string[]>();
  for (const [name, value] of layers.flatMap((layer) => Object.entries(layer ?? {}))) {
    if (value === undefined) continue;
    const tidy = (text: string): string =>
      checked(name, String(text).replace(/^[ \t\r\n]+|[ \t\r\n]+$/g, ""));
    merged.set(name.toLowerCase(), typeof value === "object" ? value.map(tidy) : tidy(value));
  }
  return Object.fromEntries(merged);
}

function checked(name: string, value: string): string {
  try {
    validateHeaderValue(name, value);
    return value;
  } catch {
    throw new Error(
      `The ${name} header must be one line of ASCII text. Check the setting that it comes from.`,
    );
  }
}

/** Masks the credentials among some headers from now on, without their scheme, which is no secret. */
export function redactHeaders(headers: HeaderValues = {}): void {
  for (const [name, values] of Object.entries(headers)) {
    if (!/authorization|token|key|secret|password|cookie/i.test(name)) continue;
    for (const value of [values ?? []].flat()) scope().redact(String(value).replace(/^\w+ +/, ""));
  }
}

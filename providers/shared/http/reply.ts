import { STATUS_CODES } from "node:http";
import { parseJson } from "./json.js";

export interface HttpReply {
  readonly status: number;
  /** Names are in lower case. */
  readonly headers: Readonly<Record<string, string | undefined>>;
  readonly bytes: Uint8Array;
  readonly text: string;
  /** `undefined` unless the body is JSON. */
  readonly json: unknown;
  /** Milliseconds, from `Retry-After`. */
  readonly retryAfter?: number | undefined;
}

export function toReply(
  status: number,
  rawHeaders: Readonly<Record<string, string | string[] | undefined>>,
  bytes: Uint8Array,
): HttpReply {
  const headers = Object.fromEntries(
    Object.entries(rawHeaders).map(([name, value]) => [name, [value].flat().join(", ")]),
  );
  const text = new TextDecoder().decode(bytes);
  const retryAfter = parseRetryAfter(headers["retry-after"] ?? "");
  return { status, headers, bytes, text, json: parseJson(text), retryAfter };
}

/** The header holds whole seconds or a date. */
export function parseRetryAfter(header: string, now: number = Date.now()): number | undefined {
  const text = header.trim();
  if (/^\d{1,9}$/.test(text)) return Number(text) * 1000;
  const date = text.endsWith("GMT") ? Date.parse(text) : Number.NaN;
  return Number.isNaN(date) ? undefined : Math.max(0, date - now);
}

/** For a reply that is not the service's own. Bodies are left out, since a gateway's may echo the request. */
export function describeReply({ status, headers, text, json }: HttpReply): string {
  const line = `${status} ${STATUS_CODES[status] ?? ""}`.trim();
  if (status >= 300 && status < 400) {
    const origin = URL.parse(headers.location ?? "")?.origin;
    return `${line}, a redirect${origin ? ` to ${origin}` : ""}, which is not followed`;
  }
  if (text.trim() === "") return `${line}, with an empty body`;
  if (json !== undefined) return `${line}, with JSON of an unexpected shape`;
  if (!text.trimStart().startsWith("<")) return `${line}, with a body that is not JSON`;
  const title = /<title>([^<?]{1,100})<\/title>/i.exec(text)?.[1]?.trim();
  return `${line}, an HTML page${title ? ` titled "${title}"` : ""}`;
}

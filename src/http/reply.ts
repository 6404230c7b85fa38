import { type IncomingMessage, STATUS_CODES } from "node:http";
import { parseJson } from "./json.js";

/** A whole answer to a request. */
export interface Reply<Json = unknown> {
  /** The URL that was asked for. */
  readonly url: string;
  readonly status: number;
  /** Names are in lower case. */
  readonly headers: Readonly<Record<string, string | undefined>>;
  readonly bytes: Uint8Array;
  readonly text: string;
  /** `undefined` unless the body is JSON. */
  readonly json: Json;
}

/** A reply went past its limit. */
export class TooLarge extends Error {
  constructor(limit: number) {
    const size = limit % 2 ** 20 ? `${limit} bytes` : `${limit / 2 ** 20} MiB`;
    super(`the reply is larger than the limit of ${size}`);
  }
}

/** Reads a reply to its end, or throws as soon as it is past `limit` bytes. */
export async function readReply(incoming: IncomingMessage, limit: number): Promise<Omit<Reply, "url">> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of incoming) {
    size += chunk.length;
    if (size > limit) throw new TooLarge(limit);
    chunks.push(chunk);
  }
  const headers = Object.fromEntries(
    Object.entries(incoming.headers).map(([name, value]) => [name, [value].flat().join(", ")]),
  );
  const bytes = Buffer.concat(chunks);
  const text = new TextDecoder().decode(bytes);
  return { status: incoming.statusCode ?? 0, headers, bytes, text, json: parseJson(text) };
}

/** A longer wait would look like a hang, and use up the operation's time. */
const longestRetryAfter = 60_000;

/** The milliseconds that `Retry-After` asks for, up to a minute. The header holds whole seconds or a date. */
export function retryAfterOf({ headers }: Pick<Reply, "headers">): number | undefined {
  const text = headers["retry-after"]?.trim() ?? "";
  // A date is on the server's clock, which may differ from this one.
  const now = Date.parse(headers.date ?? "") || Date.now();
  const wait = /^\d+$/.test(text)
    ? Number(text) * 1000
    : text.endsWith("GMT")
      ? Date.parse(text) - now
      : Number.NaN;
  return Number.isNaN(wait) ? undefined : Math.min(Math.max(0, wait), longestRetryAfter);
}

/** For a reply that is not the service's own. Bodies are left out, since a gateway's may echo the request. */
export function describeReply({ status, headers, text, json }: Reply): string {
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

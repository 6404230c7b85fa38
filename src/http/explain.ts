// Finding the service's own account of a failure in its reply.
import { getOwn, isRecord } from "../values/record.js";
import type { Reply } from "./reply.js";

/** What a reply with an error status says. */
export interface Explanation {
  readonly message: string;
  /** The service's name for the failure, such as `ALREADY_EXISTS`. */
  readonly code?: string | undefined;
  /** The words are worth showing, but may be a gateway's, so a 404 does not mean that the object is gone. */
  readonly foreign?: boolean | undefined;
}

/** How one service's errors are read and worded. */
export interface ErrorStyle {
  /**
   * Reads a reply with a status of 400 or more. It gives nothing, or throws, for one that is not the service's
   * own. By default any JSON object is, and the usual members give its message.
   */
  readonly explain?: ((reply: Reply) => Explanation | undefined) | undefined;
  /** A sentence on what to do about a reply, such as which setting to check after a 403. */
  readonly advice?: ((reply: Reply) => string | undefined) | undefined;
}

/** In the order in which they are tried: RFC 9457, OAuth, JSON:API and what web frameworks write. */
const messageKeys = ["message", "detail", "error_description", "msg", "error", "reason", "title"];
const longestText = 1000;

/** The default of `explain`. Plain text is shown, but a router's "404 page not found" is plain text too. */
export function explainUsually({ json, text, headers }: Reply): Explanation | undefined {
  if (!isRecord(json) && !Array.isArray(json)) {
    const message = typeof json === "string" ? json : text.trim();
    const isPlain = typeof json === "string" || headers["content-type"]?.startsWith("text/plain");
    // A longer text is not cut, since the start of a secret would then escape masking.
    return isPlain && message && message.length <= longestText ? { message, foreign: true } : undefined;
  }
  const inner = isRecord(json) && isRecord(json.error) ? json.error : json;
  const code = isRecord(inner)
    ? [inner.code, inner.status].find((value) => typeof value === "string")
    : undefined;
  return { message: messageIn(json, 0) || "no reason given", code };
}

/** `errors` is a list, or has the messages of each field under its name. */
function listedErrors(errors: unknown, depth: number): string {
  const named = isRecord(errors) && Object.entries(errors).map(([field, message]) => ({ field, message }));
  return messageIn(named || errors, depth);
}

function messageIn(value: unknown, depth: number): string {
  if (typeof value === "string") return value.trim();
  if (depth > 5) return "";
  if (Array.isArray(value)) {
    return value
      .slice(0, 10)
      .flatMap((item) => messageIn(item, depth + 1) || [])
      .join("; ");
  }
  if (!isRecord(value)) return "";
  const [headline = ""] = messageKeys.flatMap((key) => messageIn(getOwn(value, key), depth + 1) || []);
  const message = [...new Set([headline, listedErrors(value.errors, depth + 1)])].filter(Boolean).join(": ");
  // A validation error names its field apart from its message.
  const field = [value.loc ?? value.field ?? []].flat().filter((step) => typeof step !== "object");
  return message && field.length > 0 ? `${field.join(".")}: ${message}` : message;
}

import { numberAt, parseJson, stringAt } from "../../shared/http/json.js";

export interface Token {
  readonly kind: "access" | "refresh" | "pull-secret" | "unusable";
  readonly text: string;
  /** The OAuth client that it was issued to, if it says. No other can redeem it. */
  readonly issuedTo?: string | undefined;
  /** Milliseconds since 1970, or infinity. */
  readonly expiry: number;
}

const jwtKinds = new Map<string, Token["kind"]>([
  ["bearer", "access"],
  ["access", "access"],
  ["refresh", "refresh"],
  ["offline", "refresh"],
]);

const pullSecret = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}:[\w+/=-]+$/i;

/** Tells tokens apart as OCM's own clients do. The signature is the server's to check. */
export function readToken(given: string): Token {
  // No form of token holds white space, but a long one is often pasted with line breaks.
  const text = given.replace(/\s/g, "");
  const [, payload = ""] = /^[\w-]+\.([\w-]+)\.[\w-]*$/.exec(text) ?? [];
  const claims = parseJson(Buffer.from(payload, "base64url").toString());
  const expiry = (numberAt(claims, "exp") || Number.POSITIVE_INFINITY) * 1000;
  if (!/^[!-~]+$/.test(text)) return { kind: "unusable", text, expiry };
  if (claims === undefined) return { kind: pullSecret.test(text) ? "pull-secret" : "refresh", text, expiry };

  const type = stringAt(claims, "token_use") ?? stringAt(claims, "typ") ?? "bearer";
  return {
    kind: jwtKinds.get(type.toLowerCase()) ?? "unusable",
    text,
    expiry,
    issuedTo: stringAt(claims, "azp"),
  };
}

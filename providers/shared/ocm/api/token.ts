import { type Infer, parseJson, shape } from "terrasmith/http";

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

const claimsShape = shape.object({
  exp: shape.number().optional(),
  typ: shape.string().optional(),
  token_use: shape.string().optional(),
  azp: shape.string().optional(),
});

const pullSecret = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}:[\w+/=-]+$/i;

/** Tells tokens apart as OCM's own clients do. The signature is the server's to check. */
export function readToken(given: string): Token {
  // No form of token holds white space, but a long one is often pasted with line breaks.
  const text = given.replace(/\s/g, "");
  const [, payload = ""] = /^[\w-]+\.([\w-]+)\.[\w-]*$/.exec(text) ?? [];
  const json = parseJson(Buffer.from(payload, "base64url").toString());
  const claims = readClaims(json ?? {});
  const expiry = (claims?.exp || Number.POSITIVE_INFINITY) * 1000;
  if (!claims || !/^[!-~]+$/.test(text)) return { kind: "unusable", text, expiry };
  if (json === undefined) return { kind: pullSecret.test(text) ? "pull-secret" : "refresh", text, expiry };

  const type = claims.token_use ?? claims.typ ?? "bearer";
  return { kind: jwtKinds.get(type.toLowerCase()) ?? "unusable", text, expiry, issuedTo: claims.azp };
}

function readClaims(json: unknown): Infer<typeof claimsShape> | undefined {
  try {
    return claimsShape.read(json);
  } catch {
    return undefined;
  }
}

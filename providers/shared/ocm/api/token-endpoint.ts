import {
  type Explanation,
  type JsonClient,
  jsonClient,
  type Reply,
  shape,
  type TlsSettings,
} from "terrasmith/http";
import { text } from "./shapes.js";
import { readToken, type Token } from "./token.js";

/** `id` is the OAuth client that asks. */
export type Grant =
  | { readonly type: "client_credentials"; readonly id: string; readonly secret: string }
  | { readonly type: "refresh_token"; readonly id: string; readonly token: string }
  | { readonly type: "password"; readonly id: string; readonly user: string; readonly password: string };

export interface IssuedTokens {
  readonly access: Token;
  readonly refresh: Token | undefined;
}

const advice = (variable: string): Record<Grant["type"], string> => ({
  client_credentials: "Check client_id and client_secret.",
  refresh_token: `Set token or ${variable} to a new token, and client_id to the client that it was issued to.`,
  password: "Check user and password.",
});

const issued = shape
  .object({
    access_token: text,
    refresh_token: text,
    token_type: text,
    expires_in: shape.number().optional(),
  })
  .transform((reply) => {
    if (reply.access_token && /^(bearer)?$/i.test(reply.token_type)) return reply;
    throw new Error("it holds no bearer token.");
  });

const refusal = shape.object({ error: text, error_description: text });

function explain({ json }: Reply): Explanation | undefined {
  const message = Object.values(refusal.read(json)).filter(Boolean).join(": ");
  return message ? { message } : undefined;
}

function remedy({ status, text }: Reply, ifRefused: string): string {
  if (status === 429 || status >= 500) return "Try again later.";
  return /"error(_description)?"/.test(text) ? ifRefused : "Check token_url.";
}

/** The OAuth endpoint of the single sign-on service. */
export class TokenEndpoint {
  readonly #client: JsonClient;

  constructor(
    url: string,
    tls: TlsSettings,
    private readonly redact: (secret: string) => void,
    private readonly variable = "OCM_TOKEN",
  ) {
    this.#client = jsonClient({ url, tls, timeout: 30_000, retry: { attempts: 5, delay: 1000 }, explain });
  }

  async request(grant: Grant): Promise<IssuedTokens> {
    const basic =
      grant.type === "client_credentials" && Buffer.from(`${grant.id}:${grant.secret}`).toString("base64");
    if (basic) this.redact(basic);
    const form = new URLSearchParams({ grant_type: grant.type, client_id: grant.id, ...formOf(grant) });
    const reply = await this.#client.post("", form, {
      headers: { authorization: basic ? `Basic ${basic}` : undefined },
      shape: issued,
      idempotent: true,
      // A refresh token may be good for one use, so the reply is awaited even if the handler that asked has ended.
      signal: new AbortController().signal,
      summary: "Could not sign in to OCM.",
      advice: (refused) => remedy(refused, advice(this.variable)[grant.type]),
    });

    const { access_token: access, refresh_token: refresh, expires_in } = reply;
    for (const token of [access, refresh]) if (token) this.redact(token);
    const token = readToken(access);
    const lifetime = expires_in || Number.POSITIVE_INFINITY;
    const expiry = Number.isFinite(token.expiry) ? token.expiry : Date.now() + lifetime * 1000;
    return {
      access: { ...token, kind: "access", expiry },
      refresh: refresh ? readToken(refresh) : undefined,
    };
  }
}

function formOf(grant: Grant): Record<string, string> {
  switch (grant.type) {
    case "client_credentials":
      return { scope: "openid" };
    case "refresh_token":
      return { refresh_token: grant.token };
    case "password":
      return { username: grant.user, password: grant.password, scope: "openid" };
  }
}

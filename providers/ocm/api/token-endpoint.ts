import { retry } from "terrasmith";
import { describeReply, type HttpClient } from "../../shared/http/client.js";
import { numberAt, stringAt } from "../../shared/http/json.js";
import { isTransient, SignInError } from "./errors.js";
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

const advice: Record<Grant["type"], string> = {
  client_credentials: "Check client_id and client_secret.",
  refresh_token: "Set token or OCM_TOKEN to a new token, and client_id to the client that it was issued to.",
  password: "Check user and password.",
};

/** The OAuth endpoint of the single sign-on service. */
export class TokenEndpoint {
  constructor(
    private readonly http: HttpClient,
    private readonly url: string,
    private readonly redact: (secret: string) => void,
  ) {}

  request(grant: Grant): Promise<IssuedTokens> {
    return retry(() => this.#requestOnce(grant), { attempts: 5, delay: 1000, when: isTransient });
  }

  async #requestOnce(grant: Grant): Promise<IssuedTokens> {
    const basic =
      grant.type === "client_credentials" && Buffer.from(`${grant.id}:${grant.secret}`).toString("base64");
    if (basic) this.redact(basic);
    const headers = {
      accept: "application/json",
      "content-type": "application/x-www-form-urlencoded",
      ...(basic && { authorization: `Basic ${basic}` }),
    };
    const body = new URLSearchParams({
      grant_type: grant.type,
      client_id: grant.id,
      ...formOf(grant),
    }).toString();
    const failed = `Could not sign in to OCM at ${new URL(this.url).origin}`;
    const reply = await this.http
      .request({ method: "POST", url: this.url, headers, body, timeout: 30_000 })
      .catch((cause: unknown) => {
        throw new SignInError(`${failed}.`, isTransient(cause), { cause });
      });

    const field = (name: string): string => stringAt(reply.json, name) ?? "";
    const [access, refresh] = [field("access_token"), field("refresh_token")];
    if (reply.status === 200 && access && /^(bearer)?$/i.test(field("token_type"))) {
      for (const token of [access, refresh]) if (token) this.redact(token);
      const token = readToken(access);
      const lifetime = numberAt(reply.json, "expires_in") || Number.POSITIVE_INFINITY;
      const expiry = Number.isFinite(token.expiry) ? token.expiry : Date.now() + lifetime * 1000;
      return {
        access: { ...token, kind: "access", expiry },
        refresh: refresh ? readToken(refresh) : undefined,
      };
    }

    const transient = reply.status === 429 || reply.status >= 500;
    const reason = [field("error"), field("error_description")].filter(Boolean).join(": ");
    const remedy = transient ? "Try again later." : reason ? advice[grant.type] : "Check token_url.";
    throw new SignInError(`${failed}: ${reason || describeReply(reply)}. ${remedy}`, transient);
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

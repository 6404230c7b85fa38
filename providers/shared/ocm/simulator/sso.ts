import { randomUUID } from "node:crypto";
import type { HttpRequest, HttpResponse } from "../../simulator/http-server.js";

const publicClients = ["cloud-services", "ocm-cli", "console-dot"];

/** The single sign-on service: it issues tokens, and tells the API which of them hold. */
export class SingleSignOn {
  /** Seconds that an access token from the token endpoint lasts. */
  lifetime = 900;
  readonly users = new Map<string, string>();
  readonly clients = new Map<string, string>();
  /** The grant type of each token request that succeeded. */
  readonly grants: string[] = [];
  /** Every token so far. */
  readonly issued: string[] = [];
  /** The expiry of each `Authorization` header that the API takes. */
  readonly #headers = new Map<string, number>();
  /** The client that each was issued to. */
  readonly #refreshTokens = new Map<string, string>();
  readonly #offline = new Set<string>();

  accessToken(lifetime = Number.POSITIVE_INFINITY): string {
    const expiry = Math.floor(Date.now() / 1000) + lifetime;
    const token = this.#jwt({ typ: "Bearer", exp: Number.isFinite(expiry) ? expiry : undefined });
    this.#headers.set(`Bearer ${token}`, expiry * 1000);
    return token;
  }

  /** An offline token lasts for good. Any other refresh token works once. */
  refreshToken(form: "Offline" | "Refresh" | "opaque" = "Offline", client = "cloud-services"): string {
    const token = form === "opaque" ? randomUUID() : this.#jwt({ typ: form, exp: 0, azp: client });
    this.#refreshTokens.set(token, client);
    if (form === "Offline") this.#offline.add(token);
    return token;
  }

  pullSecretToken(): string {
    const token = `${randomUUID()}:${btoa(randomUUID())}`;
    this.#headers.set(`AccessToken ${token}`, Number.POSITIVE_INFINITY);
    return token;
  }

  /** Ends every access token early. */
  revoke(): void {
    this.#headers.clear();
  }

  accepts(authorization = ""): boolean {
    return (this.#headers.get(authorization) ?? 0) > Date.now();
  }

  handle({ text, headers }: HttpRequest): HttpResponse {
    const form = Object.fromEntries(new URLSearchParams(text));
    const grant = form.grant_type ?? "";
    const isForm = headers["content-type"] === "application/x-www-form-urlencoded";
    if (!isForm || !this.#allows(form, headers.authorization)) {
      return { status: 400, json: { error: "invalid_grant", error_description: "Invalid credentials" } };
    }
    this.grants.push(grant);
    const rotates = grant !== "client_credentials" && !this.#offline.has(form.refresh_token ?? "");
    if (rotates) this.#refreshTokens.delete(form.refresh_token ?? "");
    return {
      json: {
        access_token: this.accessToken(this.lifetime),
        token_type: "Bearer",
        expires_in: this.lifetime,
        refresh_token: rotates ? this.refreshToken("Refresh", form.client_id) : undefined,
      },
    };
  }

  #allows(form: Record<string, string>, authorization: string | undefined): boolean {
    const { grant_type, client_id = "", username = "", password = "", refresh_token = "" } = form;
    if (grant_type === "client_credentials") {
      const basic = Buffer.from(`${client_id}:${this.clients.get(client_id)}`).toString("base64");
      return this.clients.has(client_id) && authorization === `Basic ${basic}`;
    }
    if (!publicClients.includes(client_id)) return false;
    if (grant_type === "password") return this.users.get(username) === password;
    return grant_type === "refresh_token" && this.#refreshTokens.get(refresh_token) === client_id;
  }

  #jwt(claims: object): string {
    const parts = [{ alg: "RS256", typ: "JWT" }, { ...claims, jti: randomUUID() }, randomUUID()];
    const token = parts.map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".");
    this.issued.push(token);
    return token;
  }
}

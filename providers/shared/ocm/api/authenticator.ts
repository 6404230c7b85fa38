import { type Auth, HttpError } from "terrasmith/http";
import type { Token } from "./token.js";
import type { Grant, TokenEndpoint } from "./token-endpoint.js";

export interface Credentials {
  readonly token?: Token | undefined;
  /** Takes the place of `token` if it is of the same kind. */
  readonly secondToken?: Token | undefined;
  /** The environment variable that gives `token`, for messages. By default `OCM_TOKEN`. */
  readonly variable?: string;
  /** The OAuth client that redeems a refresh token or a password. By default, that of Red Hat's console. */
  readonly publicClient?: string | undefined;
  readonly client?: { readonly id: string; readonly secret: string } | undefined;
  readonly login?: { readonly user: string; readonly password: string } | undefined;
}

const margin = 60_000;

const timeLeft = (token: Token | undefined): number => (token?.expiry ?? 0) - Date.now();

/** Keeps an access token fresh. A renewal outlives the requests that wait for it, and is never run twice at once. */
export class Authenticator implements Auth {
  #access: Token | undefined;
  #refresh: Token | undefined;
  #renewAt = 0;
  #renewal: Promise<Token> | undefined;

  constructor(
    private readonly given: Credentials,
    private readonly endpoint: Pick<TokenEndpoint, "request">,
  ) {
    for (const token of [given.token, given.secondToken]) {
      if (token?.kind === "refresh") this.#refresh = token;
      else if (token) {
        this.#access = token;
        this.#renewAt = token.expiry - margin;
      }
    }
  }

  async credentials(): Promise<{ headers: { authorization: string } }> {
    const { kind, text } = await this.#token();
    return { headers: { authorization: `${kind === "pull-secret" ? "AccessToken" : "Bearer"} ${text}` } };
  }

  forget(): boolean {
    if (!this.#grant()) return false;
    this.#access = undefined;
    return true;
  }

  async #token(): Promise<Token> {
    if (this.#access && Date.now() < this.#renewAt) return this.#access;
    this.#renewal ??= this.#renew().finally(() => {
      this.#renewal = undefined;
    });
    return this.#renewal;
  }

  #grant(): Grant | undefined {
    const { client, login, publicClient = "cloud-services" } = this.given;
    if (client) return { type: "client_credentials", ...client };
    if (this.#refresh && timeLeft(this.#refresh) > (login ? margin : 0)) {
      return { type: "refresh_token", id: this.#refresh.issuedTo ?? publicClient, token: this.#refresh.text };
    }
    return login && { type: "password", id: publicClient, ...login };
  }

  async #renew(): Promise<Token> {
    const grant = this.#grant();
    try {
      if (!grant) throw this.#expired();
      const { access, refresh } = await this.endpoint.request(grant);
      this.#access = access;
      this.#refresh = refresh ?? this.#refresh;
      // With the full margin, a token that lasts under a minute would be renewed for every request.
      this.#renewAt = access.expiry - Math.min(margin, timeLeft(access) / 4);
      return access;
    } catch (error) {
      const mayPass = error instanceof HttpError && error.transient;
      if (grant?.type === "refresh_token" && this.given.login && !mayPass) {
        this.#refresh = undefined;
        return this.#renew();
      }
      if (this.#access && timeLeft(this.#access) > 0) return this.#access;
      throw error;
    }
  }

  #expired(): Error {
    const when = new Date((this.#refresh ?? this.#access)?.expiry ?? 0).toUTCString();
    return new Error(
      `The OCM token expired on ${when} and cannot be renewed. ` +
        `Set token or ${this.given.variable ?? "OCM_TOKEN"} to an offline token, or set client_id and client_secret.`,
    );
  }
}

import { isTransient, SignInError } from "./errors.js";
import type { Token } from "./token.js";
import type { Grant, TokenEndpoint } from "./token-endpoint.js";

export interface Credentials {
  readonly token?: Token | undefined;
  /** The OAuth client that redeems a refresh token or a password. By default, that of Red Hat's console. */
  readonly publicClient?: string | undefined;
  readonly client?: { readonly id: string; readonly secret: string } | undefined;
  readonly login?: { readonly user: string; readonly password: string } | undefined;
}

const margin = 60_000;

const timeLeft = (token: Token | undefined): number => (token?.expiry ?? 0) - Date.now();

function headerOf({ kind, text }: Token): string {
  return `${kind === "pull-secret" ? "AccessToken" : "Bearer"} ${text}`;
}

/** Keeps an access token fresh. Requests that need a new one at the same time share one renewal. */
export class Authenticator {
  #access: Token | undefined;
  #refresh: Token | undefined;
  #renewAt = 0;
  #renewal: Promise<Token> | undefined;

  constructor(
    private readonly credentials: Credentials,
    private readonly endpoint: Pick<TokenEndpoint, "request">,
  ) {
    const { token } = credentials;
    if (token?.kind === "refresh") this.#refresh = token;
    else if (token) {
      this.#access = token;
      this.#renewAt = token.expiry - margin;
    }
  }

  /** The value of the next request's `Authorization` header. */
  async header(): Promise<string> {
    if (this.#access && Date.now() < this.#renewAt) return headerOf(this.#access);
    this.#renewal ??= this.#renew().finally(() => {
      this.#renewal = undefined;
    });
    return headerOf(await this.#renewal);
  }

  /** Notes that the API refused a header, and says whether another can be had. */
  refused(header: string): boolean {
    if (!this.#grant()) return false;
    if (this.#access && headerOf(this.#access) === header) this.#access = undefined;
    return true;
  }

  #grant(): Grant | undefined {
    const { client, login, publicClient = "cloud-services" } = this.credentials;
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
      if (grant?.type === "refresh_token" && this.credentials.login && !isTransient(error)) {
        this.#refresh = undefined;
        return this.#renew();
      }
      if (this.#access && timeLeft(this.#access) > 0) return this.#access;
      throw error;
    }
  }

  #expired(): SignInError {
    const when = new Date((this.#refresh ?? this.#access)?.expiry ?? 0).toUTCString();
    return new SignInError(
      `The OCM token expired on ${when} and cannot be renewed. ` +
        "Set token or OCM_TOKEN to an offline token, or set client_id and client_secret.",
      false,
    );
  }
}

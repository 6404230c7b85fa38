import { scope } from "../../async/scope.js";
import { jsonClient } from "../client.js";
import { shape } from "../shape/builders.js";
import { basic, bearer } from "./schemes.js";
import type { Auth } from "./sign-in.js";

/** An OAuth 2.0 client that acts for itself. */
export interface OAuthOptions {
  readonly tokenUrl: string;
  readonly clientId: string;
  readonly clientSecret: string;
  readonly scopes?: readonly string[] | undefined;
  /** Further fields of the form, such as `audience`. */
  readonly parameters?: Readonly<Record<string, string>> | undefined;
  /** Sends the ID and the secret in the form, for a server that does not take basic authentication. */
  readonly inBody?: boolean | undefined;
}

/** Gets bearer tokens by the client credentials grant, through the client's proxy and with its authorities. */
export function oauth(options: OAuthOptions): Auth {
  const { tokenUrl, scopes = [], parameters, inBody } = options;
  const [id, secret] = [options.clientId.trim(), options.clientSecret.trim()];
  const form = new URLSearchParams({
    grant_type: "client_credentials",
    ...(scopes.length > 0 && { scope: scopes.join(" ") }),
    ...(inBody && { client_id: id, client_secret: secret }),
    ...parameters,
  });
  const issued = shape.object({
    token: shape.string().at("access_token"),
    // Some servers quote the number.
    expiresIn: shape.unknown().transform(Number).optional().at("expires_in"),
  });

  return bearer(async ({ tls, proxy }) => {
    scope().redact(secret);
    const endpoint = jsonClient({
      url: tokenUrl,
      tls: { ...tls, serverName: undefined },
      proxy,
      // RFC 6749 has both parts encoded as in a form.
      auth: inBody ? undefined : basic(encodeURIComponent(id), encodeURIComponent(secret)),
      advice: ({ status }) =>
        status < 500 ? "Check the client's ID and secret, and the token URL." : undefined,
    });
    try {
      return await endpoint.post("", form, {
        shape: issued,
        idempotent: true,
        summary: "Could not sign in.",
      });
    } finally {
      endpoint.close();
    }
  });
}

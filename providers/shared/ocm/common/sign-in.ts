// What the settings of both providers share.
import { t } from "terrasmith";
import type { Credentials } from "../api/authenticator.js";
import type { Connection } from "../api/connection.js";
import { readToken } from "../api/token.js";

/** An optional setting without the white space that `file()` leaves around it. */
export const trimmed = t
  .string()
  .optional()
  .normalize((text) => text.trim());

/** A setting that holds any kind of token. */
export const token = trimmed
  .sensitive()
  .check((token) =>
    token && readToken(token).kind === "unusable"
      ? "must be an access token, a refresh or offline token, or a pull-secret token"
      : undefined,
  );

interface Settings {
  readonly url: string;
  readonly token_url: string;
  readonly trusted_cas?: string | undefined;
  readonly insecure?: boolean | undefined;
}

/** Loads the client and makes it. Nothing is sent until a handler asks. */
export async function signIn(
  { config, redact }: { config: Settings; redact: (secret: string) => void },
  credentials: Credentials,
): Promise<Connection> {
  const { token, secondToken, client, login } = credentials;
  for (const secret of [token?.text, secondToken?.text, client?.secret, login?.password]) {
    if (secret) redact(secret);
  }
  const { connect } = await import("../api/connection.js");
  const tls = { ca: config.trusted_cas, insecure: config.insecure };
  return connect({ url: config.url, tokenUrl: config.token_url, credentials, tls, redact });
}

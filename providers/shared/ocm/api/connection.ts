import {
  type Explanation,
  type JsonClient,
  jsonClient,
  type Reply,
  shape,
  type TlsSettings,
} from "terrasmith/http";
import { Authenticator, type Credentials } from "./authenticator.js";
import { isTransient } from "./errors.js";
import { TokenEndpoint } from "./token-endpoint.js";

/** The client of the API, signed in, with the TLS settings that other connections share. */
export interface Connection extends JsonClient {
  readonly tls: TlsSettings;
  /** Of the API server, for paths outside cluster management. */
  readonly origin: string;
}

/** What a request needs from its caller. Every handler's context has it. */
export interface RequestContext {
  readonly client: Connection;
}

export interface ConnectionOptions {
  readonly url: string;
  readonly tokenUrl: string;
  readonly credentials: Credentials;
  readonly tls: TlsSettings;
  /** Is told each secret that is learned later. */
  readonly redact: (secret: string) => void;
}

const count = shape.integer().optional();

/** A reply that gives neither its page's number nor a total is the whole list. */
const page = shape
  .object({ items: shape.list(shape.unknown()).default([]), total: count, page: count })
  .transform(({ items, total, page }) => ({ items, total: page === undefined ? (total ?? 0) : total }));

/** Makes the client. Nothing is sent until a handler asks. */
export function connect({ url, tokenUrl, credentials, tls, redact }: ConnectionOptions): Connection {
  const { origin } = new URL(url);
  const client = jsonClient({
    url: `${origin}/api/clusters_mgmt/v1`,
    tls,
    auth: new Authenticator(credentials, new TokenEndpoint(tokenUrl, tls, redact, credentials.variable)),
    retry: {
      attempts: 3,
      delay: 1000,
      // Red Hat's own clients repeat a POST after a 503 too. OCM refuses a second object of the same name.
      when: (error, idempotent) =>
        isTransient(error) && (idempotent || !error.uncertain || error.status === 503),
    },
    paging: { style: "page", size: { parameter: "size", value: 100 }, page },
    explain,
    advice,
  });
  return { ...client, tls, origin };
}

const text = shape.string().optional();
const refusal = shape.object({
  kind: text,
  id: shape.unknown().optional(),
  code: text,
  reason: text,
  operation_id: text,
});

function explain({ json, status }: Reply): Explanation | undefined {
  const { kind, id, code, reason, operation_id } = refusal.read(json);
  if (code === undefined && kind !== "Error" && `${id}` !== `${status}`) return undefined;
  const message = reason ?? code ?? "no reason given";
  return {
    message: operation_id ? `${message.replace(/\.$/, "")} (operation ${operation_id})` : message,
    // The gateway in front of the service writes errors in the same shape, with codes of its own.
    foreign: code !== undefined && !code.startsWith("CLUSTERS-MGMT"),
  };
}

function advice({ status }: Reply): string | undefined {
  if (status === 403) return "Check that this account has the right to do that.";
  return status < 300 ? "Check that the provider's url is that of OCM." : undefined;
}

import { type Context, deadline, messageOf, ProviderError } from "terrasmith";
import { GrpcError } from "../../shared/net/transport.js";
import { assertNotExpired, CredentialError, type Credentials, readCredentials } from "../api/credentials.js";
import { parseEndpoint } from "../api/endpoint.js";
import { isTransient } from "../api/failures.js";
import type { Kubeconfig } from "../api/kubeconfig.js";
import type { NodeClient } from "../api/node-client.js";

const FORMS =
  "a host name or IP address with an optional port, such as cp1.example.com, 10.0.0.5, 10.0.0.5:50000, fd00::5 or [fd00::5]:50000";

/** A check for a host to connect to. */
export function checkEndpoint(text: string): string | undefined {
  if (parseEndpoint(text)) return undefined;
  return `must be ${FORMS}${text.includes("://") ? ", without a scheme" : ""}`;
}

/** A check for a host that an endpoint is to forward to. */
export function checkNode(text: string): string | undefined {
  const node = parseEndpoint(text);
  if (node && node.port === undefined) return undefined;
  return "must be a host name or IP address without a port, such as cp1, 10.0.0.5 or fd00::5";
}

/** Credentials as a user gave them, and the attribute that each part came from. */
export interface GivenCredentials extends Credentials {
  readonly paths: Readonly<Record<keyof Credentials, readonly string[]>>;
}

/** Where a node is. */
export interface Address {
  readonly endpoint: string;
  readonly node?: string | undefined;
}

/** How to reach a node. */
export interface Access extends Address {
  readonly credentials: GivenCredentials;
}

/** What messages call a node. */
export const nameOf = ({ node, endpoint }: Address): string => node ?? endpoint;

/** Expiry matters only where a node will be called: old credentials must not block a plan or a destroy. */
export function checkCredentials(given: GivenCredentials, { forUse }: { forUse: boolean }): Credentials {
  try {
    const credentials = readCredentials(given);
    if (forUse) assertNotExpired(credentials);
    return credentials;
  } catch (error) {
    if (!(error instanceof CredentialError)) throw error;
    const path = given.paths[error.part];
    throw new ProviderError(`${path.join(".")} ${error.message}.`, { path });
  }
}

/** A connection to one node, within one operation. */
export interface Session {
  readonly client: NodeClient;
  /** Repeats an attempt until it ends in anything but a failure that may pass. */
  until<T>(what: string, attempt: () => Promise<T>): Promise<T>;
}

/** Connects to a node for the length of `use`. */
export async function withNode<T>(
  access: Access,
  context: Context,
  use: (session: Session) => Promise<T>,
): Promise<T> {
  const credentials = checkCredentials(access.credentials, { forUse: true });
  const endpoint = parseEndpoint(access.endpoint);
  if (!endpoint) throw new ProviderError(`endpoint must be ${FORMS}.`, { path: "endpoint" });
  const node = access.node === undefined ? undefined : parseEndpoint(access.node)?.host;

  const { NodeClient } = await import("../api/node-client.js");
  const client = new NodeClient({ endpoint, node, credentials }, context.signal);
  const until: Session["until"] = async (what, attempt) => {
    const options = { retryOn: isTransient, interval: 100, maxInterval: 5000 };
    return (await context.waitFor(what, async () => ({ value: await attempt() }), options)).value;
  };
  try {
    return await use({ client, until });
  } catch (error) {
    if (!(error instanceof GrpcError) || error.details !== "not authorized") throw error;
    throw new ProviderError(`${error.message}. Use a client certificate with the os:admin role.`, {
      path: access.credentials.paths.crt,
    });
  } finally {
    client.close();
  }
}

const GLANCE = 2000;

/** Gives something 2 s, so that a node that does not answer cannot stall a plan. */
export async function glance<T>(context: Context, use: (limited: Context) => T | Promise<T>): Promise<T> {
  // Loaded first, since on a busy machine that could use up the time.
  await import("../api/node-client.js");
  const reason = new Error(`It did not answer within ${GLANCE / 1000} s.`);
  const limit = deadline(GLANCE, { signal: context.signal, reason });
  try {
    return await use({ ...context, signal: limit.signal });
  } finally {
    limit.release();
  }
}

/**
 * Tries something once, in a glance, and gives `undefined` if it fails. It is for what an operation can do
 * without: a refresh needs neither a reachable node nor credentials that still work.
 */
export function glanceAtNode<T>(
  what: string,
  access: Access,
  context: Context,
  use: (session: Session) => Promise<T>,
): Promise<T | undefined> {
  return glance(context, (limited) => withNode(access, limited, use)).catch((error: unknown) => {
    context.log.debug(`Going on without ${what}: ${messageOf(error)}`);
    return undefined;
  });
}

/** Has a control plane node issue an administrator's kubeconfig, and masks its key. */
export async function fetchKubeconfig({ client, until }: Session, { redact }: Context): Promise<Kubeconfig> {
  const kubeconfig = await until(`a kubeconfig from ${client.name}`, () => client.kubeconfig());
  redact(kubeconfig.key);
  return kubeconfig;
}

// The attributes `node` and `endpoint`, with which the types of siderolabs/talos name a node.
import { type Context, type Draft, isUnknown, known, ProviderError, t, type Unknown } from "terrasmith";
import { canonicalEndpoint } from "../api/endpoint.js";
import { decodeCredentials, type eitherClientConfiguration, isPlaceholder } from "./client-configuration.js";
import { type Access, checkCredentials, checkEndpoint, checkNode } from "./node-session.js";

/** Talos's own client also takes an endpoint as an https URL. */
export function withoutScheme(text: string): string {
  const [, host, port = ":443"] = /^https:\/\/([^/@]+?)(:\d+)?\/?$/i.exec(text.trim()) ?? [];
  return host ? host + port : text;
}

/** Whether two texts spell the same host and port. */
export function sameAddress(left: string, right: string): boolean {
  return canonicalEndpoint(withoutScheme(left)) === canonicalEndpoint(withoutScheme(right));
}

/** A host with an optional port. */
export const address = t
  .string()
  .equals(sameAddress)
  .check((text) => checkEndpoint(withoutScheme(text)));

export const addressSchema = {
  node: address.describe(
    "The node: a host name or IP address. It may have a port only when it is its own endpoint.",
  ),
  endpoint: address
    .optional()
    .computed()
    .describe(
      "The host to connect to, with an optional port, which forwards to `node`. By default `node` itself. A node in maintenance mode must be reached directly.",
    ),
};

type Credentials = Partial<Draft<typeof eitherClientConfiguration>>;

/** Checks the credentials against each other, once they are known. */
export function checkKnownCredentials(config: Credentials, options: { forUse: boolean }): void {
  if (known(config, "client_configuration", "client_configuration_wo") && !hasPlaceholders(config)) {
    checkCredentials(decodeCredentials(config), options);
  }
}

/** siderolabs/talos plans with these, and modules' tests rely on that. */
function hasPlaceholders(config: Credentials): boolean {
  if (!known(config, "client_configuration", "client_configuration_wo")) return false;
  const given = config.client_configuration ?? config.client_configuration_wo;
  return given !== undefined && Object.values(given).every(isPlaceholder);
}

/** The `validate` of a type that has `addressSchema` and a `client_configuration`. */
export function validateAccess({
  config,
  warn,
}: Pick<Context, "warn"> & { config: Draft<typeof addressSchema> & Credentials }): void {
  if (hasPlaceholders(config)) warn("The credentials are too short to be real, so an apply will fail.");
  checkKnownCredentials(config, { forUse: false });
  if (known(config, "node", "endpoint") && !sameAddress(config.endpoint ?? config.node, config.node)) {
    const problem = checkNode(config.node);
    if (problem) throw new ProviderError(`Beside an endpoint, node ${problem}.`, { path: "node" });
  }
}

/** Whether a plan names a stored node by the same addresses. */
export function isSameNode(
  state: { readonly node: string; readonly endpoint?: string | undefined },
  {
    node,
    endpoint = node,
  }: { readonly node: string | Unknown; readonly endpoint?: string | Unknown | undefined },
): boolean {
  if (isUnknown(node) || isUnknown(endpoint)) return false;
  return sameAddress(state.node, node) && sameAddress(state.endpoint ?? state.node, endpoint);
}

/** Reads an import ID: a node, and after a comma its endpoint. */
export function parseAddress(id: string): { node: string; endpoint: string } | undefined {
  const [node = "", endpoint = node, extra] = id.split(",").map((part) => part.trim());
  const isValid = [node, endpoint].every((text) => !checkEndpoint(withoutScheme(text)));
  return isValid && extra === undefined ? { node, endpoint } : undefined;
}

/** How to reach the node of a plan or a state. A node that is its own endpoint is not asked to forward. */
export function accessOf(
  values: { readonly node: string; readonly endpoint?: string | undefined } & Parameters<
    typeof decodeCredentials
  >[0],
): Access {
  const { node, endpoint = node } = values;
  return {
    endpoint: withoutScheme(endpoint),
    node: sameAddress(endpoint, node) ? undefined : node,
    credentials: decodeCredentials(values),
  };
}

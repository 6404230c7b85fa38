import { clusterKey } from "../../api/credentials.js";
import { canonicalEndpoint } from "../../api/endpoint.js";
import type { ClientConfiguration } from "../client-configuration.js";
import { accessOf } from "../node-address.js";

interface Claimant {
  readonly node?: string | undefined;
  readonly endpoint?: string | undefined;
  readonly client_configuration?: ClientConfiguration | undefined;
}

/** As a `node`, these mean whichever machine the endpoint is. */
const LOOPBACK = /^(127\.|localhost:|\[::1\])/;

/**
 * Names a node as far as its attributes can: by its address within its cluster, since two clusters may use the
 * same private addresses. That a name and an address are one machine shows only in the mark on it.
 */
export function claimOf({ node, endpoint, client_configuration }: Claimant): string | undefined {
  if (node === undefined || !client_configuration) return undefined;
  const access = accessOf({ node, endpoint, client_configuration });
  const target = canonicalEndpoint(access.node ?? access.endpoint);
  const address = LOOPBACK.test(target) ? canonicalEndpoint(access.endpoint) : target;
  return `node ${address} of ${clusterKey(access.credentials.ca)}`;
}

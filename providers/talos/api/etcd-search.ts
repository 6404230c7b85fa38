import { type Logger, retry } from "terrasmith";
import { GrpcError } from "../../shared/net/transport.js";
import { isConnectionFailure, isFromTransport } from "./failures.js";
import type { NodeClient } from "./node-client.js";

/** Has a node look for a running etcd. The result completes "it runs". */
export async function findEtcd(
  client: NodeClient,
  where: "local" | "anywhere",
  { log, signal }: { log: Logger; signal: AbortSignal },
): Promise<string | undefined> {
  try {
    const members = await retry(() => client.etcdMembers({ queryLocal: where === "local" }), {
      signal,
      delay: 100,
      when: (error) =>
        error instanceof GrpcError && error.code !== "DEADLINE_EXCEEDED" && isConnectionFailure(error),
    });
    return members.length > 0 ? `on ${members.map(({ hostname }) => hostname).join(", ")}` : undefined;
  } catch (error) {
    if (!(error instanceof GrpcError) || isFromTransport(error)) throw error;
    // Only etcd itself words an error so. One that has lost its quorum still holds the cluster's data.
    if (error.details.includes("etcdserver: ")) return `with a fault (${error.details})`;
    // With no etcd to ask, a node stays silent or gives one of several errors.
    log.debug(`No etcd found: ${error.message}`);
    return undefined;
  }
}

import type { Context } from "terrasmith";
import { messageOf } from "terrasmith";
import { InMaintenance } from "../../api/failures.js";
import { describeUnhealthy, etcdOf, isHealthy } from "../../api/services.js";
import { type Access, type Session, withNode } from "../../common/node-session.js";

const PATIENCE = 2000;

const ADVICE =
  "Nothing will be bootstrapped. If the cluster runs on other nodes, let this one join, or point endpoint at one of them. " +
  "If the cluster is gone for good, found a new one with -replace.";

/**
 * Warns if the node answers and has no healthy etcd. One node cannot tell that its cluster is gone, so the
 * resource stays in state: dropping it would plan a second Bootstrap.
 */
export async function warnOfLostEtcd(access: Access, context: Context): Promise<void> {
  try {
    const { problem } = await context.waitFor(
      "the node's services",
      ({ signal }) => withNode(access, { ...context, signal }, examine),
      { timeout: PATIENCE },
    );
    if (problem) context.warn(`${problem}\n${ADVICE}`, { path: "endpoint" });
  } catch (error) {
    // A plan needs neither a reachable node nor credentials that still work.
    context.log.debug(`etcd was not checked: ${messageOf(error)}`);
  }
}

async function examine({ client }: Session): Promise<{ problem?: string }> {
  try {
    const services = await client.services();
    if (isHealthy(etcdOf(services))) return {};
    return { problem: `Node ${client.name} has no healthy etcd.${describeUnhealthy(services)}` };
  } catch (error) {
    if (!(error instanceof InMaintenance) || !error.isTarget) throw error;
    return {
      problem: `Node ${client.name} is in maintenance mode, so it runs no etcd.`,
    };
  }
}

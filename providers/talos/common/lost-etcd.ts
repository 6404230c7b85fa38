import type { Context } from "terrasmith";
import { isBlank } from "../api/failures.js";
import { describeUnhealthy, etcdOf, isHealthy } from "../api/services.js";
import { type Access, glanceAtNode, type Session } from "./node-session.js";

const ADVICE =
  "Nothing will be bootstrapped. If the cluster runs on other nodes, let this one join, or point endpoint at one of them. " +
  "If the cluster is gone for good, found a new one with -replace.";

/**
 * Warns if the node answers and has no healthy etcd. One node cannot tell that its cluster is gone, so the
 * resource stays in state: dropping it would plan a second Bootstrap.
 */
export async function warnOfLostEtcd(access: Access, context: Context): Promise<void> {
  const problem = await glanceAtNode("the state of etcd", access, context, describeLoss);
  if (problem) context.warn(`${problem}\n${ADVICE}`, { path: "endpoint" });
}

async function describeLoss({ client }: Session): Promise<string | undefined> {
  try {
    const services = await client.services();
    if (isHealthy(etcdOf(services))) return undefined;
    return `Node ${client.name} has no healthy etcd.${describeUnhealthy(services)}`;
  } catch (error) {
    if (!isBlank(error)) throw error;
    return `Node ${client.name} is in maintenance mode, so it runs no etcd.`;
  }
}

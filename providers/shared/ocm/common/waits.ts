import type { Context } from "terrasmith";
import type { Cluster } from "../api/cluster-model.js";
import { getUninstalling, requireCluster } from "../api/clusters.js";
import type { RequestContext } from "../api/connection.js";
import { isTransient } from "../api/errors.js";

/** What every handler that has a client is given. */
export type HandlerContext = RequestContext & Context;

/** An outage of the service does not end a wait: the cluster goes on without it. */
export const polling = { interval: 250, maxInterval: 30_000, retryOn: isTransient };

/** The states that a cluster does not leave for `ready` by itself, each with what to do. */
export const deadEnds = new Map([
  ["error", "Look at its logs in the OCM console."],
  ["uninstalling", "Let that end, then create it again."],
  ["powering_down", "Resume it first."],
  ["hibernating", "Resume it first."],
]);

/** How long a cluster may be `waiting` while something else needs it. Its roles may be in the making. */
const timeForRoles = 15 * 60_000;

const rolesAdvice =
  " With STS, it waits for its operator roles and OIDC provider: create them in AWS, and the install goes on.";

export function describeState({ id, name, state, reason }: Cluster): string {
  const cause = reason ? `: ${reason.replace(/\.$/, "")}` : "";
  return `Cluster ${name ? `"${name}" (${id})` : id} is in state "${state}"${cause}.${state === "waiting" ? rolesAdvice : ""}`;
}

export async function waitUntilReady(context: HandlerContext, id: string): Promise<Cluster> {
  const cluster = await waitForInstall(context, id);
  if (cluster.state === "ready") return cluster;
  await context.waitFor(
    `the install of cluster ${id} to start`,
    async ({ notYet }) => {
      const now = await requireCluster(context, id);
      return now.state !== "waiting" || notYet(describeState(now));
    },
    { ...polling, timeout: timeForRoles },
  );
  return waitUntilReady(context, id);
}

/**
 * Waits until the cluster is `ready`, or is `waiting` for the user.
 * `known` is a reply that has just come, and spares the first request.
 */
export function waitForInstall(context: HandlerContext, id: string, known?: Cluster): Promise<Cluster> {
  const replies = known ? [known] : [];
  return context.waitFor(
    `cluster ${id} to be ready`,
    async ({ notYet }) => {
      const cluster = replies.pop() ?? (await requireCluster(context, id));
      const remedy = deadEnds.get(cluster.state);
      if (remedy) throw new Error(`${describeState(cluster)} ${remedy}`);
      return ["ready", "waiting"].includes(cluster.state) ? cluster : notYet(describeState(cluster));
    },
    polling,
  );
}

export async function waitUntilGone(context: HandlerContext, id: string, timeout?: number): Promise<void> {
  // A cluster whose install failed may still say `error` just after the DELETE.
  let started = false;
  await context.waitFor(
    `cluster ${id} to be uninstalled`,
    async ({ notYet }) => {
      const cluster = await getUninstalling(context, id);
      if (!cluster) return true;
      const status = `${describeState(cluster)} It stays in Terraform's state: destroy again to resume.`;
      if (started && cluster.state === "error") throw new Error(status);
      started ||= cluster.state === "uninstalling";
      return notYet(status);
    },
    { ...polling, timeout },
  );
}

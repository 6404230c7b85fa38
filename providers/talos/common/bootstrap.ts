// What talos_bootstrap and talos_machine_bootstrap do so that a cluster is founded only once.
import type { Context } from "terrasmith";
import { clusterKey, shareCertificate } from "../api/credentials.js";
import { type Access, type Session, withNode } from "./node-session.js";

/**
 * Takes a node to a healthy etcd, and then runs `next`. Nothing is checkpointed: a repeat on the same node is
 * safe, so a failure needs no record.
 */
export function bootstrapNode<T>(
  access: Access,
  context: Context,
  next: (session: Session) => T | Promise<T>,
): Promise<T> {
  return withNode(access, context, async (session) => {
    const { client, until } = session;
    const { Bootstrapper } = await import("../api/bootstrapper.js");
    const bootstrapper = new Bootstrapper(client, context.log, context.signal);
    try {
      await until(`a healthy etcd on ${client.name}`, () => bootstrapper.step());
      return await next(session);
    } catch (error) {
      if (!bootstrapper.mayHaveFounded || !(error instanceof Error)) throw error;
      throw new Error(
        `${error.message}\nNode ${client.name} may have founded the cluster. Applying again is safe, as long as endpoint and node lead to the same machine. To bootstrap another, reset this one first.`,
      );
    }
  });
}

/** The key of `lock`. Two nodes of one cluster that looked for its etcd at the same time would both find none. */
export function bootstrapLock(ca: string): string {
  return `bootstrap ${clusterKey(ca)}`;
}

/** Warns when the credentials have become another cluster's, since no edit bootstraps. */
export function warnOfOtherCluster(before: string, now: string, path: string[], warn: Context["warn"]): void {
  if (shareCertificate(before, now)) return;
  warn(
    `${path.join(".")} is now another certificate authority. No node will be bootstrapped. If this is a new cluster, replace this resource with -replace.`,
    { path },
  );
}

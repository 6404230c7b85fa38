// What a plan says of a destroy.
import { clusterKey } from "../../api/credentials.js";
import { methods } from "../../api/methods.js";
import { type Condition, readCondition } from "../../api/vitals.js";
import { accessOf } from "../node-address.js";
import { type Access, glanceAtNode } from "../node-session.js";
import { lastSeen, type Remembering, rememberCondition, rememberEndpoints } from "./memory.js";
import type { Managed } from "./schema.js";

/** By cluster, the members that etcd has now, and those whose reset this process has planned. */
const clusters = new Map<string, { members: readonly string[]; resets: ReadonlySet<string> }>();

/** The `planDestroy` of both resources. */
export async function previewDestroy(
  state: Managed,
  context: Remembering & { refuseRecreation(reason: string): void },
): Promise<void> {
  const { warn, privateState } = context;
  const access = state.client_configuration && accessOf(state);
  if (access) rememberEndpoints(access, privateState);
  // Terraform plans the destroy of a resource that has left the configuration before it refreshes that.
  const condition =
    access &&
    (await glanceAtNode("etcd's members", access, context, async ({ client }) =>
      readCondition(client, await client.call(methods.version, {})),
    ));
  if (condition) rememberCondition(condition, privateState);
  const { memberId, memberCount = 0 } = lastSeen.get(privateState) ?? {};
  if (!state.on_destroy?.reset) {
    if (memberCount <= 1) return;
    warn(
      `Node ${state.node} is not reset, and stays a member of etcd with the cluster's keys.\n` +
        "To take it out of a cluster that lives on, first apply on_destroy = { reset = true }, or list it in dead_nodes in the provider block if the machine is gone.",
    );
    return;
  }

  warn(`Node ${state.node} will be reset, which wipes its configuration and data.`);
  if (!state.on_destroy.reboot)
    context.refuseRecreation(
      `The reset would halt node ${state.node}, and nothing could configure it again.`,
    );
  if (access && memberId && endsCluster(access, memberId, condition)) {
    warn(
      `Every member of etcd will be reset, so the cluster of node ${state.node} ends with all its data.\n` +
        "To move a cluster to new control plane nodes, add those in an apply of their own first.",
    );
  }
}

/** Notes a member's reset, and says whether it is the last of its cluster. */
function endsCluster({ credentials }: Access, memberId: string, condition: Condition | undefined): boolean {
  const key = clusterKey(credentials.ca);
  const before = clusters.get(key);
  const members = condition?.members?.map(({ id }) => id) ?? before?.members ?? [];
  const resets = new Set(before?.resets).add(memberId);
  clusters.set(key, { members, resets });
  return members.length > 0 && members.every((id) => resets.has(id));
}

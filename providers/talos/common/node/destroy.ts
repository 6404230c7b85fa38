// The destroy of a resource that holds a node's configuration.
import { type PrivateState, ProviderError, retry } from "terrasmith";
import { clusterKey } from "../../api/credentials.js";
import { parseEndpoint } from "../../api/endpoint.js";
import { describeMember, hexId, hostsOf } from "../../api/etcd.js";
import { NotYet } from "../../api/failures.js";
import { readIdentity } from "../../api/meta.js";
import type { ChangeContext } from "../client.js";
import { accessOf, sameAddress } from "../node-address.js";
import { glanceAtNode, nameOf } from "../node-session.js";
import { type ControlPlane, findControlPlane } from "../rollout/control-plane.js";
import { Wiped, type Work, workOnNode } from "../rollout/work.js";
import { handBack } from "./hand-back.js";
import { lastSeen, tookOver } from "./memory.js";
import { findNodeObject, removeDeadMember } from "./remains.js";
import { resetNode } from "./reset.js";
import { type Managed, NO_CREDENTIALS } from "./schema.js";

/** Resets the node if the resource asks for that, and clears away a node that the provider block calls dead. */
export async function destroyNode(
  state: Managed,
  context: ChangeContext & { privateState: PrivateState },
): Promise<void> {
  const { privateState, warn } = context;
  const { on_destroy, ownership_mark: owner, client_configuration, kubeconfig } = state;
  const { rollouts } = await context.client();
  const isListed = rollouts.settings.deadNodes.some((dead) => sameAddress(dead, state.node));
  if (!client_configuration) {
    if (isListed)
      warn(
        `Node ${state.node} stays in etcd and Kubernetes: Terraform gives a destroy no write-only credentials.`,
      );
    else if (on_destroy?.reset)
      throw new ProviderError(`${NO_CREDENTIALS} First apply with that attribute, or with reset = false.`);
    return;
  }

  const access = accessOf(state);
  const memberId = lastSeen.get(privateState)?.memberId;
  const { released, newcomers } = rollouts.of(clusterKey(access.credentials.ca));
  newcomers.delete(nameOf(access));
  if (memberId) released.ids.add(memberId);
  else released.addresses.push(state.node);

  const isDead =
    isListed &&
    !(await glanceAtNode(
      "the dead node",
      access,
      context,
      async ({ client }) => (await readIdentity(client)) ?? true,
    ));
  if (isListed && !isDead)
    warn(`Node ${nameOf(access)} is in dead_nodes but answers, so it is treated like any other.`);
  if (!isDead && !on_destroy?.reset) {
    // An earlier resource for the same node may be next, and may ask for a reset.
    if (owner && tookOver.get(privateState)) await handBack(access, { from: owner, to: undefined }, context);
    return;
  }

  const role = memberId ? "controlplane" : "worker";
  await workOnNode(access, { role }, context, async (work) => {
    try {
      if (!isDead && on_destroy)
        return await resetNode(work, { ...on_destroy, owner, kubeconfig }, privateState);
    } catch (error) {
      if (!(error instanceof Wiped)) throw error;
    }
    await clearAway(work, { kubeconfig, isDead }, privateState);
  });
}

/** Takes a node that is dead or blank out of etcd and Kubernetes, through another control plane node. */
async function clearAway(
  work: Work,
  { kubeconfig, isDead }: { kubeconfig: string | undefined; isDead: boolean },
  privateState: PrivateState,
): Promise<void> {
  const { rollout, task, context } = work;
  const { nodename, memberCount = 0, ...seen } = lastSeen.get(privateState) ?? { memberId: undefined };
  if (!task.hasTurn) await context.untimed(rollout.turn(task, context.signal));
  // Only a member of etcd is worth failing for: left there, it counts against the quorum for good.
  const mustAnswer = (): boolean =>
    isDead && rollout.settings.isOn && !rollout.hasEnded && memberCount > rollout.settings.deadNodes.length;
  const other = await retry(
    async (): Promise<ControlPlane | undefined> => {
      const found = await findControlPlane(work, seen.memberId);
      if (found || !mustAnswer()) return found;
      throw new NotYet(
        `No control plane node answered, so dead node ${task.name} is still a member of etcd.\n` +
          "List a living one in endpoints in the provider block. If the whole cluster is gone, list all its nodes in dead_nodes.",
      );
    },
    { signal: context.signal, when: (error) => error instanceof NotYet },
  );
  if (rollout.hasEnded) return;
  if (!other?.members) {
    const commands = [
      seen.memberId && `talosctl etcd remove-member ${hexId(seen.memberId)}`,
      `kubectl delete node ${nodename ?? "NAME"}`,
    ];
    if (isDead || memberCount > 1) {
      context.warn(
        `Node ${task.name} may still be listed in its cluster, since no etcd with a quorum answered.\nIf the cluster lives on, run ${commands.filter(Boolean).join(" and ")}.`,
      );
    }
    return;
  }

  const host = parseEndpoint(task.name)?.host ?? "";
  const member =
    other.members.find((one) => one.id === seen.memberId) ??
    other.members.find((one) => hostsOf(one).includes(host));
  if (member && !(await removeDeadMember(work, member.id, other))) {
    context.warn(`etcd member ${describeMember(member)} is healthy, so it was left in the cluster.`);
    return;
  }
  const leaver = { nodename: nodename ?? member?.hostname, host, kubeconfig, via: other.client };
  await (await findNodeObject(work, leaver, () => rollout.hasEnded))();
}

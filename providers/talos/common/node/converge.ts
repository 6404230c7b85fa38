// The create and the update of a resource that holds a node's configuration.
import type { PrivateState } from "terrasmith";
import type { ChangeContext } from "../client.js";
import { imagesOf } from "../machine-config/kubernetes-images.js";
import { parseConfig } from "../machine-config/patch.js";
import { isControlPlane } from "../machine-config/settings.js";
import type { Access } from "../node-session.js";
import { Wiped, type Work, workOnNode } from "../rollout/work.js";
import { Composer, type Wanted } from "./composer.js";
import { configureIfBlank, type Delivered, type Delivery, type Mode, reconfigure } from "./configure.js";
import {
  askedImages,
  lastSeen,
  nodeIdentity,
  noteControlPlane,
  rememberCondition,
  rememberEndpoints,
  runningImages,
  sighting,
  tookOver,
} from "./memory.js";
import { removeDeadMember } from "./remains.js";

export interface Goal extends Wanted, Pick<Delivery, "mode" | "newOwner"> {
  /** The configuration that this resource applied last, unless that is write-only. */
  readonly previous: string | undefined;
  /** Whether the resource has configured the node at this address before. */
  readonly stays: boolean;
  /** Whether a node that is not blank has this configuration already. */
  readonly isThere?: boolean;
  /**
   * Runs when the node has a configuration: after a blank one's first, but before another is changed, since that may
   * need the new Talos. It may give something to do last, which could otherwise stand in the way of a repair.
   */
  readonly upgrade?: (work: Work, options: { isNew: boolean }) => Promise<(() => Promise<void>) | undefined>;
}

/** Brings a node to a configuration, and gives the mode that was used. */
export async function converge(
  access: Access,
  goal: Goal,
  context: ChangeContext & { privateState: PrivateState },
): Promise<Mode> {
  const { privateState } = context;
  const { stays, documents } = goal;
  // A replacement is given the old object's private state, and another address may be another machine.
  if (!stays) for (const value of [lastSeen, runningImages, sighting]) value.set(privateState, undefined);
  const remembered = stays ? askedImages.get(privateState) : undefined;
  const asked = goal.previous === undefined ? remembered : imagesOf(parseConfig(goal.previous));
  const lastRun = stays ? (runningImages.get(privateState) ?? asked) : undefined;
  const role = isControlPlane(documents) ? "controlplane" : "worker";
  if (role === "controlplane") noteControlPlane(access, access.endpoint);

  return workOnNode(access, { role, isMissing: stays }, context, async (work) => {
    if (role === "controlplane" && !stays) work.rollout.newcomers.add(work.task.name);
    const composer = new Composer(work, goal, asked, lastRun ?? {});
    const { mode, identity, wasBlank } = await deliver(work, goal, composer, privateState);
    if (composer.sent) runningImages.set(privateState, composer.sent);
    if (wasBlank || !stays) nodeIdentity.set(privateState, identity);
    if (!stays) tookOver.set(privateState, identity !== undefined || undefined);
    if (work.vitals) rememberCondition(work.vitals, privateState);
    rememberEndpoints(access, privateState);
    askedImages.set(privateState, imagesOf(documents));
    sighting.set(privateState, undefined);
    return mode;
  });
}

/** Configures a blank node, upgrades, and changes a configured one. A node that is wiped meanwhile starts over. */
async function deliver(
  work: Work,
  goal: Goal,
  composer: Composer,
  privateState: PrivateState,
): Promise<Delivered & { wasBlank: boolean }> {
  const { stays, upgrade } = goal;
  const delivery: Delivery = { ...goal, compose: (configs) => composer.compose(configs) };
  const wasBlank = await configureIfBlank(work, delivery, async () => {
    if (stays) await prepareWiped(work, composer, privateState);
  });
  if (wasBlank && stays)
    work.context.warn(
      `Node ${work.client.name} was in maintenance mode, and was configured over unverified TLS.`,
    );
  const finish = await upgrade?.(work, { isNew: wasBlank });

  const mode = goal.mode === "staged_if_needing_reboot" ? "auto" : goal.mode;
  let delivered: Delivered = { mode, identity: undefined };
  try {
    if (!wasBlank && !goal.isThere)
      delivered = await reconfigure(work, delivery, { alwaysWaits: upgrade !== undefined });
  } catch (error) {
    if (!(error instanceof Wiped)) throw error;
    work.rollout.update(work.task, { hasTurn: false, isTouched: false });
    work.vitals = undefined;
    return deliver(work, goal, composer, privateState);
  }
  await finish?.();
  return { ...delivered, wasBlank };
}

/** Runs before a node that was configured once is sent its secrets over unverified TLS. */
async function prepareWiped(work: Work, composer: Composer, privateState: PrivateState): Promise<void> {
  if (!sighting.get(privateState)?.isBlank) {
    throw new Error(
      `Node ${work.client.name} is in maintenance mode, which the plan did not know, so it was sent nothing.\n` +
        "It cannot prove who it is, and its configuration holds secrets. If it is your machine, plan again with a refresh.",
    );
  }
  // Under a new host name it could not join while its old self is a member.
  await removeDeadMember(work, lastSeen.get(privateState)?.memberId);
  await composer.catchUp();
}

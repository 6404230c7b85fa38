// The create and the update of a resource that holds a node's configuration.
import type { PrivateState } from "terrasmith";
import type { ChangeContext } from "../client.js";
import { type Images, imagesOf, versionOf, withImages } from "../machine-config/kubernetes-images.js";
import { parseConfig } from "../machine-config/patch.js";
import { printYaml } from "../machine-config/print-yaml.js";
import { isControlPlane } from "../machine-config/settings.js";
import type { Mapping } from "../machine-config/tree.js";
import type { Access } from "../node-session.js";
import { redactSecrets } from "../patches.js";
import { Wiped, type Work, workOnNode } from "../rollout/work.js";
import { configureIfBlank, type Delivery, type Mode, reconfigure } from "./configure.js";
import { assertNoSkippedMinor, imagesToKeep } from "./kubernetes-version.js";
import {
  askedImages,
  lastSeen,
  nodeIdentity,
  noteControlPlane,
  rememberEndpoints,
  rememberVitals,
  runningImages,
  sighting,
  tookOver,
} from "./memory.js";
import { removeDeadMember } from "./remains.js";

export interface Goal extends Pick<Delivery, "mode" | "newOwner"> {
  readonly text: string;
  readonly documents: readonly Mapping[];
  /** The configuration that this resource applied last, unless that is write-only. */
  readonly previous: string | undefined;
  readonly ignoresKubernetes?: boolean;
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
  const { privateState, warn, redact } = context;
  const { stays, documents, upgrade } = goal;
  // A replacement is given the old object's private state, and another address may be another machine.
  if (!stays) for (const value of [lastSeen, runningImages, sighting]) value.set(privateState, undefined);
  const remembered = stays ? askedImages.get(privateState) : undefined;
  const asked = goal.previous === undefined ? remembered : imagesOf(parseConfig(goal.previous));
  const role = isControlPlane(documents) ? "controlplane" : "worker";
  if (role === "controlplane") noteControlPlane(access, access.endpoint);

  return workOnNode(access, { role, isMissing: stays }, context, async (work) => {
    let sent: Images | undefined;
    let finish: (() => Promise<void>) | undefined;
    const delivery: Delivery = {
      ...goal,
      compose(active) {
        const current = active === undefined ? undefined : parseConfig(active);
        if (current) redactSecrets(current, redact);
        const running = current
          ? imagesOf(current)
          : (runningImages.get(privateState) ?? (stays ? asked : undefined) ?? {});
        const wanted = imagesOf(documents);
        const kept = imagesToKeep({ wanted, asked, running, isIgnored: goal.ignoresKubernetes ?? false });
        sent = { ...wanted, ...kept };
        const [from, to] = [running, sent].map((images) => versionOf(images["kube-apiserver"]));
        if (work.vitals?.members) assertNoSkippedMinor(from, to);
        return Object.keys(kept).length > 0 ? printYaml(withImages(documents, kept)) : goal.text;
      },
    };

    async function beforeFirst(): Promise<void> {
      if (!stays) return;
      if (!sighting.get(privateState)?.isBlank) {
        throw new Error(
          `Node ${work.client.name} is in maintenance mode, which the plan did not know, so it was sent nothing.\n` +
            "It cannot prove who it is, and its configuration holds secrets. If it is your machine, plan again with a refresh.",
        );
      }
      // Under a new host name it could not join while its old self is a member.
      await removeDeadMember(work, lastSeen.get(privateState)?.memberId);
    }

    async function deliver(): Promise<{ mode: Mode; identity?: string | undefined; wasBlank: boolean }> {
      const usual = goal.mode === "staged_if_needing_reboot" ? "auto" : goal.mode;
      const isNew = await configureIfBlank(work, delivery, beforeFirst);
      if (isNew && stays)
        warn(`Node ${work.client.name} was in maintenance mode, and was configured over unverified TLS.`);
      finish = await upgrade?.(work, { isNew });
      if (isNew || goal.isThere) return { mode: usual, wasBlank: isNew };
      try {
        return {
          ...(await reconfigure(work, delivery, { alwaysWaits: upgrade !== undefined })),
          wasBlank: false,
        };
      } catch (error) {
        if (!(error instanceof Wiped)) throw error;
        work.rollout.update(work.task, { hasTurn: false, isTouched: false });
        work.vitals = undefined;
        return deliver();
      }
    }

    const { mode, identity, wasBlank } = await deliver();
    await finish?.();
    if (sent) runningImages.set(privateState, sent);
    if (wasBlank || !stays) nodeIdentity.set(privateState, identity);
    if (!stays) tookOver.set(privateState, identity !== undefined || undefined);
    if (work.vitals) rememberVitals(work.vitals, privateState);
    rememberEndpoints(access, privateState);
    askedImages.set(privateState, imagesOf(documents));
    sighting.set(privateState, undefined);
    return mode;
  });
}

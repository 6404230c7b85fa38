// Upgrades a node's Talos: pull, drain, install, reboot, uncordon.
import { createHash } from "node:crypto";
import { isTransient, NotYet } from "../../api/failures.js";
import {
  install,
  installAndReboot,
  prePull,
  pullInstaller,
  type RebootKind,
  reboot,
} from "../../api/installer.js";
import { Notes } from "../../api/meta.js";
import { readSchematic } from "../../api/resources.js";
import { isHealthy } from "../../api/services.js";
import { minorOf, releaseOf, schematicOf } from "../../api/versions.js";
import { hasHealthyKubelet, type Vitals } from "../../api/vitals.js";
import { Drainer } from "../../common/rollout/drainer.js";
import {
  awaitReboot,
  endTurn,
  look,
  orderReboot,
  passGate,
  quorumGate,
  takeTurn,
} from "../../common/rollout/turn.js";
import type { Work } from "../../common/rollout/work.js";
import { mayAnswer } from "./first-answer.js";
import { needsUpgrade } from "./image.js";

export interface Target {
  readonly image: string | undefined;
  readonly previous: string | undefined;
  readonly mode: RebootKind;
  readonly drains: boolean;
  readonly kubeconfig: string | undefined;
  /** Called when the node runs the image. */
  onUpgraded(): void;
}

const NO_DRAIN = "To upgrade without a drain, set drain_on_upgrade = false.";

const shortName = (image: string | undefined): string =>
  createHash("sha256")
    .update(image ?? "")
    .digest("hex")
    .slice(0, 12);

/**
 * Upgrades the node if it needs that. A note on the node says that an upgrade is under way, because Terraform saves
 * nothing of a run that is killed. What is left to do of such a one is given back.
 */
export async function upgradeTalos(
  work: Work,
  target: Target,
  { isNew }: { isNew: boolean },
): Promise<(() => Promise<void>) | undefined> {
  const { client, until, rollout, task } = work;
  const { image } = target;
  if (isNew && !(await mayAnswer(work))) {
    work.context.warn(
      "A worker took its configuration, but has not answered since, as it cannot before a control plane node runs.\n" +
        `Node ${task.name} was not waited for. If it does not run its image, the next plan will show an upgrade.`,
    );
    return undefined;
  }
  const { vitals, note, schematic } = await until(`node ${client.name} to answer`, async () => {
    const vitals = await look(work);
    if (vitals.stage === "installing") throw new NotYet("It is still installing Talos.");
    const [notes, schematic] = await Promise.all([Notes.read(client), readSchematic(client)]);
    return { vitals, note: notes.get("upgrade"), schematic };
  });
  const [bootId, noted] = note?.split(":") ?? [];
  const hasRebooted = noted === shortName(image) && bootId !== vitals.bootId;
  const previous = isNew
    ? undefined
    : hasRebooted && !isOtherSchematic(image, schematic)
      ? image
      : target.previous;
  const drainer = new Drainer(work, target.kubeconfig, NO_DRAIN);

  if (image !== undefined && needsUpgrade(image, previous, { version: vitals.version, schematic })) {
    await upgrade(work, { ...target, image }, drainer, { isNew, vitals });
    return undefined;
  }
  if (note === undefined) return undefined;
  rollout.update(task, { isMissing: task.role === "worker" && rollout.limits("worker") });
  return async () => {
    task.isTouched = true;
    const { nodename } = await until(`node ${client.name} to be healthy after its upgrade`, async () =>
      assertServing(await look(work)),
    );
    if (target.drains) await drainer.finish(nodename);
    await until(`node ${client.name} to answer`, () => setNote(work, undefined));
    endTurn(work);
  };
}

const isOtherSchematic = (image: string | undefined, schematic: string | undefined): boolean =>
  schematic !== undefined && (schematicOf(image ?? "") ?? schematic) !== schematic;

function assertServing(vitals: Vitals): Vitals {
  if (vitals.memberId && !vitals.members) throw new NotYet("etcd is not healthy yet.");
  if (vitals.nodename === undefined || hasHealthyKubelet(vitals)) return vitals;
  throw new NotYet("The kubelet is not healthy yet.");
}

async function setNote({ client }: Work, note: string | undefined): Promise<void> {
  await (await Notes.read(client)).set("upgrade", note);
}

async function upgrade(
  work: Work,
  target: Target & { image: string },
  drainer: Drainer,
  { isNew, vitals }: { isNew: boolean; vitals: Vitals },
): Promise<void> {
  const { client, until, rollout, task } = work;
  const { image, mode } = target;
  const hasLifecycle = minorOf(vitals.version) >= 13;
  // The upgrade may be the repair of the container runtime.
  const store = isHealthy(vitals.services.find(({ id }) => id === "cri")) ? "disk" : "memory";
  const pulled = await until(`node ${client.name} to pull ${image}`, async () => {
    if (hasLifecycle) return pullInstaller(client, image, store);
    if (store === "disk") await prePull(client, image, "system");
    return image;
  });

  const gate = quorumGate(work, { isNew });
  const before = await takeTurn(work, gate);
  let isRebooting = false;
  async function order(): Promise<void> {
    isRebooting = true;
    // Talos's own check would refuse a broken node its repair, a new one its first upgrade, and the user the risk.
    const force =
      task.role === "controlplane" &&
      (!before.members || (isNew && before.members.length === 2) || !rollout.settings.isOn);
    await (hasLifecycle ? reboot(client, mode) : installAndReboot(client, image, mode, force)).catch(
      (error: unknown) => {
        isRebooting = isTransient(error);
        throw error;
      },
    );
  }

  try {
    await until(`node ${client.name} to answer`, () => setNote(work, `${before.bootId}:${shortName(image)}`));
    // A new node has no pods worth moving, and perhaps no Kubernetes yet.
    if (target.drains && !isNew) await drainer.drain(before);
    if (hasLifecycle)
      await until(`node ${client.name} to install ${image}`, () => install(client, pulled, store));
    await passGate(work, gate);
    await orderReboot(work, before, order);
    await awaitReboot(work, before, (now) => {
      if ((releaseOf(image) ?? now.version) === now.version) return;
      isRebooting = false;
      throw new Error(
        `Node ${client.name} came back with Talos ${now.version}, and not ${releaseOf(image)}.\n` +
          "The installer failed, or the new Talos did not boot. talosctl dmesg or the console shows why.",
      );
    });
  } catch (error) {
    if (!isRebooting && (await drainer.undo())) await setNote(work, undefined).catch(() => {});
    throw error;
  }
  target.onUpgraded();
  await drainer.finish();
  await until(`node ${client.name} to answer`, () => setNote(work, undefined));
  endTurn(work);
}

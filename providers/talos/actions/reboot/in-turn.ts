import { type RebootKind, reboot } from "../../api/installer.js";
import type { ChangeContext } from "../../common/client.js";
import { noteControlPlane } from "../../common/node/memory.js";
import { accessOf } from "../../common/node-address.js";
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
import { type Work, workOnNode } from "../../common/rollout/work.js";

type Reboots = Omit<Parameters<typeof accessOf>[0], "node"> & {
  readonly nodes: readonly string[];
  readonly reboot_mode: RebootKind;
  readonly drain: boolean;
  readonly kubeconfig?: string | undefined;
  readonly kubeconfig_wo?: string | undefined;
};

type Progress = (message: string) => void;

export async function rebootInTurn(
  config: Reboots,
  progress: Progress,
  context: ChangeContext,
): Promise<void> {
  const all = [...new Set(config.nodes)].map((node) => accessOf({ ...config, node }));
  // Any of them may be a control plane node, which can issue the kubeconfig for a worker's drain.
  for (const access of all.toReversed()) noteControlPlane(access, access.endpoint);
  for (const [index, access] of all.entries()) {
    await workOnNode(access, { role: "worker" }, context, (work) =>
      rebootNode(work, config, (message) =>
        progress(`${work.task.name} (${index + 1} of ${all.length}): ${message}`),
      ),
    );
  }
}

async function rebootNode(work: Work, config: Reboots, progress: Progress): Promise<void> {
  const { client, until } = work;
  progress("waiting for its turn.");
  await until(`node ${client.name} to answer`, () => look(work));
  const gate = quorumGate(work);
  const before = await takeTurn(work, gate);
  const drainer = new Drainer(
    work,
    config.kubeconfig_wo || config.kubeconfig,
    "To reboot without a drain, set drain = false.",
  );
  try {
    if (config.drain) {
      progress("draining.");
      await drainer.drain(before);
    }
    await passGate(work, gate);
  } catch (error) {
    await drainer.undo();
    throw error;
  }
  progress("rebooting.");
  await orderReboot(work, before, () => reboot(client, config.reboot_mode));
  await awaitReboot(work, before);
  await drainer.finish();
  endTurn(work);
  progress("back and healthy.");
}

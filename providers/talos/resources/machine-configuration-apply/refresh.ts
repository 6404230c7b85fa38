import type { Context, PrivateState, State } from "terrasmith";
import { releaseOf } from "../../api/versions.js";
import { defaultInstaller } from "../../common/machine-config/generate/defaults.js";
import { lastSeen } from "../../common/node/memory.js";
import { refreshNode } from "../../common/node/refresh.js";
import type { applySchema } from "./schema.js";

/** Looks at the node, and warns of another Talos, which this resource cannot change. */
export async function refresh(
  state: State<typeof applySchema>,
  context: Context & { privateState: PrivateState },
): Promise<void> {
  const before = lastSeen.get(context.privateState)?.version;
  const { version } = (await refreshNode(state, context)) ?? {};
  if (!version) return;
  const installer = /^ +image: +["']?(\S*installer[/:][^\s"']*)/m.exec(
    state.machine_configuration ?? "",
  )?.[1];
  // Machines that boot a disk image never use the default installer, so only a chosen one says what should run.
  const chosen = [13, 14].map(defaultInstaller).includes(installer ?? "") ? undefined : releaseOf(installer);
  const expected = chosen ?? before ?? version;
  if (expected === version) return;
  context.warn(
    `Node ${state.node} runs Talos ${version}, ${chosen ? "but its configuration installs" : "and ran"} ${expected}.\n` +
      "talos_machine_configuration_apply never changes a node's Talos. To manage the version, move to talos_machine and set its image.",
  );
}

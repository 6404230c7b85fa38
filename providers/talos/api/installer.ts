// The calls that put another Talos on a node.
import { GrpcError } from "../../shared/net/transport.js";
import { isFromTransport, NotYet, unlessUnimplemented } from "./failures.js";
import { RebootMode } from "./generated/upgrade.js";
import { methods } from "./methods.js";
import type { NodeClient } from "./node-client.js";

export type RebootKind = keyof typeof RebootMode;

/** A node answers only once it has pulled the image. The operation's timeout usually comes first. */
const PULL_TIMEOUT = 2 * 3_600_000;
const NAMESPACES = { system: 1, pods: 2 };
/** Where a node can keep an installer: on its disk, through the container runtime of Kubernetes, or in its memory. */
const STORES = {
  disk: { driver: 1, namespace: NAMESPACES.system },
  memory: { driver: 0, namespace: NAMESPACES.system },
};

export type Store = keyof typeof STORES;

/** A node gives a wrong image the same codes as a passing fault, but has already retried what may pass. */
async function once<T>(failure: string, call: () => Promise<T>): Promise<T> {
  try {
    return await call();
  } catch (error) {
    if (!(error instanceof GrpcError) || isFromTransport(error)) throw error;
    if (["UNAVAILABLE", "DEADLINE_EXCEEDED", "CANCELLED"].includes(error.code)) throw error;
    if (/already in progress|etcd|upgrade mutex|RST_STREAM/.test(error.details))
      throw new NotYet(error.message);
    throw new Error(`${failure}: ${error.details}`);
  }
}

/** Has the node pull an image now, if its Talos can, so that a wrong one shows before anything changes. */
export function prePull(
  client: NodeClient,
  reference: string,
  use: keyof typeof NAMESPACES,
): Promise<unknown> {
  const request = { namespace: NAMESPACES[use], reference };
  return once(`Node ${client.name} cannot pull ${reference}`, () =>
    client.call(methods.imagePull, request, PULL_TIMEOUT).catch(unlessUnimplemented),
  );
}

/** From Talos 1.13. Gives the name under which the node keeps the installer. */
export function pullInstaller(client: NodeClient, reference: string, store: Store): Promise<string> {
  return once(`Node ${client.name} cannot pull ${reference}`, async () => {
    let pulled = reference;
    for await (const { name } of client.stream(
      methods.pull,
      { store: STORES[store], reference },
      PULL_TIMEOUT,
    )) {
      pulled = name || pulled;
    }
    return pulled;
  });
}

/** From Talos 1.13. Runs an installer that was pulled. The node goes on with the old Talos until it reboots. */
export function install(client: NodeClient, image: string, store: Store): Promise<void> {
  const failure = `Node ${client.name} cannot install ${image}`;
  return once(failure, async () => {
    let lastLines: string[] = [];
    const request = { store: STORES[store], source: { image } };
    for await (const { progress } of client.stream(methods.install, request, PULL_TIMEOUT)) {
      if (progress?.message) lastLines = [...lastLines.slice(-4), progress.message.trim()];
      if (progress?.exitCode === 0) return;
      if (progress?.exitCode) {
        throw new Error(
          `${failure}: the installer ended with code ${progress.exitCode}.\n${lastLines.join("\n")}`,
        );
      }
    }
    throw new NotYet(`The installer on node ${client.name} ended without a result.`);
  });
}

/** Up to Talos 1.12. Starts an install and a reboot. `force` skips Talos's own check of etcd. */
export function installAndReboot(
  client: NodeClient,
  image: string,
  mode: RebootKind,
  force: boolean,
): Promise<unknown> {
  const request = { image, preserve: true, force, rebootMode: RebootMode[mode] };
  return once(`Node ${client.name} cannot install ${image}`, () =>
    client.call(methods.upgrade, request, PULL_TIMEOUT),
  );
}

export function reboot(client: NodeClient, mode: RebootKind): Promise<unknown> {
  return client.call(methods.reboot, { mode: RebootMode[mode] });
}

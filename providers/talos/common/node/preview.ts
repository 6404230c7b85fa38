// What a plan says of a change to a node's configuration. It names settings by their paths, and shows no value.
import type { PrivateState, Unknown } from "terrasmith";
import { minorOf } from "../../api/versions.js";
import { installerOf } from "../machine-config/check/versions.js";
import { type Images, imagesOf, versionOf, withImages } from "../machine-config/kubernetes-images.js";
import { changedSettings, isControlPlane, needsReboot } from "../machine-config/settings.js";
import type { Mapping } from "../machine-config/tree.js";
import type { Delivery } from "./configure.js";
import { assertNoSkippedMinor, imagesToKeep, olderParts } from "./kubernetes-version.js";
import { lastSeen, type Remembering, runningImages, sighting } from "./memory.js";
import type { Standing } from "./standing.js";

const MOST_PATHS = 30;

const listed = (paths: readonly string[]): string =>
  [
    ...paths.slice(0, MOST_PATHS),
    ...(paths.length > MOST_PATHS ? [`${paths.length - MOST_PATHS} more`] : []),
  ].join(", ");

export interface Change {
  readonly node: string;
  readonly standing: Standing;
  /** Whether the user has changed the configuration. */
  readonly isChanged: boolean;
  readonly mode: Delivery["mode"] | Unknown;
  readonly documents: readonly Mapping[];
  /** What the node has: as this run found it, or else as the state has it. */
  readonly current: readonly Mapping[] | undefined;
  readonly asked: Images | undefined;
  readonly ignoresKubernetes?: boolean;
  /** Whether the resource upgrades Talos by an attribute of its own. */
  readonly managesImage?: boolean;
}

/** Warns of what an apply will do to a node's configuration, and refuses to skip a version of Kubernetes. */
export function previewChange(change: Change, context: Remembering): void {
  const { warn, privateState } = context;
  const { node, standing, isChanged, current } = change;
  const documents = asSent(change, context);
  if (!isChanged && standing !== "edited" && standing !== "staged") return;
  const paths = current && changedSettings(current, documents);
  if (standing === "staged" && !isChanged && paths?.length !== 0) {
    warn(
      `Node ${node} has a staged change that still waits for its reboot.\nIt changes: ${listed(paths ?? [])}. The action talos_reboot applies it.`,
    );
  }
  if (!isChanged && standing !== "edited") return;
  if (paths?.length === 0 && isChanged && change.mode !== "reboot") return;

  const isAlwaysLive = minorOf(lastSeen.get(privateState)?.version) >= 14;
  const reasons = paths?.filter((path) => needsReboot(path) && !isAlwaysLive);
  const { outcome, reboots } = outcomeOf(change.mode, reasons);
  warn(
    [
      `Node ${node} ${outcome}.`,
      !isChanged && "Its configuration was edited or staged outside Terraform, and is put back.",
      paths?.length && `These settings change: ${listed(paths)}.`,
      reasons?.length && `These need a reboot: ${listed(reasons)}.`,
      reboots && orderOf(isControlPlane(documents), privateState),
    ]
      .filter(Boolean)
      .join("\n"),
  );
  if (current && !change.managesImage && installerOf(current) !== installerOf(documents)) {
    warn(
      `The new installer image does not upgrade node ${node}.\nTalos reads it only when it installs a blank machine. To upgrade, set image of a talos_machine.`,
    );
  }
}

/** The documents with the images of Kubernetes that the node will get. */
function asSent(
  { node, documents, asked, isChanged, ignoresKubernetes = false }: Change,
  { warn, privateState }: Remembering,
): readonly Mapping[] {
  const wanted = imagesOf(documents);
  const running = runningImages.get(privateState) ?? asked ?? {};
  const seen = sighting.get(privateState);
  const staged = seen?.stagedImages;
  const kept = imagesToKeep({ wanted, asked, running, staged, isIgnored: ignoresKubernetes });
  const [stays] = Object.values(kept);
  if (stays && !ignoresKubernetes) {
    warn(
      `Node ${node} runs Kubernetes ${versionOf(stays)}, which its configuration here does not say.\nIt stays at that version. Set kubernetes_version to match.`,
    );
  }
  const sent = { ...wanted, ...kept };
  const [from, to] = [running, sent].map((images) => versionOf(images["kube-apiserver"]));
  if (isChanged && seen && lastSeen.get(privateState)?.memberCount) assertNoSkippedMinor(from, to);
  const [older] = olderParts(sent, running);
  if (older) {
    warn(
      `Kubernetes on node ${node} will be downgraded from ${versionOf(running[older])} to ${versionOf(sent[older])}.\n` +
        "Unless that is to undo an upgrade that failed, set the version that the cluster runs.",
    );
  }
  return withImages(documents, kept);
}

function outcomeOf(
  mode: Change["mode"],
  reasons: readonly string[] | undefined,
): { outcome: string; reboots?: true } {
  if (mode === "reboot") return { outcome: "will reboot", reboots: true };
  const staged = { outcome: "will have a change staged until its next reboot" };
  if (mode === "staged") return staged;
  if (reasons?.length === 0 || (!reasons && mode === "no_reboot"))
    return { outcome: "will be reconfigured while it runs" };
  if (mode === "staged_if_needing_reboot")
    return reasons ? staged : { outcome: "will be reconfigured, or have the change staged" };
  if (mode === "no_reboot") return { outcome: "will refuse this change, since apply_mode is no_reboot" };
  return {
    outcome: reasons && mode === "auto" ? "will reboot" : "will be reconfigured, and may reboot",
    reboots: true,
  };
}

/** A sentence on how the node's reboot is ordered among the others. */
export function orderOf(controlPlane: boolean, privateState: PrivateState): string {
  if (!controlPlane)
    return "Workers go down together, unless max_unavailable_workers in the provider block limits them.";
  const count = lastSeen.get(privateState)?.memberCount;
  if (count === 1) return "It is the only control plane node, so the Kubernetes API is down meanwhile.";
  return count === 2
    ? "etcd has two members and would lose its quorum, so this is refused unless rolling_updates is false."
    : "Control plane nodes go one at a time, unless rolling_updates is false.";
}

// What a plan says will happen to a node. It names settings by their paths, and shows no value.
import { type Context, isUnknown, type PrivateState, type Unknown } from "terrasmith";
import { shareCertificate } from "../../api/credentials.js";
import { minorOf } from "../../api/versions.js";
import { decodePem } from "../client-configuration.js";
import { installerOf } from "../machine-config/check/versions.js";
import { type Images, imagesOf, versionOf, withImages } from "../machine-config/kubernetes-images.js";
import { changedSettings, fingerprint, isControlPlane, needsReboot } from "../machine-config/settings.js";
import type { Mapping } from "../machine-config/tree.js";
import { accessOf, sameAddress } from "../node-address.js";
import type { Delivery } from "./configure.js";
import { assertNoSkippedMinor, imagesToKeep } from "./kubernetes-version.js";
import { lastSeen, rememberEndpoints, runningImages, sighting } from "./memory.js";
import type { Configured, Managed } from "./schema.js";

type Planning = Pick<Context, "warn"> & { readonly privateState: PrivateState };

const MOST_PATHS = 30;

const listed = (paths: readonly string[]): string =>
  [
    ...paths.slice(0, MOST_PATHS),
    ...(paths.length > MOST_PATHS ? [`${paths.length - MOST_PATHS} more`] : []),
  ].join(", ");

/** How a node stands to the configuration that it should have. */
export type Standing = "same" | "wiped" | "edited" | "staged";

/** By the latest refresh. A node that did not answer counts as the same. */
export function standingOf(
  documents: readonly Mapping[],
  isStaging: boolean,
  privateState: PrivateState,
): Standing {
  const { isBlank, active, staged } = sighting.get(privateState) ?? {};
  if (isBlank) return "wiped";
  if (active === undefined) return "same";
  const wanted = fingerprint(documents);
  if (active === wanted && (staged ?? wanted) === wanted) return "same";
  // Before Talos 1.10 a node does not show what it has staged.
  const isHidden = minorOf(lastSeen.get(privateState)?.version) < 10;
  return isStaging && (staged === wanted || isHidden) ? "staged" : "edited";
}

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
export function previewChange(change: Change, context: Planning): void {
  const { warn, privateState } = context;
  const { node, standing, isChanged, current } = change;
  const documents = asSent(change, context);
  const paths = current && changedSettings(current, documents);
  if (standing === "staged" && !isChanged) {
    warn(
      `Node ${node} has a staged change that still waits for its reboot.\nIt changes: ${listed(paths ?? [])}. The action talos_reboot applies it.`,
    );
  }
  if (!isChanged && standing !== "edited") return;
  if (paths?.length === 0 && isChanged && change.mode !== "reboot") return;

  const reasons = paths?.filter(
    (path) => needsReboot(path) && !(minorOf(lastSeen.get(privateState)?.version) >= 14),
  );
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

export function previewWiped(node: string, { warn }: Planning): void {
  warn(
    `Node ${node} is in maintenance mode, as after a wipe, and will be configured again.\n` +
      "It cannot prove who it is, so its configuration and the secrets in it go over unverified TLS. Apply only if you know that this is your machine.",
  );
}

/** The documents with the images of Kubernetes that the node will get. */
function asSent(
  { node, documents, asked, isChanged, ignoresKubernetes = false }: Change,
  { warn, privateState }: Planning,
): readonly Mapping[] {
  const wanted = imagesOf(documents);
  const running = runningImages.get(privateState) ?? asked ?? {};
  const kept = imagesToKeep({ wanted, asked, running, isIgnored: ignoresKubernetes });
  const [stays] = Object.values(kept);
  if (stays && !ignoresKubernetes) {
    warn(
      `Node ${node} runs Kubernetes ${versionOf(stays)}, which its configuration here does not say.\nIt stays at that version. Set kubernetes_version to match.`,
    );
  }
  const [from, to] = [running, { ...wanted, ...kept }].map((images) => versionOf(images["kube-apiserver"]));
  if (isChanged && sighting.get(privateState) && lastSeen.get(privateState)?.memberCount)
    assertNoSkippedMinor(from, to);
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

/** Warns of what a new address or new credentials mean for a node that the resource has configured. */
export function previewAccess(
  config: Configured,
  state: Managed,
  wasControlPlane: boolean,
  { warn }: Planning,
): void {
  const { node, endpoint = node, client_configuration: credentials } = config;
  const moves = isUnknown(node) || !sameAddress(node, state.node);
  if (moves || isUnknown(endpoint) || !sameAddress(endpoint, state.endpoint ?? state.node)) {
    const target = isUnknown(node) ? "an address that is not known yet" : node;
    const kept = wasControlPlane
      ? "still holds the cluster's keys, and stays a member of etcd"
      : "keeps its configuration and the cluster's tokens";
    warn(
      (moves
        ? `The configuration of node ${state.node} will go to ${target}.\nIf that is another machine, the old one is not reset: it ${kept}. To retire it, replace this resource with on_destroy.reset. `
        : `Node ${state.node} will be sent its configuration through another endpoint.\n`) +
        "A machine there that is in maintenance mode gets the configuration over unverified TLS.",
    );
  }

  const before = state.client_configuration?.ca_certificate;
  const now = isUnknown(credentials) ? credentials : credentials?.ca_certificate;
  if (before === undefined || now === undefined) return;
  if (isUnknown(now) || !shareCertificate(decodePem(before), decodePem(now))) {
    warn(
      `Node ${state.node} will be locked out if its cluster's secrets are being replaced.\n` +
        `Its certificate authority is ${isUnknown(now) ? "not known until the apply" : "now another"}. A node trusts only the one that it was configured with, and refuses all other credentials until it is wiped.`,
      { path: "client_configuration" },
    );
  }
}

/** The `planDestroy` of both resources. */
export function previewDestroy(
  state: Managed,
  context: Planning & { refuseRecreation(reason: string): void },
): void {
  const { warn, privateState } = context;
  if (state.client_configuration) rememberEndpoints(accessOf(state), privateState);
  if (state.on_destroy?.reset) {
    warn(`Node ${state.node} will be reset, which wipes its configuration and data.`);
    if (!state.on_destroy.reboot)
      context.refuseRecreation(
        `The reset would halt node ${state.node}, and nothing could configure it again.`,
      );
  } else if ((lastSeen.get(privateState)?.memberCount ?? 0) > 1) {
    warn(
      `Node ${state.node} is not reset, and stays a member of etcd with the cluster's keys.\n` +
        "To take it out of a cluster that lives on, first apply on_destroy = { reset = true }, or list it in dead_nodes in the provider block if the machine is gone.",
    );
  }
}

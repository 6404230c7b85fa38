// The plan of a resource that holds a node's configuration.
import { isUnknown, known, type PrivateState } from "terrasmith";
import { imagesOf } from "../machine-config/kubernetes-images.js";
import { parseConfig } from "../machine-config/patch.js";
import { isControlPlane } from "../machine-config/settings.js";
import type { Mapping } from "../machine-config/tree.js";
import { accessOf, isSameNode, sameAddress } from "../node-address.js";
import { askedImages, lastSeen, type Remembering, sighting } from "./memory.js";
import { observe, takeActiveConfig } from "./observe.js";
import { type Change, previewChange } from "./preview.js";
import { previewAddress, previewCredentials, previewWiped } from "./preview-access.js";
import { type Stored, wouldBeReset } from "./refresh.js";
import type { Configured } from "./schema.js";
import { type Standing, standingOf } from "./standing.js";

export interface Subject extends Pick<Change, "isChanged" | "mode" | "ignoresKubernetes" | "managesImage"> {
  /** Undefined while it is unknown. */
  readonly documents: readonly Mapping[] | undefined;
  readonly isStaging?: boolean;
  /** Whether the resource has yet to take the node over, as after an import. */
  readonly isImported?: boolean;
}

type Planning = Remembering & { readonly config: Configured; readonly refreshed: boolean };

/** Says what will happen to a stored resource's node, and gives how it stands to its configuration. */
export async function planNode(state: Stored, subject: Subject, context: Planning): Promise<Standing> {
  const { config, privateState, warn } = context;
  const { documents, isChanged, isStaging = false } = subject;
  const isWiped = sighting.get(privateState)?.isBlank ?? false;
  if (!state.client_configuration && !isWiped) await observeInPlan(state, subject, context);

  const active = takeActiveConfig(accessOf(state));
  const text = state.machine_configuration;
  const stored = text === undefined ? undefined : isChanged ? parseConfig(text) : documents;
  const isMember = lastSeen.get(privateState)?.memberId !== undefined;
  previewAddress(config, state, isMember || isControlPlane(stored ?? documents ?? []), context);
  previewCredentials(config, state, context);
  if (isWiped) {
    previewWiped(state.node, context);
    return "wiped";
  }
  if (!documents) {
    warn(
      `Node ${state.node} may be reconfigured, and may reboot.\nIts configuration is not known until the apply.`,
    );
    return "same";
  }
  const standing = standingOf(documents, isStaging, privateState);
  const asked = stored ? imagesOf(stored) : askedImages.get(privateState);
  // The drift of a machine that is left behind is of no account.
  if (isChanged || isUnknown(config.node) || sameAddress(config.node, state.node)) {
    const current = active ?? stored;
    previewChange({ ...subject, node: state.node, standing, documents, current, asked }, context);
  }
  return standing;
}

/** A refresh is given no write-only credentials, but a plan is. */
async function observeInPlan(state: Stored, subject: Subject, context: Planning): Promise<void> {
  const { config, privateState } = context;
  if (!isSameNode(state, config) || !known(config, "client_configuration", "client_configuration_wo")) return;
  const expected = {
    text: state.machine_configuration,
    owner: subject.isImported ? null : state.ownership_mark,
    withSchematic: subject.managesImage ?? false,
  };
  await observe(accessOf({ ...config, node: state.node, endpoint: state.endpoint }), expected, context);
  // This runs again at apply, when nobody reads a warning in time.
  if (sighting.get(privateState)?.isBlank) sighting.set(privateState, undefined);
}

/**
 * Says what a create will do to a node that is running: in a replacement, or after a lost state. Gives what it
 * found of such a node, in the form of a resource's memory.
 */
export async function planNewNode(subject: Subject, context: Planning): Promise<PrivateState | undefined> {
  const { config, refreshed, warn } = context;
  const { documents, managesImage: withSchematic = false } = subject;
  if (!refreshed || !known(config, "node", "endpoint")) return undefined;
  if (wouldBeReset(config)) {
    warn(
      `Node ${config.node} will be reset, which wipes its configuration and data, and then configured again.`,
    );
    return undefined;
  }
  if (!documents || !known(config, "client_configuration", "client_configuration_wo")) return undefined;
  const access = accessOf(config);
  const privateState = new Map<string, unknown>();
  // A machine that does not answer yet is the usual case.
  const quiet = { ...context, privateState, warn: (): void => {} };
  const condition = await observe(access, { text: undefined, owner: null, withSchematic }, quiet);
  const current = takeActiveConfig(access);
  if (current) {
    const change = { ...subject, node: config.node, documents, current, asked: undefined };
    previewChange({ ...change, standing: "same", isChanged: true }, { ...context, privateState });
  }
  return condition && privateState;
}

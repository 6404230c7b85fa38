// The refresh and the plan of a resource that holds a node's configuration.
import { type Context, known, type PrivateState } from "terrasmith";
import { canonicalEndpoint } from "../../api/endpoint.js";
import type { Vitals } from "../../api/vitals.js";
import { imagesOf } from "../machine-config/kubernetes-images.js";
import { parseConfig } from "../machine-config/patch.js";
import { isControlPlane } from "../machine-config/settings.js";
import type { Mapping } from "../machine-config/tree.js";
import { accessOf, isSameNode } from "../node-address.js";
import { askedImages, lastSeen, sighting } from "./memory.js";
import { observe, observeBlankness, takeActiveConfig } from "./observe.js";
import {
  type Change,
  previewAccess,
  previewChange,
  previewWiped,
  type Standing,
  standingOf,
} from "./preview.js";
import type { Configured, Managed } from "./schema.js";

type Refreshing = Context & { readonly privateState: PrivateState };

/** A stored resource, with the configuration that it applied, unless that is write-only. */
type Stored = Managed & { readonly machine_configuration?: string | undefined };

/** The nodes that this run has refreshed, and that their destroy would reset. */
const resetting = new Set<string>();
const keyOf = ({ node, endpoint = node }: Pick<Managed, "node" | "endpoint">): string =>
  [node, endpoint].map(canonicalEndpoint).join();

/** Looks at the node. A resource never leaves the state for what this finds, or fails to find. */
export async function refreshNode(
  state: Stored,
  context: Refreshing,
  { withSchematic = false } = {},
): Promise<Vitals | undefined> {
  if (state.on_destroy?.reset) resetting.add(keyOf(state));
  else resetting.delete(keyOf(state));
  const expected = { text: state.machine_configuration, owner: state.ownership_mark, withSchematic };
  if (state.client_configuration) return observe(accessOf(state), expected, context);
  await observeBlankness(accessOf(state), context);
  return undefined;
}

export interface Subject extends Pick<Change, "isChanged" | "mode" | "ignoresKubernetes" | "managesImage"> {
  /** Undefined while it is unknown. */
  readonly documents: readonly Mapping[] | undefined;
  readonly isStaging?: boolean;
  /** Whether the resource has yet to take the node over, as after an import. */
  readonly isImported?: boolean;
}

type Planning = Refreshing & { readonly config: Configured; readonly refreshed: boolean };

/** Says what will happen to a stored resource's node, and gives how it stands to its configuration. */
export async function planNode(state: Stored, subject: Subject, context: Planning): Promise<Standing> {
  const { config, privateState, warn } = context;
  const { documents } = subject;
  const stays = isSameNode(state, config);
  const isWiped = sighting.get(privateState)?.isBlank ?? false;
  // A refresh is given no write-only credentials, but a plan is.
  if (
    !state.client_configuration &&
    stays &&
    !isWiped &&
    known(config, "client_configuration", "client_configuration_wo")
  ) {
    const owner = subject.isImported ? null : state.ownership_mark;
    const expected = {
      text: state.machine_configuration,
      owner,
      withSchematic: subject.managesImage ?? false,
    };
    await observe(accessOf({ ...config, node: state.node, endpoint: state.endpoint }), expected, context);
    // This runs again at apply, when nobody reads a warning in time.
    if (sighting.get(privateState)?.isBlank) sighting.set(privateState, undefined);
  }

  const active = takeActiveConfig(accessOf(state));
  const text = state.machine_configuration;
  const stored =
    text !== undefined && (!stays || subject.isChanged)
      ? parseConfig(text)
      : text === undefined
        ? undefined
        : documents;
  const wasControlPlane =
    lastSeen.get(privateState)?.memberId !== undefined || isControlPlane(stored ?? documents ?? []);
  previewAccess(config, state, wasControlPlane, context);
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
  const standing = standingOf(documents, subject.isStaging ?? false, privateState);
  const asked = stored ? imagesOf(stored) : askedImages.get(privateState);
  if (stays || subject.isChanged) {
    previewChange(
      { ...subject, node: state.node, standing, documents, current: active ?? stored, asked },
      context,
    );
  }
  return standing;
}

/** Says what a create will do to a node that is running: in a replacement, or after a lost state. */
export async function planNewNode(subject: Subject, context: Planning): Promise<Vitals | undefined> {
  const { config, refreshed } = context;
  const { documents } = subject;
  if (!refreshed || !known(config, "node", "endpoint")) return undefined;
  if (resetting.has(keyOf(config))) {
    context.warn(
      `Node ${config.node} will be reset, which wipes its configuration and data, and then configured again.`,
    );
    return undefined;
  }
  if (!documents || !known(config, "client_configuration", "client_configuration_wo")) return undefined;
  const access = accessOf(config);
  const scratch = new Map<string, unknown>();
  const privateState = {
    get: (key: string) => scratch.get(key),
    set: (key: string, value: unknown) => void scratch.set(key, value),
  };
  // A machine that does not answer yet is the usual case.
  const vitals = await observe(
    access,
    { text: undefined, owner: null },
    { ...context, privateState, warn: () => {} },
  );
  const current = takeActiveConfig(access);
  if (current) {
    const change = { ...subject, node: config.node, documents, current, asked: undefined };
    previewChange({ ...change, standing: "same", isChanged: true }, { ...context, privateState });
  }
  return vitals;
}

import { randomUUID } from "node:crypto";
import {
  type CreateContext,
  isUnknown,
  known,
  type PlanContext,
  type PrivateState,
  type ReadContext,
  type State,
  Unknown,
} from "terrasmith";
import { shape } from "terrasmith/http";
import { parseImage, releaseOf } from "../../api/versions.js";
import type { LazyClient } from "../../common/client.js";
import { isControlPlane } from "../../common/machine-config/settings.js";
import { destroyWarning, plannedDestroyWarning } from "../../common/node/destroy-warning.js";
import { lastSeen, sighting } from "../../common/node/memory.js";
import { planNewNode, planNode } from "../../common/node/plan.js";
import { orderOf } from "../../common/node/preview.js";
import { refreshNode } from "../../common/node/refresh.js";
import { standingOf } from "../../common/node/standing.js";
import { accessOf, checkKnownCredentials, isSameNode, sameAddress } from "../../common/node-address.js";
import { type Configuration, readConfiguration } from "./configuration.js";
import { needsUpgrade, previewImage, type Running } from "./image.js";
import type { schema } from "./schema.js";

type Schema = typeof schema;
type Stored = State<Schema>;
type Computed =
  "id" | "endpoint" | "image" | "machine_configuration_hash" | "destroy_warning" | "ownership_mark";

/** As in siderolabs/talos, `image` takes the version that the node runs, so another one shows as a change. */
export async function read(context: ReadContext<Schema, unknown, never>): Promise<Stored> {
  const state = { ...context.state, destroy_warning: destroyWarning(context.state.on_destroy) };
  const { version } = (await refreshNode(state, context, { withSchematic: true })) ?? {};
  const { image = "" } = state;
  const isOther = version && (releaseOf(image) ?? version) !== version;
  return isOther ? { ...state, image: `${parseImage(image).repository}:${version}` } : state;
}

/** By the latest refresh, or else by the state. */
function runningOf(state: Stored | undefined, privateState: PrivateState): Running {
  const seen = sighting.get(privateState);
  const version = seen && !seen.isBlank ? lastSeen.get(privateState)?.version : releaseOf(state?.image);
  return { version, schematic: seen?.schematic };
}

/** An imported machine has no hash yet. */
const isImported = (state: Stored): boolean => state.machine_configuration_hash === undefined;

function isConfigured({ documents, isChanged }: Configuration, privateState: PrivateState): boolean {
  return !isChanged && standingOf(documents, false, privateState) === "same";
}

export async function plan(
  context: PlanContext<Schema>,
): Promise<Record<Computed, string | Unknown | null | undefined>> {
  const { config, plan, state, privateState, warn } = context;
  const { node, image } = config;
  if (!state) checkKnownCredentials(config, { forUse: true });
  const ignoresKubernetes = plan.ignore_kubernetes_upgrade_drift === true;
  const isKnown = known(
    config,
    "machine_configuration",
    "machine_configuration_wo",
    "ignore_kubernetes_upgrade_drift",
  );
  const configuration = isKnown
    ? readConfiguration(config, state, ignoresKubernetes, context, { check: true })
    : undefined;
  const { documents, isChanged = true } = configuration ?? {};
  const subject = {
    documents,
    isChanged,
    ignoresKubernetes,
    mode: "auto",
    managesImage: image !== undefined,
  } as const;
  const planned = {
    id: node,
    endpoint: config.endpoint ?? node,
    image: image ?? state?.image ?? null,
    destroy_warning: plannedDestroyWarning(plan, state),
  };
  function previewUpgrade(name: string, memory: PrivateState): boolean {
    if (typeof image !== "string") return false;
    const [running, order] = [runningOf(state, memory), orderOf(isControlPlane(documents ?? []), memory)];
    return previewImage({ node: name, image, previous: state?.image, running, order }, context);
  }
  if (!state) {
    const found = await planNewNode(subject, context);
    if (found && !isUnknown(node)) previewUpgrade(node, found);
    return { ...planned, machine_configuration_hash: Unknown, ownership_mark: Unknown };
  }

  await planNode(state, { ...subject, isImported: isImported(state) }, context);
  if (isUnknown(image))
    warn(`Node ${state.node} may be upgraded, and may reboot.\nIts image is not known until the apply.`, {
      path: "image",
    });
  const upgrades = previewUpgrade(state.node, privateState);
  const isUpgrading = sighting.get(privateState)?.isUpgrading;
  if (isUpgrading && !upgrades)
    warn(`An upgrade of node ${state.node} was interrupted, and will be finished.`);

  const stays = isSameNode(state, config) && !isImported(state);
  // Without stored credentials the plan looks at the node itself, and may find drift only when it runs again at apply.
  const mayDrift = !state.client_configuration && isUnknown(plan.machine_configuration_hash);
  // A new image shows as a change by itself.
  const isIdle =
    stays &&
    configuration &&
    isConfigured(configuration, privateState) &&
    !isUpgrading &&
    !(upgrades && image === state.image);
  return {
    ...planned,
    id: !isUnknown(node) && sameAddress(node, state.node) ? state.id : node,
    machine_configuration_hash: isIdle && !mayDrift ? state.machine_configuration_hash : Unknown,
    ownership_mark: state.ownership_mark ?? (stays ? null : Unknown),
  };
}

/** Creates or updates. A change that means nothing to the node calls no node. */
export async function apply(
  context: CreateContext<Schema, LazyClient>,
  state: Stored | undefined,
): Promise<Pick<Stored, Computed>> {
  const { plan, config, privateState, checkpoint } = context;
  const ignoresKubernetes = plan.ignore_kubernetes_upgrade_drift;
  const configuration = readConfiguration(plan, state, ignoresKubernetes, context);
  const { node, endpoint = node } = plan;
  const { image } = config;
  const stays = state !== undefined && isSameNode(state, plan);
  const isOwned = stays && !isImported(state);
  const learned = {
    id: plan.id ?? node,
    endpoint,
    image: plan.image,
    destroy_warning: destroyWarning(plan.on_destroy, state),
    machine_configuration_hash: plan.machine_configuration_hash ?? configuration.hash,
    ownership_mark: state?.ownership_mark ?? (isOwned ? undefined : randomUUID()),
  };
  const isThere = isOwned && isConfigured(configuration, privateState);
  const upgrades =
    image !== undefined &&
    state !== undefined &&
    needsUpgrade(image, state.image, runningOf(state, privateState));
  if (isThere && !upgrades && !sighting.get(privateState)?.isUpgrading) return learned;

  const { converge } = await import("../../common/node/converge.js");
  const { upgradeTalos } = await import("./upgrade.js");
  // A node may turn out to run a Talos that the plan did not see. Putting the image back then needs a plan of its own.
  const mayUpgrade = upgrades || !isOwned || sighting.get(privateState)?.isBlank;
  const target = {
    image: mayUpgrade ? image : undefined,
    previous: stays ? state.image : undefined,
    mode: plan.reboot_mode,
    drains: plan.drain_on_upgrade,
    kubeconfig: plan.kubeconfig_wo || plan.kubeconfig,
    onUpgraded: (): void => (stays ? checkpoint({ image }) : undefined),
  };
  await converge(
    accessOf(plan),
    {
      ...configuration,
      mode: "auto",
      stays,
      isThere,
      ignoresKubernetes,
      previous: state?.machine_configuration,
      newOwner: isOwned ? undefined : learned.ownership_mark,
      upgrade: (work, options) => upgradeTalos(work, target, options),
    },
    context,
  );
  return learned;
}

const text = shape.string();
const flag = shape.boolean();
const configurationApply = shape.object({
  node: text,
  endpoint: text.optional(),
  client_configuration: shape
    .object({ ca_certificate: text, client_certificate: text, client_key: text })
    .optional(),
  machine_configuration: text.optional(),
  on_destroy: shape.object({ reset: flag, graceful: flag, reboot: flag }).optional(),
  ownership_mark: text.optional(),
});

/** The machine that a stored `talos_machine_configuration_apply` stands for. */
export function fromConfigurationApply(state: unknown): Partial<Stored> {
  const moved = configurationApply.read(state);
  return { ...moved, id: moved.node, endpoint: moved.endpoint ?? moved.node };
}

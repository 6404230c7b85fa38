import { randomUUID } from "node:crypto";
import {
  type CreateContext,
  exactlyOneOf,
  isUnknown,
  known,
  type PlanContext,
  type PrivateState,
  type State,
  Unknown,
} from "terrasmith";
import type { LazyClient } from "../../common/client.js";
import { claimOf } from "../../common/node/claim.js";
import { destroyWarning, plannedDestroyWarning } from "../../common/node/destroy-warning.js";
import { isAsStored } from "../../common/node/memory.js";
import type { Subject } from "../../common/node/plan.js";
import { previewCredentials } from "../../common/node/preview-access.js";
import { validateNode } from "../../common/node/schema.js";
import { accessOf, checkKnownCredentials, isSameNode } from "../../common/node-address.js";
import { talos } from "../../provider.js";
import { applySchema } from "./schema.js";
import { keptConfiguration } from "./sources.js";

type Schema = typeof applySchema;
type Stored = State<Schema>;
type Computed =
  | "id"
  | "endpoint"
  | "machine_configuration"
  | "machine_configuration_hash"
  | "resolved_apply_mode"
  | "destroy_warning"
  | "ownership_mark";

const ID = "machine_configuration_apply";

// Nothing here forces replacement and nothing is checkpointed: Terraform would answer either with a
// destroy, which may reset the node.
export const machineConfigurationApply = talos.resource("machine_configuration_apply", {
  description:
    "Applies a machine configuration to a node, whether it is in maintenance mode or configured already. Control plane nodes change one at a time, and a plan shows drift. It can reset the node on destroy.",
  schema: applySchema,
  version: 1,
  upgrade: {
    // The next apply stores the credentials, which version 0 kept as a talosconfig.
    0: ({ mode, node, endpoint, machine_configuration, config_patches }) => ({
      id: ID,
      apply_mode: mode,
      node,
      endpoint,
      machine_configuration_input: machine_configuration,
      machine_configuration:
        Array.isArray(config_patches) && config_patches.length > 0 ? null : machine_configuration,
      config_patches,
    }),
  },
  checks: [
    exactlyOneOf("client_configuration", "client_configuration_wo"),
    exactlyOneOf("machine_configuration_input", "machine_configuration_input_wo"),
  ],
  timeouts: { create: "10m", update: "10m", delete: "10m" },
  claim: claimOf,

  validate: validateNode,
  plan,
  planDestroy: async (context) =>
    (await import("../../common/node/preview-destroy.js")).previewDestroy(context.state, context),

  create: (context) => apply(context, undefined),
  update: (context) => apply(context, context.state),

  async read(context) {
    await (await import("./refresh.js")).refresh(context.state, context);
    return { ...context.state, destroy_warning: destroyWarning(context.state.on_destroy) };
  },

  delete: async (context) =>
    (await import("../../common/node/destroy.js")).destroyNode(context.state, context),
});

const undecided = { resolved_apply_mode: Unknown, machine_configuration_hash: Unknown } as const;

const isStaging = (state: Stored | undefined): boolean =>
  state?.resolved_apply_mode === "staged" || state?.apply_mode === "staged";

async function plan(context: PlanContext<Schema>): Promise<Record<Computed, string | Unknown | null>> {
  const { config, plan, state } = context;
  if (!state) checkKnownCredentials(config, { forUse: true });
  const endpoint = config.endpoint ?? config.node;
  const { apply_mode } = plan;
  const stays = state !== undefined && isSameNode(state, config);
  const planned = {
    id: ID,
    endpoint,
    destroy_warning: plannedDestroyWarning(plan, state),
    ownership_mark: state?.ownership_mark ?? (stays ? null : Unknown),
    resolved_apply_mode: apply_mode === "staged_if_needing_reboot" ? Unknown : apply_mode,
  };
  if (stays && isUnchanged(config, state, context.privateState) && state.apply_mode === apply_mode) {
    previewCredentials(config, state, context);
    const {
      machine_configuration = null,
      machine_configuration_hash = null,
      resolved_apply_mode = null,
    } = state;
    return { ...planned, machine_configuration, machine_configuration_hash, resolved_apply_mode };
  }
  const { planNewNode, planNode } = await import("../../common/node/plan.js");
  const preview = (subject: Subject): Promise<unknown> =>
    state ? planNode(state, subject, context) : planNewNode(subject, context);
  if (!known(config, "machine_configuration_input", "machine_configuration_input_wo", "config_patches")) {
    const { checkPatchesAlone, loadKnownPatches } = await import("../../common/patches.js");
    checkPatchesAlone(await loadKnownPatches("config_patches", config.config_patches), context);
    await preview({ documents: undefined, isChanged: true, mode: apply_mode });
    return { ...planned, ...undecided, machine_configuration: Unknown };
  }
  const { renderConfiguration } = await import("./render.js");
  const { text, hash, documents, check, isStored } = await renderConfiguration(config, state, context);
  check();
  const mode = modeFor(apply_mode, isStored);
  const staging = isStaging(state) && apply_mode === state?.apply_mode;
  const standing = await preview({ documents, isChanged: !isStored, mode, isStaging: staging });
  const machine_configuration = config.machine_configuration_input_wo === undefined ? text : null;
  if (!stays || !isStored || state.apply_mode !== apply_mode) {
    // What is unknown now may turn out to be what is stored.
    const mayBeIdle = isStored && [config.node, endpoint, apply_mode].some(isUnknown);
    return {
      ...planned,
      machine_configuration,
      machine_configuration_hash: hash,
      ...(mayBeIdle && undecided),
    };
  }
  // Without stored credentials the plan looks at the node itself, and may find drift only when it runs again at apply.
  const mayDrift = !state.client_configuration && isUnknown(plan.resolved_apply_mode);
  return {
    ...planned,
    machine_configuration,
    // Older releases of siderolabs/talos stored neither, and that is no reason to call the node.
    machine_configuration_hash:
      state.machine_configuration_hash ?? (machine_configuration === null ? hash : null),
    resolved_apply_mode: hasDrifted(standing) || mayDrift ? Unknown : (state.resolved_apply_mode ?? null),
  };
}

/** Whether the sources and the node are both as the state has them. This usual case needs no YAML to be read. */
function isUnchanged(
  config: PlanContext<Schema>["config"],
  state: Stored,
  privateState: PrivateState,
): boolean {
  return (
    state.client_configuration !== undefined &&
    known(config, "machine_configuration_input", "machine_configuration_input_wo", "config_patches") &&
    config.machine_configuration_input_wo === undefined &&
    keptConfiguration(config, state) !== undefined &&
    isAsStored(privateState)
  );
}

const hasDrifted = (standing: unknown): boolean => standing === "wiped" || standing === "edited";

/** The same configuration is sent again after drift, or in case the machine is another. That is no reason to reboot. */
const modeFor = <Mode>(mode: Mode, isStored: boolean): Mode | "auto" =>
  mode === "reboot" && isStored ? "auto" : mode;

/** Creates or updates: sends the configuration, unless this node was sent it before in the same mode and still has it. */
async function apply(
  context: CreateContext<Schema, LazyClient>,
  state: Stored | undefined,
): Promise<Pick<Stored, Computed>> {
  const { plan, privateState } = context;
  const { renderConfiguration } = await import("./render.js");
  const { standingOf } = await import("../../common/node/standing.js");
  const { text, hash, documents, isStored } = await renderConfiguration(plan, state, context);
  const { node, endpoint = node } = plan;
  const stays = state !== undefined && isSameNode(state, plan);
  const learned = {
    id: ID,
    endpoint,
    machine_configuration: plan.machine_configuration_input_wo === undefined ? text : undefined,
    destroy_warning: destroyWarning(plan.on_destroy, state),
    ownership_mark: state?.ownership_mark ?? (stays ? undefined : randomUUID()),
  };
  const isIdle = stays && isStored && state.apply_mode === plan.apply_mode;
  const machine_configuration_hash = isIdle ? plan.machine_configuration_hash : hash;
  if (isIdle && !hasDrifted(standingOf(documents, isStaging(state), privateState))) {
    return {
      ...learned,
      machine_configuration_hash,
      resolved_apply_mode: plan.resolved_apply_mode ?? state.resolved_apply_mode,
    };
  }

  const { converge } = await import("../../common/node/converge.js");
  const newOwner = stays ? undefined : learned.ownership_mark;
  const goal = {
    text,
    documents,
    stays,
    newOwner,
    mode: modeFor(plan.apply_mode, isStored),
    previous: state?.machine_configuration,
  };
  const mode = await converge(accessOf(plan), goal, context);
  const resolved = plan.apply_mode === "staged_if_needing_reboot" ? mode : plan.apply_mode;
  return {
    ...learned,
    machine_configuration_hash,
    resolved_apply_mode: plan.resolved_apply_mode ?? resolved,
  };
}

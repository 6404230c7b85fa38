import { randomUUID } from "node:crypto";
import {
  type CreateContext,
  type DeleteContext,
  type Draft,
  exactlyOneOf,
  isUnknown,
  known,
  type PlanContext,
  ProviderError,
  privateValue,
  type State,
  t,
  Unknown,
} from "terrasmith";
import { accessOf, checkKnownCredentials, sameAddress, validateAccess } from "../../common/node-address.js";
import { glanceAtNode, withNode } from "../../common/node-session.js";
import { talos } from "../../provider.js";
import { claimOf } from "./claim.js";
import { applySchema } from "./schema.js";

type Schema = typeof applySchema;
type Stored = State<Schema>;
type Computed =
  | "id"
  | "endpoint"
  | "machine_configuration"
  | "machine_configuration_hash"
  | "resolved_apply_mode"
  | "ownership_mark";

const ID = "machine_configuration_apply";
const NO_CREDENTIALS =
  "on_destroy.reset needs client_configuration: Terraform gives a destroy no write-only values.";

/** The identity of the node that was configured. A blank node has none yet, so the next refresh asks. */
const nodeIdentity = privateValue("nodeIdentity", t.string());
/** Whether the node was configured already, and so was given `ownership_mark`. */
const tookOver = privateValue("tookOver", t.boolean());

// Nothing here forces replacement and nothing is checkpointed: Terraform would answer either with a
// destroy, which may reset the node.
export const machineConfigurationApply = talos.resource("machine_configuration_apply", {
  description:
    "Applies a machine configuration to a node, whether it is in maintenance mode or configured already. It can reset the node on destroy.",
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

  validate({ config, warn }) {
    validateAccess({ config, warn });
    if (known(config, "on_destroy") && config.on_destroy?.reset && config.client_configuration_wo) {
      warn(`${NO_CREDENTIALS} Destroying this resource will fail.`, { path: ["on_destroy", "reset"] });
    }
  },

  plan,

  planDestroy({ state, warn, refuseRecreation }) {
    if (!state.on_destroy?.reset) return;
    warn(`Node ${state.node} will be reset, which wipes its configuration and data.`);
    if (!state.on_destroy.reboot) {
      refuseRecreation(`The reset would halt node ${state.node}, and nothing could configure it again.`);
    }
  },

  create: (context) => converge(context, undefined),
  update: (context) => converge(context, context.state),

  async read(context) {
    const { state, privateState } = context;
    if (state.on_destroy?.reset && state.client_configuration && !nodeIdentity.get(privateState)) {
      const { readIdentity } = await import("../../api/ownership.js");
      const identity = await glanceAtNode("the node's identity", accessOf(state), context, ({ client }) =>
        readIdentity(client),
      );
      nodeIdentity.set(privateState, identity);
    }
    return state;
  },

  delete: destroy,
});

const undecided = { resolved_apply_mode: Unknown, machine_configuration_hash: Unknown } as const;

async function plan(context: PlanContext<Schema>): Promise<Record<Computed, string | Unknown | null>> {
  const { config, plan, state } = context;
  if (!state) checkKnownCredentials(config, { forUse: true });
  const endpoint = config.endpoint ?? config.node;
  const { apply_mode } = plan;
  const stays = state !== undefined && isSameNode(state, { node: config.node, endpoint });
  const planned = {
    id: ID,
    endpoint,
    ownership_mark: state?.ownership_mark ?? (stays ? null : Unknown),
    resolved_apply_mode: apply_mode === "staged_if_needing_reboot" ? Unknown : apply_mode,
  };
  if (!known(config, "machine_configuration_input", "machine_configuration_input_wo", "config_patches")) {
    const { checkPatchesAlone, loadKnownPatches } = await import("../../common/patches.js");
    checkPatchesAlone(await loadKnownPatches("config_patches", config.config_patches), context);
    return { ...planned, ...undecided, machine_configuration: Unknown };
  }
  const { renderConfiguration } = await import("./render.js");
  const { text, hash, check, isStored } = await renderConfiguration(config, state, context);
  check();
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
  return {
    ...planned,
    machine_configuration,
    // Older releases of siderolabs/talos stored neither, and that is no reason to call the node.
    machine_configuration_hash:
      state.machine_configuration_hash ?? (machine_configuration === null ? hash : null),
    resolved_apply_mode: state.resolved_apply_mode ?? null,
  };
}

function isSameNode(
  state: Stored,
  { node, endpoint }: Pick<Draft<Schema>, "node"> & { endpoint: string | Unknown },
): boolean {
  if (isUnknown(node) || isUnknown(endpoint)) return false;
  return sameAddress(state.node, node) && sameAddress(state.endpoint, endpoint);
}

/** Creates or updates: sends the configuration, unless this node was sent it before in the same mode. */
async function converge(
  context: CreateContext<Schema>,
  state: Stored | undefined,
): Promise<Pick<Stored, Computed>> {
  const { plan, privateState } = context;
  const { renderConfiguration } = await import("./render.js");
  const { text, hash, isStored } = await renderConfiguration(plan, state, context);
  const { node, endpoint = node } = plan;
  const stays = state !== undefined && isSameNode(state, { node, endpoint });
  const learned = {
    id: ID,
    endpoint,
    machine_configuration: plan.machine_configuration_input_wo === undefined ? text : undefined,
    ownership_mark: state?.ownership_mark ?? (stays ? undefined : randomUUID()),
  };
  if (stays && isStored && state.apply_mode === plan.apply_mode) {
    const { machine_configuration_hash, resolved_apply_mode } = plan;
    return { ...learned, machine_configuration_hash, resolved_apply_mode };
  }

  const { configureNode } = await import("./configure.js");
  const delivery = {
    text,
    // The same configuration is sent again in case the machine is another, which is no reason to reboot.
    mode: plan.apply_mode === "reboot" && isStored ? "auto" : plan.apply_mode,
    isUpdate: state !== undefined,
    newOwner: stays ? undefined : learned.ownership_mark,
  } as const;
  const { mode, identity } = await configureNode(accessOf(plan), delivery, context);
  nodeIdentity.set(privateState, identity);
  if (!stays) tookOver.set(privateState, identity !== undefined || undefined);
  return {
    ...learned,
    machine_configuration_hash: hash,
    resolved_apply_mode: plan.resolved_apply_mode ?? mode,
  };
}

async function destroy(context: DeleteContext<Schema, unknown, never>): Promise<void> {
  const { state, privateState } = context;
  const { on_destroy, ownership_mark: owner, client_configuration } = state;
  if (on_destroy?.reset) {
    if (!client_configuration) {
      throw new ProviderError(`${NO_CREDENTIALS} First apply with that attribute, or with reset = false.`);
    }
    const { resetNode } = await import("./destroy.js");
    const reset = {
      ...on_destroy,
      owner,
      identity: nodeIdentity.get(privateState),
      onIdentity: (identity: string | undefined) => nodeIdentity.set(privateState, identity),
    };
    await withNode(accessOf(state), context, (session) => resetNode(session, reset, context));
  } else if (owner && client_configuration && tookOver.get(privateState)) {
    // An earlier resource for the same node may be next, and may ask for a reset.
    const { handBack } = await import("./destroy.js");
    await handBack(accessOf(state), { from: owner, to: undefined }, context);
  }
}

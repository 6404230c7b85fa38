import { type Context, exactlyOneOf, known, type Plan, ProviderError, type State, Unknown } from "terrasmith";
import { decodeCredentials } from "../../common/client-configuration.js";
import { type Access, checkCredentials, checkNode, withNode } from "../../common/node-session.js";
import { talos } from "../../provider.js";
import { applySchema } from "./schema.js";

type Stored = State<typeof applySchema>;
type Learned = Pick<
  Stored,
  "id" | "endpoint" | "machine_configuration" | "machine_configuration_hash" | "resolved_apply_mode"
>;

const ID = "machine_configuration_apply";

// Nothing here forces replacement and nothing is checkpointed: Terraform would answer either with a
// destroy, which may reset the node.
export const machineConfigurationApply = talos.resource("machine_configuration_apply", {
  description:
    "Applies a machine configuration to a node, whether it is in maintenance mode or configured already. It can reset the node on destroy.",
  schema: applySchema,
  version: 1,
  checks: [
    exactlyOneOf("client_configuration", "client_configuration_wo"),
    exactlyOneOf("machine_configuration_input", "machine_configuration_input_wo"),
  ],
  timeouts: { create: "10m", update: "10m", delete: "10m" },

  validate({ config }) {
    if (known(config, "client_configuration", "client_configuration_wo")) {
      checkCredentials(decodeCredentials(config), { forUse: false });
    }
    if (known(config, "node", "endpoint") && (config.endpoint ?? config.node) !== config.node) {
      const problem = checkNode(config.node);
      if (problem) throw new ProviderError(`Beside an endpoint, node ${problem}.`, { path: "node" });
    }
    if (
      known(config, "on_destroy", "client_configuration_wo") &&
      config.on_destroy?.reset &&
      config.client_configuration_wo
    ) {
      throw new ProviderError(
        "on_destroy.reset needs client_configuration: Terraform gives a destroy no write-only values.",
        {
          path: ["on_destroy", "reset"],
        },
      );
    }
  },

  async plan(context) {
    const { config, plan, state } = context;
    const endpoint = config.endpoint ?? config.node;
    const { apply_mode } = plan;
    const resolved_apply_mode = apply_mode === "staged_if_needing_reboot" ? Unknown : apply_mode;
    if (!known(config, "machine_configuration_input", "machine_configuration_input_wo", "config_patches")) {
      const { checkPatchesAlone, loadKnownPatches } = await import("../../common/patches.js");
      checkPatchesAlone(await loadKnownPatches("config_patches", config.config_patches), context);
      return {
        id: ID,
        endpoint,
        resolved_apply_mode,
        machine_configuration: Unknown,
        machine_configuration_hash: Unknown,
      };
    }
    const { renderConfiguration } = await import("./render.js");
    const { text, hash, check } = await renderConfiguration(config, state, context);
    check();
    const idle = state && isApplied(state, { node: config.node, endpoint, apply_mode, hash });
    if (!state && known(config, "client_configuration", "client_configuration_wo")) {
      checkCredentials(decodeCredentials(config), { forUse: true });
    }
    return {
      id: ID,
      endpoint,
      resolved_apply_mode: idle ? state.resolved_apply_mode : resolved_apply_mode,
      machine_configuration: config.machine_configuration_input_wo === undefined ? text : null,
      machine_configuration_hash: hash,
    };
  },

  planDestroy({ state, warn }) {
    if (state.on_destroy?.reset) {
      warn(`Node ${state.node} will be reset, which wipes its configuration and data.`);
    }
  },

  create: (context) => converge(context.plan, undefined, context),
  update: (context) => converge(context.plan, context.state, context),

  async delete(context) {
    const { state } = context;
    const { on_destroy } = state;
    if (!on_destroy?.reset) return;
    const { resetNode } = await import("./node-operations.js");
    await withNode(accessOf(state), context, (session) => resetNode(session, on_destroy));
  },
});

function isApplied(
  state: Stored,
  wanted: Record<"node" | "endpoint" | "apply_mode" | "hash", unknown>,
): boolean {
  const sameNode = state.node === wanted.node && state.endpoint === wanted.endpoint;
  return (
    sameNode && state.apply_mode === wanted.apply_mode && state.machine_configuration_hash === wanted.hash
  );
}

function accessOf(values: Plan<typeof applySchema>): Access {
  const { node, endpoint = node } = values;
  return { endpoint, node: endpoint === node ? undefined : node, credentials: decodeCredentials(values) };
}

async function converge(
  plan: Plan<typeof applySchema>,
  state: Stored | undefined,
  context: Context,
): Promise<Learned> {
  const { renderConfiguration } = await import("./render.js");
  const { text, hash } = await renderConfiguration(plan, state, context);
  const access = accessOf(plan);
  const learned = {
    id: ID,
    endpoint: access.endpoint,
    machine_configuration: plan.machine_configuration_input_wo === undefined ? text : undefined,
    machine_configuration_hash: hash,
  };
  if (state && isApplied(state, { ...plan, endpoint: access.endpoint, hash })) {
    return { ...learned, resolved_apply_mode: state.resolved_apply_mode };
  }

  // The same configuration is sent again in case the machine is another, which is no reason to reboot.
  const mode =
    plan.apply_mode === "reboot" && hash === state?.machine_configuration_hash ? "auto" : plan.apply_mode;
  const { configureNode } = await import("./node-operations.js");
  const used = await withNode(access, context, (session) =>
    configureNode(session, { text, mode, isUpdate: state !== undefined }, context),
  );
  return { ...learned, resolved_apply_mode: plan.resolved_apply_mode ?? used };
}

import { isDeepStrictEqual } from "node:util";
import { known, type PlanContext, privateValue, t, Unknown } from "terrasmith";
import { parseFormat } from "../../common/machine-config/format.js";
import { LOCKED_OUT } from "../../common/secrets/schema.js";
import { talos } from "../../provider.js";
import {
  DEFAULTS,
  type Defaulted,
  genConfigSchema,
  type Inputs,
  NEWEST_FORMAT,
  type Outputs,
} from "./schema.js";

// Private state. tensor5/talos wrote neither.
/** Every secret, in case a patch removes one from the configuration. */
const spareSecrets = privateValue("secrets", t.map(t.string()));
const filesDigest = privateValue("patchFiles", t.string());

export const genConfig = talos.resource("gen_config", {
  description:
    "Generates a cluster's secrets, its two machine configurations and a talosconfig. An edit renders them " +
    "again with the same secrets. Only replacing the resource makes new ones, which means a new cluster.",
  schema: genConfigSchema,

  validate({ config: { talos_version }, warn }) {
    if (typeof talos_version !== "string" || (parseFormat(talos_version) ?? 0) <= NEWEST_FORMAT) return;
    warn(
      `The newest format that talos_gen_config writes is that of v1.${NEWEST_FORMAT}. Later versions of Talos accept it.\n` +
        "The data source talos_machine_configuration writes theirs.",
      { path: "talos_version" },
    );
  },

  async plan(context) {
    const { config, state, privateState } = context;
    const isFromOrigin = state !== undefined && spareSecrets.get(privateState) === undefined;
    if (!known(config)) {
      const { checkPatchesAlone, loadKnownPatches } = await import("../../common/patches.js");
      for (const name of ["config_patch", "config_patch_control_plane", "config_patch_worker"] as const) {
        checkPatchesAlone(await loadKnownPatches(name, config[name]), context);
      }
      return { ...(!isFromOrigin && defaulted<Unknown>(config, DEFAULTS)), ...unknownOutputs };
    }
    // In tensor5/talos an unset attribute kept its last value until something else changed.
    const inherited = isFromOrigin && sameInputs(config, state, state);
    const settings = defaulted(config, inherited ? state : DEFAULTS);
    return { ...settings, ...(await planOutputs({ ...config, ...settings }, context)) };
  },

  planDestroy: ({ warn }) => warn(LOCKED_OUT),

  async create(context) {
    const { plan, privateState } = context;
    const { Recipe } = await import("./recipe.js");
    const recipe = await Recipe.load(plan, context);
    const { outputs, secrets } = await recipe.renderNew();
    spareSecrets.set(privateState, secrets);
    filesDigest.set(privateState, recipe.filesDigest);
    return { ...defaulted(plan, DEFAULTS), ...outputs };
  },

  async update(context) {
    const { plan, state, changed, privateState } = context;
    const settings = defaulted(plan, DEFAULTS);
    const isKept =
      plan.control_plane_config !== undefined && !changed("control_plane_config", "worker_config");
    if (isKept) return { ...settings, ...stored(state) };
    const { Recipe } = await import("./recipe.js");
    const recipe = await Recipe.load(plan, context);
    const { outputs, secrets } = recipe.renderAgain(state, spareSecrets.get(privateState));
    spareSecrets.set(privateState, secrets);
    filesDigest.set(privateState, recipe.filesDigest);
    return { ...settings, ...outputs };
  },
});

const unknownOutputs: Outputs<Unknown> = {
  control_plane_config: Unknown,
  worker_config: Unknown,
  talos_config: Unknown,
};

function stored({ control_plane_config, worker_config, talos_config }: Outputs): Outputs {
  return { control_plane_config, worker_config, talos_config };
}

async function planOutputs(
  inputs: Inputs,
  context: PlanContext<typeof genConfigSchema, unknown>,
): Promise<Outputs<string | Unknown>> {
  const { state, privateState } = context;
  const unchanged = state && sameInputs(inputs, state, DEFAULTS) ? stored(state) : undefined;
  if (unchanged && filesDigest.get(privateState) === undefined) return unchanged;

  const { Recipe, UnreadablePatch } = await import("./recipe.js");
  const recipe = await Recipe.load(inputs, context).catch((error: unknown) => {
    if (!(error instanceof UnreadablePatch)) throw error;
  });
  // Another resource may write a patch file during the apply, so a file settles nothing before then.
  if (!recipe) return unchanged ?? unknownOutputs;
  if (unchanged && recipe.filesDigest === filesDigest.get(privateState)) return unchanged;
  recipe.check();
  if (!state) return unknownOutputs;
  const { outputs } = recipe.renderAgain(state, spareSecrets.get(privateState));
  return recipe.filesDigest ? { ...unknownOutputs, talos_config: outputs.talos_config } : outputs;
}

type Settings<Extra> = { [Name in keyof Defaulted]: Defaulted[Name] | Extra };

function defaulted<Extra = never>(
  given: Partial<Settings<NoInfer<Extra>>>,
  fallback: Defaulted,
): Settings<Extra> {
  return {
    kubernetes_version: given.kubernetes_version ?? fallback.kubernetes_version,
    install_disk: given.install_disk ?? fallback.install_disk,
    install_image: given.install_image ?? fallback.install_image,
    dns_domain: given.dns_domain ?? fallback.dns_domain,
    persist: given.persist ?? fallback.persist,
    with_cluster_discovery: given.with_cluster_discovery ?? fallback.with_cluster_discovery,
    with_kubespan: given.with_kubespan ?? fallback.with_kubespan,
  };
}

function sameInputs(inputs: Inputs, state: Inputs, fallback: Defaulted): boolean {
  const comparable = (values: Inputs): unknown[] => [
    values.cluster_name,
    values.cluster_endpoint,
    values.talos_version,
    defaulted(values, fallback),
    Object.entries(values.registry_mirrors ?? {}).sort(),
    values.additional_sans ?? [],
    values.config_patch ?? [],
    values.config_patch_control_plane ?? [],
    values.config_patch_worker ?? [],
  ];
  return isDeepStrictEqual(comparable(inputs), comparable(state));
}

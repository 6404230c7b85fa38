import { isDeepStrictEqual } from "node:util";
import { messageOf, ProviderError, t } from "terrasmith";
import { shape } from "terrasmith/http";
import { id, text } from "../../shared/ocm/api/shapes.js";
import { Collection } from "../api/collection.js";
import { addChild, awaitCluster, chosenId, cluster } from "../common/children.js";
import { rhcs } from "../provider.js";

const configs = new Collection(
  "TuningConfig",
  "tuning_configs",
  shape.object({ id, name: text, spec: shape.unknown().default({}) }),
);

/** JSON is YAML too. */
async function parseSpec(text: string): Promise<unknown> {
  const { parseYaml } = await import("../../shared/kubernetes/yaml.js");
  try {
    const spec = parseYaml(text, "spec");
    if (spec instanceof Object && !Array.isArray(spec)) return spec;
    throw new Error("The spec must be an object, in JSON or YAML.");
  } catch (error) {
    throw new ProviderError(messageOf(error), { path: "spec" });
  }
}

/** The written text if it means the same, and otherwise JSON. */
async function spell(spec: unknown, written: string | undefined): Promise<string> {
  const isSame = written !== undefined && isDeepStrictEqual(await parseSpec(written), spec);
  return isSame ? written : JSON.stringify(spec);
}

export const tuningConfig = rhcs.resource("tuning_config", {
  description: "Settings of the Node Tuning Operator, which the pools of a hosted cluster can name.",
  subcategory: "Nodes",
  schema: {
    cluster,
    id: chosenId,
    name: t.string().immutable().describe("Its name, for a pool's `tuning_configs`."),
    spec: t.string().describe("The `spec` of a `Tuned` object, as JSON or YAML."),
  },
  identity: ["cluster", "id"],
  claim: ({ cluster, name }) => `tuning config ${cluster}/${name}`,

  async validate({ config }) {
    if (typeof config.spec === "string") await parseSpec(config.spec);
  },
  async plan({ config, state, keep }) {
    if (!state || typeof config.spec !== "string") return;
    if (isDeepStrictEqual(await parseSpec(config.spec), await parseSpec(state.spec))) keep("spec");
  },
  async create(context) {
    const { cluster, name, spec } = context.plan;
    await awaitCluster(context, cluster);
    const { id } = await addChild(context, configs, {
      what: `Tuning config "${name}"`,
      cluster,
      fields: { name, spec: await parseSpec(spec) },
      isRival: (other) => other.name === name,
    });
    return { id };
  },
  async read(context) {
    const found = await configs.find(context, context.state);
    return found && { name: found.name, spec: await spell(found.spec, context.state.spec) };
  },
  async update(context) {
    const { plan, state } = context;
    const { spec } = await configs.patch(context, state, { spec: await parseSpec(plan.spec) });
    return { spec: await spell(spec, plan.spec) };
  },
  delete: (context) => configs.remove(context, context.state),
});

import { t } from "terrasmith";
import { checkWholeVersion, factoryVersion } from "../common/factory-version.js";
import { talos } from "../provider.js";

const names = t.list(t.string()).optional();

export const imageFactoryExtensionsVersions = talos.dataSource("image_factory_extensions_versions", {
  description:
    "The official system extensions for one version of Talos. An extension is listed if either filter " +
    "takes it, or if neither has a name.",
  schema: {
    id: t.string().computed().describe("Always `extensions_info`."),
    talos_version: factoryVersion
      .check(checkWholeVersion)
      .describe("The version of Talos, such as `v1.12.6`."),
    filters: t
      .object({ names: names.describe("Parts of names, such as `nvidia`.") })
      .optional()
      .describe("Takes each extension whose name contains one of these."),
    exact_filters: t
      .object({ names: names.describe("Whole names, such as `siderolabs/iscsi-tools`.") })
      .optional()
      .describe("Takes each extension whose name is one of these."),
    extensions_info: t
      .list(
        t.object({
          name: t.string().describe("What a schematic calls it."),
          ref: t.string().describe("Its image, with the tag."),
          digest: t.string().describe("The digest of that image."),
          author: t.string().describe("Who maintains it."),
          description: t.string().describe("What it provides."),
        }),
      )
      .computed()
      .describe("The extensions, in the factory's order."),
  },
  async read({ config, client, signal, warn }) {
    const all = await (await client()).factory.extensions(config.talos_version, signal);
    const filters = [
      ...(config.filters?.names ?? []).map((text) => ({ path: "filters", text, exact: false })),
      ...(config.exact_filters?.names ?? []).map((text) => ({ path: "exact_filters", text, exact: true })),
    ].map(({ path, text, exact }) => {
      const taken = all.filter(({ name }) => (exact ? name === text : name.includes(text)));
      // The list usually goes into a schematic, whose image would lack the extension in silence.
      if (taken.length === 0) {
        warn(
          `No extension for Talos ${config.talos_version} matches ${JSON.stringify(text)} in ${path}.names.`,
          {
            path: [path, "names"],
          },
        );
      }
      return taken;
    });
    const wanted = new Set(filters.length > 0 ? filters.flat() : all);
    return { id: "extensions_info", extensions_info: all.filter((extension) => wanted.has(extension)) };
  },
});

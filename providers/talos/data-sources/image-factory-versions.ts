import { t } from "terrasmith";
import { talos } from "../provider.js";

/** A pre-release has a hyphen before any build metadata. */
const isStable = (version: string): boolean => !/^[^+]*-/.test(version);

export const imageFactoryVersions = talos.dataSource("image_factory_versions", {
  description: "The versions of Talos that the Image Factory builds images for.",
  schema: {
    id: t.string().computed().describe("Always `talos_versions`."),
    filters: t
      .object({
        stable_versions_only: t
          .boolean()
          .optional()
          .describe("Leaves out alphas, betas and release candidates."),
      })
      .optional()
      .describe("Narrows the list."),
    talos_versions: t.list(t.string()).computed().describe("The versions, oldest first, each with its `v`."),
  },
  async read({ config, client, signal }) {
    const versions = await (await client()).factory.versions(signal);
    return {
      id: "talos_versions",
      talos_versions: config.filters?.stable_versions_only ? versions.filter(isStable) : versions,
    };
  },
});

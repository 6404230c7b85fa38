import { t } from "terrasmith";
import { checkWholeVersion, factoryVersion } from "../common/factory-version.js";
import { talos } from "../provider.js";

export const imageFactoryOverlaysVersions = talos.dataSource("image_factory_overlays_versions", {
  description: "The official overlays for one version of Talos. An overlay makes an image boot on one board.",
  schema: {
    id: t.string().computed().describe("Always `overlays_info`."),
    talos_version: factoryVersion
      .check(checkWholeVersion)
      .describe("The version of Talos, such as `v1.12.6`."),
    filters: t
      .object({ name: t.string().optional().describe("Part of a name, such as `rpi`.") })
      .optional()
      .describe("Takes each overlay whose name contains this."),
    overlays_info: t
      .list(
        t.object({
          name: t.string().describe("The `name` of a schematic's `overlay`."),
          image: t.string().describe("The `image` of a schematic's `overlay`."),
          ref: t.string().describe("Its image, with the registry and the tag."),
          digest: t.string().describe("The digest of that image."),
        }),
      )
      .computed()
      .describe("The overlays, in the factory's order."),
  },
  async read({ config, client, signal }) {
    const all = await (await client()).factory.overlays(config.talos_version, signal);
    const part = config.filters?.name ?? "";
    return { id: "overlays_info", overlays_info: all.filter(({ name }) => name.includes(part)) };
  },
});

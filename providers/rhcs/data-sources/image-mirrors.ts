import { t } from "terrasmith";
import { clusterId } from "../../shared/ocm/common/child.js";
import { imageMirrors } from "../api/image-mirrors.js";
import { chosenId } from "../common/children.js";
import { mirrorAttributes } from "../common/image-mirror.js";
import { rhcs } from "../provider.js";

export const imageMirrorList = rhcs.dataSource("image_mirrors", {
  description: "The image mirrors of a hosted cluster.",
  subcategory: "Nodes",
  schema: {
    cluster_id: clusterId,
    image_mirrors: t
      .list(t.object({ id: chosenId, ...mirrorAttributes }))
      .computed()
      .describe("The mirrors."),
  },
  read: async (context) => ({ image_mirrors: await imageMirrors.list(context, context.config.cluster_id) }),
});

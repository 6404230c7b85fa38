import { minLength, oneOf } from "terrasmith";
import { clusterForReplacement, clusterId } from "../../shared/ocm/common/child.js";
import { cannotReplace, withClient } from "../../shared/ocm/common/replacements.js";
import type { ChildId } from "../api/collection.js";
import { imageMirrors } from "../api/image-mirrors.js";
import { addChild, assertHosted, awaitCluster, chosenId } from "../common/children.js";
import { mirrorAttributes } from "../common/image-mirror.js";
import { rhcs } from "../provider.js";

const childOf = ({ cluster_id, id }: { cluster_id: string; id: string }): ChildId => ({
  cluster: cluster_id,
  id,
});

export const imageMirror = rhcs.resource("image_mirror", {
  description: "Has a hosted cluster pull a registry's images from mirrors.",
  subcategory: "Nodes",
  schema: {
    ...mirrorAttributes,
    cluster_id: clusterId.replace(),
    id: chosenId,
    type: mirrorAttributes.type.default("digest").check(oneOf(["digest"])),
    source: mirrorAttributes.source.replace().check(minLength(1)),
    mirrors: mirrorAttributes.mirrors.check(minLength(1)),
  },
  identity: ["cluster_id", "id"],
  import: {
    form: "cluster_id:id",
    parse(context) {
      const [cluster_id, id, extra] = context.id.split(/[:,]/).map((part) => part.trim());
      return cluster_id && id && !extra ? { cluster_id, id } : undefined;
    },
  },
  claim: ({ cluster_id, source }) => `image mirror ${cluster_id}/${source}`,

  async plan(context) {
    const { config, state, replacing } = context;
    const service = replacing && (await withClient(context));
    const cluster = service && (await clusterForReplacement(service, config.cluster_id));
    if (!cluster) return;
    assertHosted(cluster, "image mirrors", "cluster_id");
    const others = await imageMirrors.list(service, cluster.id);
    if (others.some(({ id, source }) => source === config.source && id !== state?.id)) {
      throw cannotReplace("source", `Cluster ${cluster.id} already has a mirror of that source.`);
    }
  },
  async create(context) {
    const { cluster_id: cluster, type, source, mirrors } = context.plan;
    assertHosted(await awaitCluster(context, cluster), "image mirrors", "cluster_id");
    return addChild(context, imageMirrors, {
      what: `A mirror of ${source}`,
      cluster,
      fields: { type, source, mirrors },
      isRival: (other) => other.source === source,
      separator: ":",
    });
  },
  read: (context) => imageMirrors.find(context, childOf(context.state)),
  update(context) {
    const { type, mirrors } = context.plan;
    return imageMirrors.patch(context, childOf(context.state), { type, mirrors });
  },
  delete: (context) => imageMirrors.remove(context, childOf(context.state)),
});

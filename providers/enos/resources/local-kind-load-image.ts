import { hash } from "node:crypto";
import { matches, minLength, ProviderError, t } from "terrasmith";
import { clusterName, expandHome, localPath } from "../common/kind.js";
import { enos } from "../provider.js";

const word = t
  .string()
  .normalize((text) => text.trim())
  .check(matches(/^\w\S*$/, "one word that starts with a letter or a digit"));

export const localKindLoadImage = enos.withoutClient.resource("local_kind_load_image", {
  description:
    "Loads a container image into each node of a kind cluster, from Docker or from an archive. " +
    "Destroying it leaves the image there.",
  version: 1,
  schema: {
    id: t.string().computed().describe("The cluster's name, and a number."),
    cluster_name: clusterName.describe("The cluster to load the image into."),
    image: word.describe("The image's name without its tag, such as `hashicorp/vault`."),
    tag: word.describe("The image's tag."),
    archive: localPath
      .optional()
      .check(minLength(1))
      .describe(
        "A file of `docker save`, or an OCI archive, that holds the image. By default it is taken from Docker.",
      ),
    loaded_images: t
      .object({
        repository: t.string().describe("The image's name, as the archive spells it."),
        tag: t.string().describe("The image's tag."),
        nodes: t.list(t.string()).describe("The nodes that have it."),
      })
      .computed()
      .describe("What was loaded, and where."),
  },
  timeouts: { create: "30m" },

  async create({ plan: { cluster_name, image, tag, archive }, signal }) {
    const kind = await import("../api/kind/command.js");
    const nodes = await kind.listNodes(cluster_name, signal);
    if (nodes.length === 0) {
      throw new ProviderError(`kind has no cluster named "${cluster_name}".`, { path: "cluster_name" });
    }
    const wanted = `${image}:${tag}`;
    const file = archive && expandHome(archive);
    const reference = file ? await findInArchive(file, wanted) : wanted;
    await kind.loadImage(cluster_name, file ? "image-archive" : "docker-image", file || wanted, signal);
    return {
      id: `${cluster_name}-${hash("sha256", reference, "buffer").readUInt32BE()}`,
      loaded_images: { repository: reference.slice(0, -`:${tag}`.length), tag, nodes },
    };
  },

  /** The image went with its cluster, and is loaded again into the next one. */
  async read({ state, signal }) {
    const { listClusters } = await import("../api/kind/command.js");
    return (await listClusters(signal)).includes(state.cluster_name) ? state : undefined;
  },
});

/** The archive's own spelling of a reference. */
async function findInArchive(file: string, wanted: string): Promise<string> {
  const { fullReference, imagesIn } = await import("../api/kind/image-archive.js");
  const images = await imagesIn(file).catch((cause: unknown) => {
    throw new ProviderError(`${file} cannot be read as an archive of images.`, { path: "archive", cause });
  });
  const found = images.find((one) => fullReference(one) === fullReference(wanted));
  if (found) return found;
  throw new ProviderError(
    `${file} does not hold ${wanted}. It holds ${images.join(", ") || "no named image"}.`,
    {
      path: "archive",
    },
  );
}

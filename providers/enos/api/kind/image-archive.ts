// The names of the images in an archive of `docker save`, or in the OCI layout.
import { list } from "tar";
import { parseJson, type Reader, shape } from "terrasmith/http";

const maxIndexSize = 16 * 1024 * 1024;
const anything = shape.unknown();

/** Each file that can name images, and how to read `repository:tag` from it. An earlier one's spelling wins. */
const indexes: Record<string, Reader<string[]>> = {
  repositories: shape
    .map(shape.map(anything))
    .transform((all) =>
      Object.entries(all).flatMap(([name, tags]) => Object.keys(tags).map((tag) => `${name}:${tag}`)),
    ),
  "index.json": shape
    .within(
      "manifests",
      shape.list(
        shape.object({ name: shape.string().optional().at("annotations", "io.containerd.image.name") }),
      ),
    )
    .transform((manifests) => manifests.flatMap(({ name }) => name ?? [])),
  "manifest.json": shape
    .list(shape.object({ tags: shape.list(shape.string()).default([]).at("RepoTags") }))
    .transform((images) => images.flatMap(({ tags }) => tags)),
};

/** Each image as `repository:tag`. The archive is streamed, and nothing is unpacked. */
export async function imagesIn(file: string): Promise<string[]> {
  const contents = new Map<string, Buffer[]>();
  await list({
    file,
    strict: true,
    onReadEntry(entry) {
      const name = entry.path.replace(/^\.\//, "");
      if (!Object.hasOwn(indexes, name) || entry.size > maxIndexSize) return;
      const chunks: Buffer[] = [];
      contents.set(name, chunks);
      entry.on("data", (chunk) => chunks.push(chunk));
    },
  });
  const names = Object.entries(indexes).flatMap(([name, index]) => {
    const chunks = contents.get(name);
    return chunks ? index.read(parseJson(Buffer.concat(chunks).toString())) : [];
  });
  return [...new Set(names)];
}

/** A reference in full, as `docker.io/library/vault:1` for `vault:1`. */
export function fullReference(reference: string): string {
  const hasRegistry = /^(localhost|[^/]*[.:][^/]*)\//.test(reference);
  const full = hasRegistry ? reference : `docker.io/${reference}`;
  return full.replace(/^docker\.io\/(?=[^/]+$)/, "docker.io/library/");
}

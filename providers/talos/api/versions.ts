// Versions of Talos and Kubernetes, and the images that carry them.

/** The 12 of `v1.12.6`, or `NaN`. */
export const minorOf = (version: string | undefined): number => Number(version?.split(".")[1]);

/** The parts of a reference such as `registry:5000/path/name:tag@sha256:...`. */
export function parseImage(image: string): { repository: string; tag: string | undefined } {
  const [, repository = "", tag] = /^([^@]*?)(?::([^:/@]*))?(?:@.*)?$/s.exec(image) ?? [];
  return { repository, tag };
}

/** The version of Talos that an installer brings, if its tag is that of a release. */
export function releaseOf(image: string | undefined): string | undefined {
  const { tag = "" } = parseImage(image ?? "");
  return /^v\d+\.\d+\.\d+(-(alpha|beta|rc)\.\d+)?$/.test(tag) ? tag : undefined;
}

/** The schematic in the name of an installer from the Image Factory. */
export function schematicOf(image: string): string | undefined {
  return /\/([\da-f]{64})$/.exec(parseImage(image).repository)?.[1];
}

/** Whether one version comes before another. */
export function isOlder(version: string, than: string): boolean {
  const [left = "", right = ""] = [version, than].map((text) => text.replace(/^v/, ""));
  // The first comparison loads a collator, which takes longer than the rest of a node's plan.
  return left !== right && left.localeCompare(right, "en", { numeric: true }) < 0;
}

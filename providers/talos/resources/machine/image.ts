// Whether a node is to be upgraded to an image, and what a plan says of it.
import type { Context } from "terrasmith";
import { isOlder, minorOf, releaseOf, schematicOf } from "../../api/versions.js";

/** What a node says that it runs. It does not know which image that came from. */
export interface Running {
  readonly version: string | undefined;
  readonly schematic: string | undefined;
}

/** `previous` is the image that the resource last brought the node to, if any. */
export function needsUpgrade(
  image: string,
  previous: string | undefined,
  { version, schematic }: Running,
): boolean {
  const [release, wanted] = [releaseOf(image), schematicOf(image)];
  if (release && version && release !== version) return true;
  if (image === previous) return false;
  if (wanted && schematic) return wanted !== schematic || (!release && previous !== undefined);
  return previous !== undefined;
}

export interface ImageChange {
  readonly node: string;
  readonly image: string;
  readonly previous: string | undefined;
  readonly running: Running;
  /** How the reboot is ordered among those of other nodes. */
  readonly order: string;
}

/** Warns of an upgrade, or of an image that will not bring one. Gives whether there is one. */
export function previewImage(
  { node, image, previous, running, order }: ImageChange,
  { warn }: Pick<Context, "warn">,
): boolean {
  const path = "image";
  const { version, schematic } = running;
  const release = releaseOf(image);
  if (needsUpgrade(image, previous, running)) {
    const verb = release && version && isOlder(release, version) ? "downgraded" : "upgraded";
    const skips = Math.abs(minorOf(release) - minorOf(version)) > 1;
    warn(
      `Node ${node} will be ${verb} ${version && release !== version ? `from Talos ${version} ` : ""}to ${release !== version ? (release ?? image) : image}, and will reboot.\n${order}` +
        (skips
          ? "\nThis skips a minor version. Talos is tested only from one to the next, and the installer may refuse."
          : ""),
      { path },
    );
    return true;
  }
  if (schematic && (schematicOf(image) ?? schematic) !== schematic) {
    warn(
      `Node ${node} runs schematic ${schematic}, and not that of its image.\nThe next change of image installs the one in it.`,
      { path },
    );
  } else if (image !== previous && version && (previous !== undefined || !release)) {
    const reason = release
      ? "The node runs that version and schematic already."
      : "Its tag names no release, so the node is taken to run it. The next change of image upgrades.";
    warn(`The image of node ${node} upgrades nothing.\n${reason}`, { path });
  }
  return false;
}

// Keeps a machine configuration from changing the version of Kubernetes by accident.
import { ProviderError } from "terrasmith";
import { isOlder, minorOf } from "../../api/versions.js";
import { atVersion, type Images, PARTS, type Part, versionOf } from "../machine-config/kubernetes-images.js";

export interface Versions {
  /** In the configuration that is to be applied. */
  readonly wanted: Images;
  /** In the one that was applied last, if that is known. */
  readonly asked: Images | undefined;
  readonly running: Images;
  /** In a configuration that waits for the node's reboot. */
  readonly staged: Images | undefined;
  /** Whether the version is another resource's business. */
  readonly isIgnored: boolean;
}

/**
 * The images to send in place of the wanted ones. A part that was upgraded by other means stays at its version,
 * unless the user has changed that very image: putting the old one back would be a downgrade that nobody asked for.
 */
export function imagesToKeep({ wanted, asked, running, staged, isIgnored }: Versions): Images {
  return Object.fromEntries(
    PARTS.flatMap((part) => {
      const [to, from, was] = [wanted, running, asked].map((images) => versionOf(images?.[part]));
      if (from === undefined || from === to) return [];
      const isUnderWay = to !== undefined && versionOf(staged?.[part]) === to && isOlder(from, to);
      const isUnchanged = asked ? was === to : to === undefined || isOlder(to, from);
      const stays = isIgnored || (isUnchanged && !isUnderWay);
      const image = wanted[part] ? atVersion(part, wanted[part], from) : running[part];
      return stays && image ? [[part, image]] : [];
    }),
  );
}

/** The parts whose version is older in `images` than in `than`. */
export function olderParts(images: Images, than: Images): Part[] {
  return PARTS.filter((part) => {
    const [version, other] = [images, than].map((one) => versionOf(one[part]));
    return version && other && isOlder(version, other);
  });
}

/** Kubernetes migrates its data one minor version at a time, and never back. */
export function assertNoSkippedMinor(from: string | undefined, to: string | undefined, path?: string): void {
  const [old, next] = [minorOf(from), minorOf(to)];
  if (!(Math.abs(next - old) > 1)) return;
  const advice =
    next > old ? `Go to 1.${old + 1} first, and apply that.` : "Set the version that the cluster runs.";
  throw new ProviderError(
    `Kubernetes cannot go from ${from} to ${to}, since that skips a minor version.\n${advice}`,
    { path },
  );
}

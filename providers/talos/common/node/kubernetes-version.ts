// Keeps a machine configuration from changing the version of Kubernetes by accident.
import { ProviderError } from "terrasmith";
import { isOlder, minorOf } from "../../api/versions.js";
import { atVersion, type Images, PARTS, versionOf } from "../machine-config/kubernetes-images.js";

export interface Versions {
  /** In the configuration that is to be applied. */
  readonly wanted: Images;
  /** In the one that was applied last, if that is known. */
  readonly asked: Images | undefined;
  readonly running: Images;
  /** Whether the version is another resource's business. */
  readonly isIgnored: boolean;
}

/**
 * The images to send in place of the wanted ones. A part that was upgraded by other means stays at its version,
 * unless the user has changed that very image: putting the old one back would be a downgrade that nobody asked for.
 */
export function imagesToKeep({ wanted, asked, running, isIgnored }: Versions): Images {
  return Object.fromEntries(
    PARTS.flatMap((part) => {
      const [to, from, was] = [wanted, running, asked].map((images) => versionOf(images?.[part]));
      if (from === undefined || from === to) return [];
      const stays = isIgnored || (asked ? was === to : to === undefined || isOlder(to, from));
      const image = wanted[part] ? atVersion(part, wanted[part], from) : running[part];
      return stays && image ? [[part, image]] : [];
    }),
  );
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

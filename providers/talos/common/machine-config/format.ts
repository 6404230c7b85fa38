/** A configuration format is the minor version of Talos 1.x that introduced it. */
export const NEWEST_FORMAT = 14;

/** Reads `v1.12`, `1.12.6` or `v1.12.0-beta.1`. Versions before 1.0 share its format. */
export function parseFormat(talosVersion: string): number | undefined {
  const [, major, minor] = /^v?([01])\.(\d+)(?:$|[.-])/i.exec(talosVersion.trim()) ?? [];
  if (major === undefined) return undefined;
  return major === "0" ? 0 : Number(minor);
}

/** For `.check()`. */
export function checkTalosVersion(talosVersion: string): string | undefined {
  if (parseFormat(talosVersion) !== undefined) return undefined;
  return 'must be a Talos version such as "v1.12" or "v1.12.6"';
}

/** The format of a version that has passed `checkTalosVersion`. */
export const formatOf = (talosVersion: string): number => parseFormat(talosVersion) ?? 0;

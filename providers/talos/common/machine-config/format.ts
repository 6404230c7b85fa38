/** A configuration format is the minor version of Talos 1.x that introduced it. */
export const DEFAULT_FORMAT = 2;
export const NEWEST_FORMAT = 12;

/** Reads `v1.12`, `1.12.6` or `v1.12.0-beta.1`. Versions before 1.0 share its format. */
export function parseFormat(talosVersion: string | undefined): number | undefined {
  if (talosVersion === undefined) return DEFAULT_FORMAT;
  const [, major, minor] = /^v?([01])\.(\d+)(?:$|[.-])/i.exec(talosVersion.trim()) ?? [];
  if (major === undefined) return undefined;
  return major === "0" ? 0 : Number(minor);
}

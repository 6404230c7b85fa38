export interface Version {
  /** Such as `4.15.9` or `4.16.0-rc.1`. */
  readonly release: string;
  /** Such as `4.15`. */
  readonly minor: string;
  readonly channelGroup: string;
}

const idPattern = /^openshift-v?((\d+\.\d+)\.\d+(?:-[\w.-]+?)??)(?:-(fast|candidate|nightly|eus))?$/;

/** Takes apart an id such as `openshift-v4.15.9-fast`. */
export function parseVersion(id = ""): Version | undefined {
  const [, release, minor, channelGroup = "stable"] = idPattern.exec(id.trim().toLowerCase()) ?? [];
  return release && minor ? { release, minor, channelGroup } : undefined;
}

export function versionId({ release, channelGroup }: Omit<Version, "minor">): string {
  return `openshift-v${release}${channelGroup === "stable" ? "" : `-${channelGroup}`}`;
}

/** Whether both ids can be read, and the first names an earlier release. Channel groups do not count. */
export function isOlder(first: string | undefined, second: string | undefined): boolean {
  const [a, b] = [parseVersion(first), parseVersion(second)];
  return a !== undefined && b !== undefined && sortKey(a) < sortKey(b);
}

function sortKey({ release }: Version): string {
  // "~" sorts after "-", so a release comes after its candidates.
  return `${release.replace(/\d+/g, (digits) => digits.padStart(12, "0"))}~`;
}

/** Whether both are releases such as `4.15.9`, and the first is the earlier. */
export function isOlderRelease(first: string | undefined, second: string | undefined): boolean {
  return isOlder(`openshift-v${first}`, `openshift-v${second}`);
}

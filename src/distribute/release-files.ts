// The files that registries and network mirrors serve.
import type { Files } from "../bundle/files.js";
import { packageHash, sha256 } from "./hash.js";
import { zip } from "./zip.js";

export interface Archive {
  target: string;
  fileName: string;
  bytes: Uint8Array;
  /** Lock file hashes, of the contents and of the zip. */
  hashes: [string, string];
}

function json(value: unknown): string {
  return `${JSON.stringify(value, undefined, 2)}\n`;
}

export function releasePrefix(type: string, version: string): string {
  return `terraform-provider-${type}_${version}`;
}

/** One package, zipped once and named for each platform that it runs on. */
export function archives(prefix: string, files: Files, targets: readonly string[]): Archive[] {
  const bytes = zip(files);
  const hashes: Archive["hashes"] = [packageHash(files), `zh:${sha256(bytes)}`];
  return targets.map((target) => ({ target, fileName: `${prefix}_${target}.zip`, bytes, hashes }));
}

/** What a registry takes from a release: the zips, the manifest, and the checksums of both. */
export function registryFiles(prefix: string, zips: readonly Archive[]): Files {
  const files = new Map<string, string | Uint8Array>(zips.map(({ fileName, bytes }) => [fileName, bytes]));
  files.set(`${prefix}_manifest.json`, json({ version: 1, metadata: { protocol_versions: ["6.0"] } }));
  const sums = [...files]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, contents]) => `${sha256(contents)}  ${name}\n`);
  return files.set(`${prefix}_SHA256SUMS`, sums.join(""));
}

/** One version in a provider's folder of a network mirror. */
export function mirrorFiles(version: string, zips: readonly Archive[]): Files {
  const listed = zips.map(({ target, fileName, hashes }) => [target, { url: fileName, hashes }]);
  return new Map<string, string | Uint8Array>([
    ...zips.map(({ fileName, bytes }) => [fileName, bytes] as const),
    [`${version}.json`, json({ archives: Object.fromEntries(listed) })],
  ]);
}

export function mirrorIndex(versions: readonly string[]): string {
  return json({ versions: Object.fromEntries(versions.toSorted().map((version) => [version, {}])) });
}

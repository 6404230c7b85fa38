// Turns what a test names as a provider into that provider's files.
import { statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { unzipSync } from "fflate";
import type { Bundle } from "../../bundle/bundle.js";
import { type Files, readFiles } from "../../bundle/files.js";

const bundles = new Map<string, Promise<Bundle>>();

export function entryPath(entry: string | URL): string {
  return entry instanceof URL ? fileURLToPath(entry) : resolve(entry);
}

/** The name of a built provider's executable, and the version in that name. */
export function executableOf(files: Files): { name: string; version: string } | undefined {
  for (const name of files.keys()) {
    const version = /^terraform-provider-[^_/]+_v(\d+\.\d+\.\d+[^_/]*)(_x\d+)?$/.exec(name)?.[1];
    if (version) return { name, version };
  }
  return undefined;
}

async function bundleOnce(path: string): Promise<Files> {
  // Imported late, so that tests which use only the in-process harness do not load esbuild.
  const bundling = bundles.get(path) ?? import("../../bundle/bundle.js").then(({ bundle }) => bundle(path));
  bundles.set(path, bundling);
  return (await bundling).files;
}

async function readZip(path: string): Promise<Files> {
  try {
    const entries = Object.entries(unzipSync(await readFile(path)));
    const outside = entries.find(([name]) => name.split(/[/\\]/).includes(".."));
    if (outside) throw new Error(`${outside[0]} leads out of it`);
    return new Map(entries.filter(([name]) => !name.endsWith("/")));
  } catch (cause) {
    throw new Error(`Cannot unpack ${path}: ${(cause as Error).message}`, { cause });
  }
}

async function load(path: string, bundle: typeof bundleOnce): Promise<Files> {
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
  if (!isFolder && !/\.zip$/i.test(path)) return bundle(path);
  const files = await (isFolder ? readFiles(path) : readZip(path));
  if (executableOf(files)) return files;
  throw new Error(
    `${path} holds no terraform-provider-NAME_vVERSION. Give an entry file, the zip of a release, or the folder of a build.`,
  );
}

/** Reads each provider that is built, and bundles each entry file, by default once for each process. */
export async function loadProviders(
  providers: Readonly<Record<string, string | URL>>,
  bundle: (entry: string) => Promise<Files> = bundleOnce,
): Promise<Map<string, Files>> {
  const loaded = new Map<string, Files>();
  for (const [name, source] of Object.entries(providers))
    loaded.set(name, await load(entryPath(source), bundle));
  return loaded;
}

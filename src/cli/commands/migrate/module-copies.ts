// A downloaded module cannot be edited, and while it requires the origin it moves its resources back at
// every apply. So it is copied into the working folder, and its callers are pointed at the copy.
import { existsSync, readFileSync } from "node:fs";
import { cp, readdir, readFile, rm, rmdir, writeFile } from "node:fs/promises";
import { basename, dirname, join, relative } from "node:path";
import { packageHash } from "../../../distribute/hash.js";
import { type ConfigFile, configFile, sourcesUsed } from "./module.js";
import type { Download, Module } from "./rehearsal-folder.js";
import type { FileChange } from "./retarget.js";
import { edited, select } from "./syntax.js";
import type { Job } from "./terraform.js";

const copiesName = "terrasmith-modules";

export interface ModuleCopy {
  /** Its source and version, without any password. */
  source: string;
  /** Where it waits in the scratch folder. */
  staged: string;
  /** Where it is to go. */
  folder: string;
}

export interface ModuleCopies {
  copies: ModuleCopy[];
  /** The edits to calls in the user's own files. Those between the copies are made already. */
  calls: FileChange[];
}

function withLocalSource({ text, json, entries }: ConfigFile, name: string, source: string): string {
  const quoted = Buffer.from(JSON.stringify(source.startsWith("../") ? source : `./${source}`)).toString(
    "latin1",
  );
  const sources = select(entries, "module", name, "source").map(({ value }) => ({ ...value, text: quoted }));
  // A local module may have no version.
  const versions = select(entries, "module", name, "version").map(({ start, end }) =>
    json
      ? { start, end, text: '"//": ""' }
      : { start: start - (/\r?\n[ \t]*$/.exec(text.slice(0, start))?.[0].length ?? 0), end, text: "" },
  );
  return edited(text, [...sources, ...versions]);
}

function freeFolder(job: Job, name: string, copies: readonly ModuleCopy[]): string {
  for (let count = 1; ; count++) {
    const folder = join(job.folder, copiesName, count === 1 ? name : `${name}-${count}`);
    if (!existsSync(folder) && !copies.some((copy) => copy.folder === folder)) return folder;
  }
}

async function stage(job: Job, download: Download, copies: readonly ModuleCopy[]): Promise<ModuleCopy> {
  const folder = freeFolder(job, download.key, copies);
  const staged = join(job.scratch, copiesName, basename(folder));
  const filter = (path: string): boolean => basename(path) !== ".git";
  await cp(download.fetched, staged, { recursive: true, verbatimSymlinks: true, filter });
  // A source may have a password or a key in it.
  const shown = download.source
    .replace(/\/\/[^/@\s]+@/g, "//")
    .replace(/(?<=[?&])(?!ref=)(\w+)=[^&]*/g, "$1=...");
  const source = [shown, download.version].filter(Boolean).join(" ");
  await writeFile(join(staged, "COPIED-FROM.txt"), `${source}\n`);
  return { source, staged, folder };
}

/** Copies into the scratch folder each downloaded module that requires an origin, or calls one that does. */
export async function stageCopies(
  job: Job,
  modules: readonly Module[],
  isOrigin: (source: string) => boolean,
): Promise<ModuleCopies> {
  const users = modules.filter(({ files }) => sourcesUsed(files).some(isOrigin));
  const byPackage = new Map<string, ModuleCopy>();
  const moved: [Download, ModuleCopy][] = [];
  const calls = new Map<string, FileChange>();

  for (const { key, folder, download, caller } of modules) {
    if (!download || !caller || !users.some((user) => `${user.key}.`.startsWith(`${key}.`))) continue;
    const id = `${download.source} ${download.version}`;
    const copy = byPackage.get(id) ?? (await stage(job, download, [...byPackage.values()]));
    byPackage.set(id, copy);
    const [outer, outerCopy] =
      moved.find(([{ folder }]) => `${caller.folder}/`.startsWith(`${folder}/`)) ?? [];
    moved.push([download, copy]);

    const name = key.slice(key.lastIndexOf(".") + 1);
    const target = join(copy.folder, relative(download.folder, folder));
    for (const { path, text } of caller.files.filter(
      ({ entries }) => select(entries, "module", name).length > 0,
    )) {
      if (outer && outerCopy) {
        const inner = relative(outer.folder, path);
        const staged = join(outerCopy.staged, inner);
        const source = relative(dirname(join(outerCopy.folder, inner)), target);
        await writeFile(
          staged,
          withLocalSource(configFile(path, await readFile(staged, "latin1")), name, source),
          "latin1",
        );
      } else {
        const file = configFile(path, calls.get(path)?.after ?? text);
        calls.set(path, {
          path,
          before: text,
          after: withLocalSource(file, name, relative(dirname(path), target)),
        });
      }
    }
  }
  return { copies: [...byPackage.values()], calls: [...calls.values()] };
}

/** Puts a staged copy at `folder`: its real place, or that place in the rehearsal's overlay. */
export function placeCopy({ staged }: ModuleCopy, folder: string): Promise<void> {
  return cp(staged, folder, { recursive: true, verbatimSymlinks: true });
}

/** Links are left out, since one may lead to a folder or nowhere. */
export async function hashOf(folder: string): Promise<string> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const paths = entries
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));
  return packageHash(new Map(paths.map((path) => [relative(folder, path), readFileSync(path)])));
}

/** Removes the copies that a migration made, unless one has been changed since, or another file still calls one. */
export async function removeCopies(
  folder: string,
  hashes: Readonly<Record<string, string>>,
  files: readonly ConfigFile[],
): Promise<void> {
  const copies = Object.entries(hashes)
    .map(([path, hash]) => ({ path: join(folder, path), hash }))
    .filter(({ path }) => existsSync(path));
  const isCopied = (inner: string): boolean => copies.some(({ path }) => `${inner}/`.startsWith(`${path}/`));
  const callsCopy = ({ path, entries }: ConfigFile): boolean =>
    select(entries, "module", "*", "source").some(({ literal = "" }) =>
      isCopied(join(dirname(path), literal)),
    );
  if (copies.length === 0 || files.some((file) => !isCopied(file.path) && callsCopy(file))) return;
  for (const { path, hash } of copies) if ((await hashOf(path)) !== hash) return;
  for (const { path } of copies) await rm(path, { recursive: true });
  // It fails, as it should, if the folder holds anything else.
  await rmdir(join(folder, copiesName)).catch(() => {});
}

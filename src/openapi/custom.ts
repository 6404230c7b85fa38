// The handlers that a user has written by hand.
import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { build } from "esbuild";

/** The names that each file in a project's src/custom/ exports, by the file's name without `.ts`. Nothing is run. */
export async function customExports(project: string): Promise<Map<string, string[]>> {
  const folder = join(project, "src/custom");
  const names = existsSync(folder) ? (await readdir(folder)).filter((name) => /^\w+\.ts$/.test(name)) : [];
  if (names.length === 0) return new Map();
  const entryPoints = names.map((name) => join(folder, name));
  const { metafile } = await build({
    entryPoints,
    outdir: folder,
    format: "esm",
    write: false,
    metafile: true,
    logLevel: "silent",
  });
  return new Map(
    Object.entries(metafile.outputs).map(([path, { exports }]) => [basename(path, ".js"), exports]),
  );
}

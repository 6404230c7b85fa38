// Builds dist/: the SDK and the command as ES modules, and each provider with its simulator and example.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { chmod, copyFile, cp, mkdir, mkdtemp, readdir, rename, rm } from "node:fs/promises";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { build } from "esbuild";
import { buildProvider } from "../src/bundle/build-provider.js";
import { writeFiles } from "../src/bundle/files.js";
import { licenceFiles } from "../src/bundle/notices.js";
import { projectOf } from "../src/bundle/project.js";
import type { ManifestEntry, Origins } from "../src/cli/support/bundled.js";

async function buildSimulator(name: string, folder: string): Promise<void> {
  const { metafile } = await build({
    entryPoints: [`providers/${name}/simulator/index.ts`],
    outfile: join(folder, "index.cjs"),
    bundle: true,
    platform: "node",
    target: "node20.19",
    // Optional native accelerators, which ssh2 tries to load and does without.
    external: ["cpu-features", "*.node"],
    minifyWhitespace: true,
    lineLimit: 500,
    legalComments: "none",
    metafile: true,
    logLevel: "error",
  });
  const sources = Object.keys(metafile.inputs).map((input) => join(process.cwd(), input));
  await writeFiles(folder, licenceFiles(projectOf(import.meta.filename), sources));
}

async function buildOrigins(name: string, folder: string): Promise<Origins> {
  const outfile = resolve(folder, "origins.cjs");
  const entryPoints = [`providers/${name}/origins.ts`];
  await build({
    entryPoints,
    outfile,
    bundle: true,
    platform: "node",
    minifyWhitespace: true,
    logLevel: "error",
  });
  return createRequire(import.meta.url)(outfile);
}

async function addProvider(name: string, out: string): Promise<ManifestEntry> {
  const folder = join(out, "providers", name);
  const { version, files } = await buildProvider(`providers/${name}/index.ts`);
  await writeFiles(join(folder, "package"), files);
  await buildSimulator(name, join(folder, "simulator"));
  await copyFile(`examples/${name}/basic/main.tf`, join(folder, "example.tf"));
  await cp(`providers/${name}/examples`, join(folder, "examples"), { recursive: true });
  return { name, version, origins: (await buildOrigins(name, folder)).addresses };
}

// Built aside and swapped in, so that a failed build leaves the last one whole.
await mkdir("node_modules/.cache", { recursive: true });
const staging = await mkdtemp("node_modules/.cache/terrasmith-");
const out = join(staging, "dist");
try {
  const tsc = ["node_modules/typescript/bin/tsc", "--project", "tsconfig.build.json", "--outDir", out];
  execFileSync(process.execPath, tsc, { stdio: "inherit" });
  await chmod(join(out, "cli/main.js"), 0o755);
  await cp("template", join(out, "template"), { recursive: true });

  const names = (await readdir("providers")).filter((name) => existsSync(`providers/${name}/index.ts`));
  const manifest: ManifestEntry[] = [];
  for (const name of names.sort()) manifest.push(await addProvider(name, out));
  await writeFiles(out, new Map([["providers/manifest.json", JSON.stringify(manifest)]]));

  await rm("dist", { recursive: true, force: true });
  await rename(out, "dist");
} finally {
  await rm(staging, { recursive: true, force: true });
}

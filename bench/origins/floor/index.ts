// The least time that a provider on Node could take for a plan: to start, and to carry the same bytes to and
// from Terraform and the service.
import { copyFileSync, existsSync, mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { withLauncher } from "../../../src/distribute/launcher.js";
import type { Folder, Stage } from "../../stage.js";

const fileAt = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

/** Gives a mirror in which the provider of this name only replays. */
export async function installFloor(stage: Stage, provider: string): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [fileAt("replay.ts")],
    bundle: true,
    platform: "node",
    write: false,
  });
  const files = new Map(outputFiles.map(({ text }) => ["main.cjs", text]));
  return stage.installApart("floor", provider, (version) => withLauncher(files, provider, version));
}

/** Records our provider's plan of the state in `ours`, and gives the work of replaying it in `floor`. */
export async function recordPlan(
  provider: string,
  ours: Folder,
  floor: Folder,
): Promise<() => Promise<string>> {
  const state = join(ours.path, "terraform.tfstate");
  if (existsSync(state)) copyFileSync(state, join(floor.path, "terraform.tfstate"));
  const REPLIES = mkdtempSync(join(floor.path, "replies-"));
  const TERRASMITH_NODE = join(floor.path, "record");
  writeFileSync(TERRASMITH_NODE, '#!/bin/sh\nexec "$NODE" --import "$TSX" "$RECORD" "$ENTRY"\n', {
    mode: 0o755,
  });
  await floor.run(["plan"], {
    REPLIES,
    TERRASMITH_NODE,
    NODE: process.execPath,
    TSX: import.meta.resolve("tsx"),
    TSX_TSCONFIG_PATH: fileAt("../../../tsconfig.json"),
    RECORD: fileAt("record.ts"),
    ENTRY: fileAt(`../../../providers/${provider}/index.ts`),
  });
  return () => floor.run(["plan"], { REPLIES });
}

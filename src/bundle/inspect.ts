import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { type Files, writeFiles } from "./files.js";

const script = `
const answer = (result) => process.send(result, () => process.exit());
try {
  const { plugin, checkPlugin } = require(process.argv[1]);
  if (typeof plugin?.name !== "string") throw new Error("Its default export is not a plugin. Export \`yourProvider.plugin([...])\`.");
  answer({ name: plugin.name, warnings: checkPlugin(plugin) });
} catch (error) {
  answer({ problem: error?.message ?? String(error) });
}`;

/** Loads a bundle in a process of its own, checks its schemas, prints their warnings, and returns the provider's name. */
export async function inspectBundle(files: Files, entry: string): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), "terrasmith-"));
  try {
    await writeFiles(folder, files);
    const child = spawn(process.execPath, ["--eval", script, join(folder, "provider.cjs")], {
      stdio: ["ignore", "ignore", "pipe", "ipc"],
    });
    let answer: { name?: string; warnings?: string[]; problem?: string } = {};
    child.on("message", (message: typeof answer) => {
      answer = message;
    });
    const [stderr] = await Promise.all([child.stderr && text(child.stderr), once(child, "close")]);
    for (const warning of answer.warnings ?? []) console.warn(`warning: ${warning}`);
    if (answer.name) return answer.name;
    throw new Error(`Cannot load ${entry}: ${answer.problem ?? `it ended the process. ${stderr}`}`);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

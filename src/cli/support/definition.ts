import { execFile } from "node:child_process";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { deserialize } from "node:v8";
import { type Files, writeFiles } from "../../bundle/files.js";
import type { PluginDefinition } from "../../define/definitions.js";

const script = `
const inert = (value) => {
  if (typeof value === "function") return true;
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(inert);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, inert(item)]));
};
Promise.resolve(require(process.argv[1])).then(({ plugin }) => {
  require("node:fs").writeFileSync(process.argv[2], require("node:v8").serialize(inert(plugin)));
  process.exit();
});`;

/**
 * What a built provider declares. Loading one takes over stdout, so another process does it, and
 * each function comes back as `true`: it can be seen to be there, but not called.
 */
export async function readDefinition(files: Files): Promise<PluginDefinition> {
  const folder = await mkdtemp(join(tmpdir(), "terrasmith-"));
  try {
    await writeFiles(folder, files);
    const answer = join(folder, "definition");
    await promisify(execFile)(process.execPath, ["--eval", script, join(folder, "provider.cjs"), answer]);
    return deserialize(await readFile(answer));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

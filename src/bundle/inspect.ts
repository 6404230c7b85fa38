// The last step of a build: all of the bundle is loaded where nothing of the project can be found.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import type { Bundle, Deferred } from "./bundle.js";
import { writeFiles } from "./files.js";
import { filesFolder, modulesFolder } from "./layout.js";
import { isOptional } from "./scan/guards.js";

const probe = `${modulesFolder}/probe.cjs`;
/** As long as Terraform waits for a provider to start. */
const limitSeconds = 60;

/** Something that is loaded on first use, and what it threw. */
interface Failure extends Deferred {
  message: string;
  code?: string;
  path?: string;
}

interface Answer {
  name?: string;
  warnings?: string[];
  failures?: Failure[];
  problem?: string;
}

function script({ deferred, absent }: Bundle): string {
  return `
const absent = ${JSON.stringify(absent)};
async function inspect() {
  const { plugin, checkPlugin } = await require("../../provider.cjs");
  if (typeof plugin?.name !== "string") throw new Error("Its default export is not a plugin. Export \`yourProvider.plugin([...])\`.");
  const warnings = checkPlugin(plugin);
  const failures = [];
  for (const { name, specifier, by } of ${JSON.stringify(deferred)}) {
    try {
      await (by === "import" ? import(specifier) : require(specifier));
    } catch (error) {
      const lacking = /^Cannot find (?:module|package) '(.*?)'/.exec(error?.message)?.[1];
      if (absent.some((known) => known === lacking || known.startsWith(lacking + "/"))) continue;
      failures.push({ name, specifier, by, message: String(error?.message ?? error), code: error?.code, path: error?.path });
    }
  }
  return { name: plugin.name, warnings, failures };
}
inspect()
  .catch((error) => ({ problem: error?.message ?? String(error) }))
  .then((result) => process.send(result, () => process.exit()));`;
}

function whySilent({ killed, signalCode }: ChildProcess, stderr: string | null): string {
  if (killed) return `it was still loading after ${limitSeconds} seconds.`;
  if (signalCode)
    return `it crashed Node ${process.version} with ${signalCode}, as an addon for another version can.`;
  return `it ended the process, or awaits what never comes. ${stderr}`;
}

/**
 * Whether the package lacks something that a handler needs. Any other failure may not happen under Terraform,
 * which gives the provider other variables, another folder and perhaps another platform.
 */
function isCertain({ files }: Bundle, folder: string, { specifier, code = "", path = "" }: Failure): boolean {
  const isOwnFile = path.startsWith(join(folder, filesFolder)) || path.includes("node_modules");
  const isLacking = /MODULE_NOT_FOUND|DLOPEN_FAILED/.test(code) || (code === "ENOENT" && isOwnFile);
  return isLacking && !isOptional(files, specifier);
}

/** Loads a bundle and each of its chunks in another process, checks its schemas, prints all warnings, and returns the provider's name. */
export async function inspectBundle(bundle: Bundle, entry: string): Promise<string> {
  for (const warning of bundle.warnings) console.warn(`warning: ${warning}`);
  const folder = await realpath(await mkdtemp(join(tmpdir(), "terrasmith-")));
  try {
    await writeFiles(folder, new Map([...bundle.files, [probe, script(bundle)]]));
    const child = spawn(process.execPath, ["--no-global-search-paths", probe], {
      cwd: folder,
      env: { ...process.env, NODE_OPTIONS: "", NODE_PATH: "" },
      stdio: ["ignore", "ignore", "pipe", "ipc"],
      timeout: limitSeconds * 1000,
      killSignal: "SIGKILL",
    });
    let answer: Answer = {};
    child.on("message", (message: Answer) => {
      answer = message;
    });
    const [stderr] = await Promise.all([child.stderr && text(child.stderr), once(child, "close")]);
    for (const warning of answer.warnings ?? []) console.warn(`warning: ${warning}`);
    const inProject = (text: string): string => text.replaceAll(join(folder, filesFolder, "/"), "");
    for (const failure of answer.failures ?? []) {
      const text = inProject(`${failure.name} fails to load outside the project: ${failure.message}`);
      if (isCertain(bundle, folder, failure)) throw new Error(`Cannot load ${entry}: ${text}`);
      console.warn(
        `warning: ${text}\nCheck that it loads under Terraform, or that its failure is caught. If it never runs, add "!${failure.name}" to "terrasmith.assets" in package.json.`,
      );
    }
    if (answer.name) return answer.name;
    throw new Error(`Cannot load ${entry}: ${inProject(answer.problem ?? whySilent(child, stderr))}`);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

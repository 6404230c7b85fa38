import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm, symlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import { standInLinks, standInVariable } from "../../lifecycle/runtime/stand-in.js";
import { type SimulationOptions, startSimulator } from "../support/bundled.js";
import { examples } from "../support/help.js";
import { interruption } from "../support/interrupt.js";
import { shellWord } from "../support/shell.js";

async function runWith(settings: Record<string, string>, program: string, args: string[]): Promise<number> {
  const child = spawn(program, args, { env: { ...process.env, ...settings }, stdio: "inherit" });
  // Ctrl-C reaches the command by itself, and a second one would make Terraform quit without cleaning up.
  process.on("SIGTERM", () => child.kill("SIGTERM"));
  const [code] = await once(child, "close").catch((cause: Error) => {
    throw new Error(`Cannot run ${program}: ${cause.message}`);
  });
  return code ?? 1;
}

const mostNodes = 100;

function parseNodes(text: string): number {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= mostNodes) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from 1 to ${mostNodes}.`);
}

function parseTalosVersion(text: string): string {
  const [, minor, rest = ".0"] = /^v?(\d+\.\d+)(\.\d+(?:-[\w.]+)?)?$/i.exec(text.trim()) ?? [];
  if (minor) return `v${minor}${rest}`;
  throw new InvalidArgumentError("Give a version such as 1.13.0.");
}

async function simulate(
  name: string,
  [program, ...args]: string[],
  options: SimulationOptions,
  command: Command,
): Promise<void> {
  if (name.toLowerCase() !== "talos" && Object.keys(options).length > 0) {
    command.error("error: --nodes, --events and --talos-version are only for the stand-in of talos.");
  }
  const interrupted = interruption();
  const simulation = await startSimulator(name, options);
  const variables = Object.entries(simulation.variables).map(([name, value]) => [`TF_VAR_${name}`, value]);
  const folder = await mkdtemp(join(tmpdir(), "terrasmith-stand-in-"));
  // A variable may be JSON, with an address in each of its strings.
  const texts = Object.values({ ...simulation.env, ...simulation.variables }).flatMap((text) =>
    text.split('"'),
  );
  const links = standInLinks(name.toLowerCase(), texts);
  const settings: Record<string, string> = {
    [standInVariable(name)]: folder,
    ...simulation.env,
    ...Object.fromEntries(variables),
  };
  try {
    for (const link of links) {
      // The port is this stand-in's now, so a link for it was left by one that was killed.
      await rm(link, { force: true });
      await symlink(folder, link);
    }
    if (program) {
      process.exitCode = await runWith(settings, program, args);
    } else {
      const lines = Object.entries(settings).map(([name, value]) => `export ${name}=${shellWord(value)}`);
      const note = `# The ${name} stand-in is running. Paste the above into another shell; Ctrl-C stops it.`;
      console.log([...lines, note].join("\n"));
      await interrupted;
    }
  } finally {
    await Promise.all([...links, folder].map((path) => rm(path, { recursive: true, force: true })));
    await simulation.close();
  }
}

export const simulateCommand = new Command("simulate")
  .summary("run a stand-in for a provider's service")
  .description(
    "Run a stand-in for a provider's service on loopback, and print the settings that point the provider at it.",
  )
  .argument("<name>", "a bundled provider")
  .argument("[command...]", "after --, a command to run with those settings; the stand-in ends with it")
  .option("--nodes <count>", "talos: how many blank nodes to start (default: 3)", parseNodes)
  .option("--events <file>", "talos: write a JSON line there for each thing that happens to a node", (file) =>
    resolve(file),
  )
  .option("--talos-version <version>", "talos: what the nodes run (default: 1.12.6)", parseTalosVersion)
  .addHelpText(
    "after",
    examples(
      "terrasmith simulate ocm",
      "terrasmith simulate ocm -- terraform test",
      "terrasmith simulate talos --nodes 5 --events events.jsonl",
    ),
  )
  .action(simulate);

import { spawn } from "node:child_process";
import { once } from "node:events";
import { Command } from "commander";
import { startSimulator } from "../support/bundled.js";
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

async function simulate(name: string, [program, ...args]: string[]): Promise<void> {
  const interrupted = interruption();
  const simulation = await startSimulator(name);
  const variables = Object.entries(simulation.variables).map(([name, value]) => [`TF_VAR_${name}`, value]);
  const settings: Record<string, string> = { ...simulation.env, ...Object.fromEntries(variables) };
  try {
    if (program) {
      process.exitCode = await runWith(settings, program, args);
    } else {
      const lines = Object.entries(settings).map(([name, value]) => `export ${name}=${shellWord(value)}`);
      const note = `# The ${name} stand-in is running. Paste the above into another shell; Ctrl-C stops it.`;
      const caution = "# Keep that shell away from real state: a refresh would drop what the stand-in lacks.";
      console.log([...lines, note, caution].join("\n"));
      await interrupted;
    }
  } finally {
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
  .addHelpText("after", examples("terrasmith simulate ocm", "terrasmith simulate ocm -- terraform test"))
  .action(simulate);

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { devNull } from "node:os";
import { styleText } from "node:util";
import { Command } from "commander";
import type { Changes } from "../../testing/driver/events.js";
import { openWorkspace, type Workspace } from "../../testing/driver/workspace.js";
import { bundledExample, bundledNames, bundledProvider, startSimulator } from "../support/bundled.js";
import { findCli } from "../support/find-cli.js";
import { examples } from "../support/help.js";
import { interruption } from "../support/interrupt.js";

interface Demo {
  cli: string;
  env: Record<string, string | undefined>;
  /** Rejects on Ctrl-C. */
  cancelled: Promise<never>;
}

function paint(style: "bold" | "green" | "dim", text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text;
}

const green = (text: string): string => paint("green", text);

async function step(title: string, run: () => Promise<Changes>, outcome: string): Promise<void> {
  process.stdout.write(`  ${title.padEnd(9)}`);
  try {
    process.stdout.write(green(`${Object.keys(await run()).join(", ")} ${outcome}`));
  } finally {
    process.stdout.write("\n");
  }
}

async function showOutputs(tf: Workspace): Promise<void> {
  const outputs = Object.entries(await tf.outputs());
  const width = Math.max(...outputs.map(([name]) => name.length));
  for (const [name, value] of outputs) {
    console.log(`${" ".repeat(11)}${paint("dim", `${name.padEnd(width)} =`)} ${JSON.stringify(value)}`);
  }
}

async function lifecycle(tf: Workspace, hcl: string): Promise<void> {
  await step("apply", () => tf.apply(hcl), "created");
  await showOutputs(tf);
  // `apply` has planned again, and would have failed on any change.
  console.log(`  plan     ${green("no changes")}`);
  await step("destroy", () => tf.destroy(), "destroyed");
}

async function demonstrate(name: string, { cli, env, cancelled }: Demo): Promise<void> {
  console.log(`\n${paint("bold", name)}`);
  const { files } = await bundledProvider(name);
  const simulation = await startSimulator(name);
  try {
    const tf = await openWorkspace(new Map([[name, files]]), {
      cli,
      env: { ...env, ...simulation.env },
      variables: simulation.variables,
    });
    await Promise.race([lifecycle(tf, bundledExample(name)), cancelled]).finally(tf.close);
  } finally {
    await simulation.close();
  }
}

/** Unsets all that could lead a provider to the user's own accounts, clusters or proxies. */
function blankEnvironment(): Record<string, undefined> {
  const kept = /^(PATH|HOME|TMPDIR|LD_LIBRARY_PATH|CHECKPOINT_DISABLE|(TF|TERRASMITH|PLUGIN)_.*)$/;
  const others = Object.keys(process.env).filter((name) => !kept.test(name));
  return Object.fromEntries(others.map((name) => [name, undefined]));
}

async function demo(options: { cli?: string }): Promise<void> {
  // OpenTofu makes a folder in HOME even to print its version.
  const cli = findCli(options.cli, { ...process.env, HOME: devNull });
  const names = bundledNames();
  const cancelled = interruption().then(() => Promise.reject(new Error("The demo was interrupted.")));
  cancelled.catch(() => {});
  // Google's library can ask the metadata server even with detection off, so it is given one of ours.
  const metadata = createServer((_request, response) => response.writeHead(404).end());
  await once(metadata.listen(0, "127.0.0.1").unref(), "listening");
  const env = {
    ...blankEnvironment(),
    METADATA_SERVER_DETECTION: "none",
    GCE_METADATA_HOST: `127.0.0.1:${(metadata.address() as AddressInfo).port}`,
  };

  console.log(`${cli.version} will run ${names.length} providers, each against a stand-in on this machine.`);
  const started = performance.now();
  for (const name of names) await demonstrate(name, { cli: cli.command, env, cancelled });
  const seconds = ((performance.now() - started) / 1000).toFixed(1);
  console.log(`\nAll were applied, planned again with no changes, and destroyed in ${seconds}s.`);
}

export const demoCommand = new Command("demo")
  .summary("see the bundled providers work, with no account")
  .description(
    "Apply each bundled provider's first resource against a stand-in on this machine, plan again, and destroy it.",
  )
  .option("--cli <program>", "the CLI to run (default: terraform, or else tofu)")
  .addHelpText("after", examples("terrasmith demo", "terrasmith demo --cli tofu"))
  .action(demo);

import { existsSync, realpathSync, statSync } from "node:fs";
import { mkdtemp, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, relative, resolve } from "node:path";
import { Command, Option } from "commander";
import { type Alias, parseAlias } from "../../support/alias.js";
import { findCli } from "../../support/find-cli.js";
import { examples } from "../../support/help.js";
import { interruption } from "../../support/interrupt.js";
import { apply } from "./apply.js";
import { Backend } from "./backend.js";
import { Copy } from "./copy.js";
import { lockName, readText } from "./lock-file.js";
import { isConfigFile } from "./module.js";
import { lastRecord } from "./record.js";
import { rehearse } from "./rehearse.js";
import { installByDefault, loadReplacements } from "./replacements.js";
import { listed, type Migration, survey } from "./survey.js";
import type { Job } from "./terraform.js";
import { undo } from "./undo.js";

interface MigrateOptions {
  apply?: true;
  undo?: true;
  provider?: string;
  from?: Alias;
  cli?: string;
  varFile?: string[];
  backendConfig?: string[];
  pluginDir?: string[];
}

function explain(folder: string, { changes, moves }: Migration): void {
  const steps = [
    ...changes.map(({ path, before }) => {
      const shared = before !== undefined && relative(folder, realpathSync(path)).startsWith("../");
      const note = shared ? " (outside this folder: whatever else uses it must be migrated too)" : "";
      return `${before === undefined ? "add" : "edit"} ${relative(folder, path)}${note}`;
    }),
    `update ${lockName}`,
    ...moves.map(({ workspace, from, to }) => `move workspace ${workspace} from ${from} to ${to}`),
  ];
  console.log(`The migration will:\n\n${listed(steps)}`);
}

async function forward(job: Job, options: MigrateOptions): Promise<void> {
  if ((await lastRecord(job.folder))?.status === "started") {
    throw new Error("An earlier migration was cut short. Run `terrasmith migrate --undo` first.");
  }
  const candidates = await loadReplacements(options.provider, options.from?.addresses);
  const backend = await Backend.open(job);
  const copy = new Copy(job);
  const migration = await survey(await copy.modules(), await backend.pullAll(), candidates);
  if (!migration) return console.log("This folder is migrated already.");

  if (job.pluginDirs.length === 0) for (const found of migration.replacements) await installByDefault(found);
  explain(job.folder, migration);
  const lock = await rehearse(job, copy, migration);
  if (!options.apply) {
    return console.log(
      "\nThat was a rehearsal on a copy, and this folder is unchanged. Add --apply to migrate it.",
    );
  }

  const record = await apply(job, backend, { ...migration, changes: [...migration.changes, lock] });
  console.log(
    `\nMigrated. Commit the changed files; \`terrasmith migrate --undo\` reverses it.\nThe backups in ${record.path} hold the state's secrets.`,
  );
}

async function back(job: Job): Promise<void> {
  const record = await lastRecord(job.folder);
  if (!record) throw new Error("This folder has no migration to undo.");
  const left = await undo(job, record).catch(async (error: Error) => {
    if ((await lastRecord(job.folder))?.status !== "started") throw error;
    throw new Error(
      `${error.message}\n\nThis folder may be half migrated. Apply nothing until you have run \`terrasmith migrate --undo\` again.`,
    );
  });
  console.log(
    left.length === 0
      ? "The configuration, the lock file and the state name the origin again. Run `init` and `plan` to check."
      : `The migration is undone. These still require the new provider, as they did before it:\n\n${listed(left)}\n\nAn apply would move their resources to it again. Undo the migration that changed them, or edit them.`,
  );
}

async function migrate(path: string, options: MigrateOptions): Promise<void> {
  if (!existsSync(path) || !statSync(path).isDirectory()) {
    throw new Error(`There is no folder ${path}. Name the one in which you run Terraform.`);
  }
  const folder = realpathSync(path);
  const names = (await readdir(folder)).filter(isConfigFile);
  if (names.length === 0) {
    throw new Error(`There are no .tf files in ${folder}. Name the folder in which you run Terraform.`);
  }
  // The other CLI would look for every provider under another host, and rewrite the lock file.
  const isTofu =
    readText(join(folder, lockName))?.includes('"tofu init"') ?? names.some((name) => /\.tofu\b/.test(name));
  const cli = findCli(options.cli ?? (isTofu ? "tofu" : undefined));

  const stop = new AbortController();
  interruption().then(() => stop.abort(new Error("The migration was interrupted.")));
  const job: Job = {
    folder,
    dataFolder: resolve(folder, process.env.TF_DATA_DIR || ".terraform"),
    scratch: realpathSync(await mkdtemp(join(tmpdir(), "terrasmith-"))),
    cli: cli.command,
    varFiles: (options.varFile ?? []).map((file) => resolve(file)),
    backendConfig: (options.backendConfig ?? []).map((setting) =>
      setting.includes("=") ? setting : resolve(setting),
    ),
    pluginDirs: (options.pluginDir ?? []).map((mirror) => resolve(mirror)),
    signal: stop.signal,
  };
  try {
    console.log(`Using ${cli.version} in ${folder}\n`);
    await (options.undo ? back(job) : forward(job, options));
  } finally {
    await rm(job.scratch, { recursive: true, force: true });
  }
}

const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const migrateCommand = new Command("migrate")
  .summary("move a working folder from an original provider to ours")
  .description(
    "Move a folder's configuration, lock file and state from an original provider to its replacement. Without --apply, rehearse on a copy and show the plan.",
  )
  .argument("[folder]", "where you run Terraform", ".")
  .option("--apply", "if the rehearsal destroys nothing, back up and migrate every workspace")
  .addOption(new Option("--undo", "reverse the last migration").conflicts(["apply", "provider", "from"]))
  .option("--provider <provider>", "only to this bundled provider, or to your own entry file")
  .option("--from <address>", "the origin's [HOST/]NAMESPACE/TYPE, if it is not the usual one", parseAlias)
  .option("--cli <program>", "the CLI to run (default: the one that wrote the lock file)")
  .option("--var-file <file>", "passed to plan; {workspace} stands for each workspace's name", repeated)
  .option("--backend-config <setting>", "passed to init, for a folder that is not initialized", repeated)
  .option("--plugin-dir <mirror>", "passed to init", repeated)
  .addHelpText(
    "after",
    examples(
      "terrasmith migrate",
      "terrasmith migrate --apply --var-file '{workspace}.tfvars'",
      "terrasmith migrate --undo",
    ),
  )
  .action(migrate);

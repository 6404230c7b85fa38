import { existsSync, realpathSync, statSync } from "node:fs";
import { mkdtemp, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, relative, resolve } from "node:path";
import { Command, Option } from "commander";
import { type Alias, parseAlias } from "../../support/alias.js";
import { findCli } from "../../support/find-cli.js";
import { examples } from "../../support/help.js";
import { interruption } from "../../support/interrupt.js";
import { apply } from "./apply.js";
import { Backend } from "./backend.js";
import { lockName, readText } from "./lock-file.js";
import { isConfigFile } from "./module.js";
import { type ModuleCopies, placeCopy, stageCopies } from "./module-copies.js";
import { lastRecord, replaceFile } from "./record.js";
import { type Module, RehearsalFolder } from "./rehearsal-folder.js";
import { rehearse } from "./rehearse.js";
import { installByDefault, loadReplacements, type Replacement } from "./replacements.js";
import { indentedList, type Migration, ownChanges, survey } from "./survey.js";
import type { Job } from "./terraform.js";
import { undo } from "./undo.js";

interface MigrateOptions {
  apply?: true;
  undo?: true;
  copyModules?: true;
  provider?: string;
  from?: Alias;
  cli?: string;
  varFile?: string[];
  backendConfig?: string[];
  pluginDir?: string[];
}

function printSteps(folder: string, migration: Migration): void {
  const { copies, moves } = migration;
  const steps = [
    ...copies.map(
      (copy) => `copy module ${copy.source} to ${relative(folder, copy.folder)}, and edit it there`,
    ),
    ...ownChanges(migration).map(({ path, before }) => {
      const shared = before !== undefined && relative(folder, realpathSync(path)).startsWith("../");
      const note = shared ? " (outside this folder: whatever else uses it must be migrated too)" : "";
      return `${before === undefined ? "add" : "edit"} ${relative(folder, path)}${note}`;
    }),
    `update ${lockName}`,
    ...moves.map(({ workspace, from, to }) => `move workspace ${workspace} from ${from} to ${to}`),
  ];
  console.log(`The migration will:\n\n${indentedList(steps)}`);
}

/** Opens the copy of the working folder, and stages the downloaded modules that require an origin. */
async function openCopy(
  job: Job,
  candidates: readonly Replacement[],
): Promise<[RehearsalFolder, Module[], ModuleCopies]> {
  const copy = new RehearsalFolder(job);
  await copy.open();
  const modules = await copy.modules();
  const isOrigin = (source: string): boolean => candidates.some(({ replaces }) => replaces(source));
  return [copy, modules, await stageCopies(job, modules, isOrigin)];
}

/** Puts the staged modules in the copy of the working folder, and gives its modules as they then are. */
async function withCopies(copy: RehearsalFolder, { copies, calls }: ModuleCopies): Promise<Module[]> {
  const { overlay } = copy;
  for (const module of copies) {
    await overlay.own(dirname(module.folder));
    await placeCopy(module, overlay.path(module.folder));
  }
  for (const { path, after } of calls) await overlay.write(path, after);
  return copy.modules();
}

async function copyModules(job: Job, options: MigrateOptions): Promise<void> {
  const [, , { copies, calls }] = await openCopy(
    job,
    await loadReplacements(options.provider, options.from?.addresses),
  );
  if (copies.length === 0) return console.log("No downloaded module requires an origin.");
  for (const copy of copies) await placeCopy(copy, copy.folder);
  for (const { path, after } of calls) await replaceFile(path, after);
  const steps = [
    ...copies.map(({ source, folder }) => `copied ${source} to ${relative(job.folder, folder)}`),
    ...calls.map(({ path }) => `edited ${relative(job.folder, path)}`),
  ];
  console.log(
    `${indentedList(steps)}\n\nThe folder still uses the origin. Run \`init\` before its next plan.`,
  );
}

async function migrateFolder(job: Job, options: MigrateOptions): Promise<void> {
  if ((await lastRecord(job.folder))?.status === "started") {
    throw new Error("An earlier migration was cut short. Run `terrasmith migrate --undo` first.");
  }
  const candidates = await loadReplacements(options.provider, options.from?.addresses);
  const backend = await Backend.open(job);
  const [copy, found, staged] = await openCopy(job, candidates);
  const modules = staged.copies.length > 0 ? await withCopies(copy, staged) : found;
  const migration = await survey(modules, staged, await backend.pullAll(), candidates);
  if (!migration) return console.log("This folder is migrated already.");

  if (job.pluginDirs.length === 0) for (const used of migration.replacements) await installByDefault(used);
  printSteps(job.folder, migration);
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

async function undoLastMigration(job: Job): Promise<void> {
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
      : `The migration is undone. These still require the new provider, as they did before it:\n\n${indentedList(left)}\n\nAn apply would move their resources to it again. Undo the migration that changed them, or edit them.`,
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
    await (options.undo ? undoLastMigration : options.copyModules ? copyModules : migrateFolder)(
      job,
      options,
    );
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
  .addOption(
    new Option(
      "--copy-modules",
      "only copy the downloaded modules that require an origin, to edit them first",
    ).conflicts(["apply", "undo"]),
  )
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

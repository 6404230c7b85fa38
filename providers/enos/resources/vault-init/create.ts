import { type CreateContext, ProviderError } from "terrasmith";
import { type Infer, shape } from "terrasmith/http";
import { type Attempt, JobRecord } from "../../api/record.js";
import type { Target } from "../../api/target.js";
import { lookAtStatus } from "../../api/vault/cli.js";
import { initCommand, type Keys, readKeys } from "../../api/vault/init.js";
import { watch } from "../../api/watch.js";
import type { EnosClient } from "../../common/client.js";
import { forgetOnceSaved, runInit } from "../../common/init/records.js";
import { type Inherit, subjectOn } from "../../common/init/succession.js";
import { vaultOf } from "../../common/vault.js";
import { flags, results, type schema } from "./schema.js";

type Context = CreateContext<typeof schema, EnosClient>;

export const kind = "vault-init";
export const stored = shape.of(results);
type Results = Infer<typeof stored>;

/** Initialises Vault, or collects the keys of the attempt that did. */
export async function initialise(target: Target, inherit: Inherit, context: Context): Promise<Results> {
  const { plan } = context;
  const vault = vaultOf(plan);
  const record = new JobRecord(target, kind, vault.address);
  // An attempt that is still running is waited for, so that the status is of after it.
  const earlier = await record.find(context);
  const { initialized } = await watch(`Vault at ${vault.address} to answer`, context, (options) =>
    lookAtStatus(target, vault, options),
  );
  if (initialized) return adopt(target, record, earlier ?? (await record.find(context)), inherit, context);

  if (earlier && readKeys(earlier.stdout)) {
    throw new Error(
      `Vault at ${vault.address} says that it is not initialised, although an earlier apply initialised it.\n` +
        `Those keys are in ${earlier.folder} on ${target.name}. Check the address and Vault's storage. ` +
        "To initialise it anew, move that folder away.",
    );
  }
  assertNoResultConfigured(context);
  if (earlier) await record.release(earlier, context);

  const given = Object.entries(plan).filter(([name]) => name in flags);
  const attempt = await runInit(record, initCommand(vault, Object.fromEntries(given)), context);
  return (
    take(record, attempt, context) ?? fail(`Vault on ${target.name} gave no keys.`, record, attempt, context)
  );
}

/** For a Vault that is initialised already. */
async function adopt(
  target: Target,
  record: JobRecord,
  earlier: Attempt | undefined,
  inherit: Inherit,
  context: Context,
): Promise<Results> {
  const { plan, config, client, warn } = context;
  const name = subjectOn(target, plan.vault_addr);
  if (earlier) {
    if (readKeys(earlier.stdout)) assertNoResultConfigured(context);
    const keys = take(record, earlier, context);
    if (!keys)
      return fail(
        `Vault at ${name} is initialised, but an earlier attempt got no keys.`,
        record,
        earlier,
        context,
      );
    warn(`An earlier apply initialised Vault at ${name}, and its keys were collected from there.`);
    return keys;
  }
  const legacy = await inherit();
  if (legacy) {
    warn(
      `Vault at ${name} is initialised already, so the keys of the destroyed init of ${legacy.name} were kept.`,
    );
    const configured = Object.entries(config).filter(([attribute]) => attribute in results);
    return stored.read({ ...legacy.result, ...Object.fromEntries(configured) });
  }
  if (configuredResult(context)) return { root_token: config.root_token ?? "" };
  client.inits.keyless.add(kind);
  warn(`Vault at ${name} is initialised already, so this resource has no keys and no root token.`);
  return { root_token: "" };
}

function take(record: JobRecord, attempt: Attempt, context: Context): Keys | undefined {
  const keys = readKeys(attempt.stdout);
  if (keys) forgetOnceSaved(record, attempt, context);
  return keys;
}

/** Its standard output is never shown, since it may hold keys in a form that was not understood. */
async function fail(summary: string, record: JobRecord, attempt: Attempt, context: Context): Promise<never> {
  await record.release(attempt, context);
  const ending = attempt.code === undefined ? "The command was killed." : attempt.stderr;
  const kept = attempt.stdout && `What it printed is kept in ${attempt.folder}.`;
  throw new Error([summary, ending, kept].filter(Boolean).join("\n"));
}

function configuredResult({ config }: Context): string | undefined {
  return Object.keys(config).find((name) => name in results);
}

/** Terraform would store the configured value in place of the real one. */
function assertNoResultConfigured(context: Context): void {
  const name = configuredResult(context);
  if (!name) return;
  throw new ProviderError(`${name} is set, so the one that Vault makes would be lost. Leave it out.`, {
    path: name,
  });
}

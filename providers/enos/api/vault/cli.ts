// Vault's own command, run on the target. It reaches an address that may exist only there.
import { type Infer, parseJson, shape } from "terrasmith/http";
import { ExitError, shell } from "../shell/capture.js";
import { quote, quoteProgram } from "../shell/quote.js";
import { needs, notInstalled } from "../shell/snippets.js";
import type { CallOptions, Target } from "../target.js";
import type { LookOptions } from "../watch.js";

export interface Vault {
  readonly program: string;
  readonly address: string;
}

const statusShape = shape.object({
  type: shape.string().default(""),
  initialized: shape.boolean(),
  sealed: shape.boolean(),
  migration: shape.boolean().default(false),
  threshold: shape.integer().default(0).at("t"),
  progress: shape.integer().default(0),
});

export type Status = Infer<typeof statusShape>;

/** Shell text after which the function `cli` runs the command. */
export function withCli({ program, address }: Vault): string {
  return `${needs(program, quoteProgram(program))}
export VAULT_ADDR=${quote(address)}
cli() { ${quoteProgram(program)} "$@"; }`;
}

export async function readStatus(target: Target, vault: Vault, options: CallOptions): Promise<Status> {
  // It exits with 2 when Vault is sealed.
  const text = `${withCli(vault)}\ncli status -format=json || [ $? = 2 ]`;
  const status = parseJson(await shell(target, "Asking Vault for its status", text, options));
  if (status === undefined)
    throw new Error(`${vault.program} on ${target.name} did not print Vault's status.`);
  return statusShape.read(status);
}

/** The status, or a reason to wait if the server does not answer yet. */
export async function lookAtStatus(
  target: Target,
  vault: Vault,
  options: LookOptions,
): Promise<Status | undefined> {
  try {
    return await readStatus(target, vault, options);
  } catch (error) {
    if (!(error instanceof ExitError) || error.code === notInstalled) throw error;
    return options.notYet(error.said);
  }
}

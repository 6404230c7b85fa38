// Terraform drops a replaced init's secrets from the state before it creates the new one, and the apply may stop in
// between. So they wait in a private file in Terraform's data folder, which is not under version control.
import { createHash } from "node:crypto";
import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";

/** The secrets of an init that was destroyed. */
export interface Legacy {
  readonly kind: string;
  /** What it initialised. */
  readonly name: string;
  readonly result: unknown;
}

const folder = (): string => resolve(process.env.TF_DATA_DIR || ".terraform", "enos");

function fileOf(kind: string, name: string): string {
  return join(folder(), `${kind}-${createHash("sha256").update(name).digest("hex").slice(0, 12)}.json`);
}

export async function writeLegacy(legacy: Legacy): Promise<void> {
  const text = `${JSON.stringify(legacy, undefined, 2)}\n`;
  await mkdir(folder(), { recursive: true, mode: 0o700 });
  await writeFile(fileOf(legacy.kind, legacy.name), text, { mode: 0o600, flush: true });
}

/** Gives nothing for a file that cannot be read, which then stays. The parser's error would quote a secret. */
export async function readLegacy(kind: string, name: string): Promise<Legacy | undefined> {
  try {
    return { kind, name, result: JSON.parse(await readFile(fileOf(kind, name), "utf8")).result };
  } catch {
    return undefined;
  }
}

export function removeLegacy({ kind, name }: Legacy): Promise<void> {
  return rm(fileOf(kind, name), { force: true });
}

/** The paths of one kind's files. */
export async function listLegacies(kind: string): Promise<string[]> {
  const names = await readdir(folder()).catch(() => []);
  return names.filter((name) => name.startsWith(`${kind}-`)).map((name) => join(folder(), name));
}

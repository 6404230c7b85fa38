// Terraform drops a replaced init's secrets from the state before it creates the new one, and the apply may stop in
// between. So they wait in a private file in Terraform's data folder, which is not under version control.
import { createHash } from "node:crypto";
import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";

/** The secrets of an init that was destroyed. */
export interface Legacy {
  readonly kind: string;
  /** What it initialised. Two servers may have one name, as in two workspaces, or one after the other. */
  readonly name: string;
  readonly result: object;
}

const folder = (): string => resolve(process.env.TF_DATA_DIR || ".terraform", "enos");

/** Named after the secrets, so that no file is ever overwritten with other ones. */
export function fileOf({ kind, result }: Legacy): string {
  const digest = createHash("sha256").update(JSON.stringify(result)).digest("hex");
  return join(folder(), `${kind}-${digest.slice(0, 16)}.json`);
}

export async function writeLegacy(legacy: Legacy): Promise<void> {
  await mkdir(folder(), { recursive: true, mode: 0o700 });
  await writeFile(fileOf(legacy), `${JSON.stringify(legacy, undefined, 2)}\n`, { mode: 0o600, flush: true });
}

export function removeLegacy(legacy: Legacy): Promise<void> {
  return rm(fileOf(legacy), { force: true });
}

/** The paths of one kind's files. */
export async function listLegacies(kind: string): Promise<string[]> {
  const names = await readdir(folder()).catch(() => []);
  return names.filter((name) => name.startsWith(`${kind}-`)).map((name) => join(folder(), name));
}

/** Passes over a file that is damaged or edited, which then stays. The parser's error would quote a secret. */
export async function readLegacies(kind: string): Promise<Legacy[]> {
  const read = async (file: string): Promise<Legacy[]> => {
    const legacy: Legacy = JSON.parse(await readFile(file, "utf8"));
    return fileOf(legacy) === file ? [legacy] : [];
  };
  const files = await listLegacies(kind);
  return (await Promise.all(files.map((file) => read(file).catch(() => [])))).flat();
}

// The configuration files of one module, and the providers that they call for.
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { type Entry, parse, select } from "./syntax.js";

export interface ConfigFile {
  path: string;
  /** As Latin-1, so that writing it back changes no byte, whatever its encoding. */
  text: string;
  json: boolean;
  entries: Entry[];
}

export function configFile(path: string, text: string): ConfigFile {
  const json = path.endsWith(".json");
  return { path, text, json, entries: parse(text, json) };
}

export function isConfigFile(name: string): boolean {
  return /^[^.].*\.(tf|tofu)(\.json)?$/.test(name);
}

export async function readModule(folder: string): Promise<ConfigFile[]> {
  const names = (await readdir(folder, { withFileTypes: true })).filter((entry) => !entry.isDirectory());
  const paths = names.flatMap(({ name }) => (isConfigFile(name) ? join(folder, name) : [])).sort();
  return Promise.all(paths.map(async (path) => configFile(path, await readFile(path, "latin1"))));
}

/** The entries of `required_providers`. */
export function requirements({ entries }: ConfigFile): Entry[] {
  return select(entries, "terraform", "required_providers", "*").filter(({ name }) => name !== "//");
}

export function sourceOf(requirement: Entry): string {
  return select(requirement.children, "source")[0]?.literal ?? impliedSource(requirement.name);
}

export function impliedSource(localName: string): string {
  return `hashicorp/${localName}`;
}

function namesUsed({ text, entries }: ConfigFile): string[] {
  const scopes = [entries, ...select(entries, "check", "*").map(({ children }) => children)];
  const types = scopes.flatMap((scope) =>
    ["resource", "data", "ephemeral", "action"].flatMap((kind) => select(scope, kind, "*")),
  );
  const references = types.flatMap(({ name, children }) =>
    children.map((block) => {
      const [chosen] = select(block.children, "provider");
      return chosen ? text.slice(chosen.value.start, chosen.value.end) : name.replace(/_.*/, "");
    }),
  );
  return [
    ...references.map((reference) => /[\w-]+/.exec(reference)?.[0] ?? ""),
    ...select(entries, "provider", "*").map(({ name }) => name),
  ];
}

/** The local names that a module uses without declaring them. */
export function undeclaredNames(files: readonly ConfigFile[]): string[] {
  const declared = new Set(files.flatMap(requirements).map(({ name }) => name));
  return [...new Set(files.flatMap(namesUsed))].filter((name) => !declared.has(name));
}

/** The source of every provider that a module uses, declared or not. */
export function sourcesUsed(files: readonly ConfigFile[]): string[] {
  return [...files.flatMap(requirements).map(sourceOf), ...undeclaredNames(files).map(impliedSource)];
}

export function requiresAny(file: ConfigFile, addresses: readonly string[]): boolean {
  return requirements(file).some((entry) => addresses.includes(sourceOf(entry)));
}

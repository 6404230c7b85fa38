// The providers that ship with Terrasmith. They are reached as built files, never by import.
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { BuiltProvider } from "../../bundle/build-provider.js";
import { readFiles } from "../../bundle/files.js";
import { builtFile } from "./own-package.js";

export interface ManifestEntry {
  name: string;
  version: string;
  /** The addresses of the providers that it replaces, as NAMESPACE/TYPE. */
  origins: string[];
}

/** What a provider's `origins.ts` exports. */
export interface Origins {
  addresses: string[];
  /** By resource type, the attributes that the origin can take back only as configured, or else null. */
  nullUnlessConfigured?: Record<string, string[]>;
  /** By resource type, the attributes that the origin does not mark sensitive. */
  newlySensitive?: Record<string, string[]>;
  /** Given an object as the origin stored it and as it is planned now, what to set so that it stays the same. */
  settingsToPin?(comparison: { type: string; stored: object; planned: object }): string[];
}

export interface Simulation {
  env: Record<string, string>;
  variables: Record<string, string>;
  close(): Promise<void>;
}

/** What the flags of `simulate` ask of a stand-in. Only that of talos takes any. */
export interface SimulationOptions {
  nodes?: number;
  /** An absolute path. */
  events?: string;
  /** Such as "v1.12.6". */
  talosVersion?: string;
}

function manifest(): ManifestEntry[] {
  const path = builtFile("providers", "manifest.json");
  if (!existsSync(path)) throw new Error("The providers are not built yet. Run `npm run build`.");
  return JSON.parse(readFileSync(path, "utf8"));
}

function find(name: string): ManifestEntry {
  const entry = manifest().find((entry) => entry.name === name.toLowerCase());
  if (!entry) throw new Error(`There is no provider "${name}". Choose from ${bundledNames().join(", ")}.`);
  return entry;
}

export function bundledNames(): string[] {
  return manifest().map(({ name }) => name);
}

export async function bundledProvider(name: string): Promise<BuiltProvider> {
  const entry = find(name);
  return {
    name: entry.name,
    version: entry.version,
    files: await readFiles(builtFile("providers", entry.name, "package")),
  };
}

/** No origins are known for a name that is not that of a bundled provider. */
export function bundledOrigins(name: string): Origins {
  const entry = manifest().find((entry) => entry.name === name);
  if (!entry) return { addresses: [] };
  return {
    ...createRequire(import.meta.url)(builtFile("providers", name, "origins.cjs")),
    addresses: entry.origins,
  };
}

export function bundledExample(name: string): string {
  return readFileSync(builtFile("providers", find(name).name, "example.tf"), "utf8");
}

export function startSimulator(name: string, options: SimulationOptions = {}): Promise<Simulation> {
  const path = builtFile("providers", find(name).name, "simulator", "index.cjs");
  return createRequire(import.meta.url)(path).simulate(options);
}

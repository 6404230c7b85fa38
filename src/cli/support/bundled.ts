// The providers that ship with Terrasmith. They are reached as built files, never by import.
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { BuiltProvider } from "../../bundle/build-provider.js";
import { readFiles } from "../../bundle/files.js";
import { builtFile } from "./own-package.js";

export interface ManifestEntry {
  name: string;
  version: string;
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
  return { ...entry, files: await readFiles(builtFile("providers", entry.name, "package")) };
}

export function bundledExample(name: string): string {
  return readFileSync(builtFile("providers", find(name).name, "example.tf"), "utf8");
}

export function startSimulator(name: string, options: SimulationOptions = {}): Promise<Simulation> {
  const path = builtFile("providers", find(name).name, "simulator", "index.cjs");
  return createRequire(import.meta.url)(path).simulate(options);
}

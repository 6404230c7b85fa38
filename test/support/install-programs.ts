import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { goProviderMirror, locate, type ProgramName, prefixOf, programs } from "./programs.js";

function install(prefix: string, packages: string[]): void {
  console.log(`Installing ${packages.join(", ")} from conda-forge into ${prefix}`);
  const verb = existsSync(join(prefix, "conda-meta")) ? "install" : "create";
  const options = ["--yes", "--quiet", "--prefix", prefix, "--override-channels", "--channel", "conda-forge"];
  spawnSync("micromamba", [verb, ...options, ...packages], { stdio: "inherit" });
}

/**
 * Installs with micromamba what is not on PATH, and returns the path of each program that is now there.
 * `goProvider` asks for `goProviderMirror` too.
 */
export function installPrograms(
  names: ProgramName[],
  { goProvider = false } = {},
): Partial<Record<ProgramName, string>> {
  const found = new Map(names.map((name) => [name, locate(name)]));
  const wanted = new Map<string, Set<string>>();
  const want = (prefix: string, conda: string): unknown =>
    wanted.set(prefix, (wanted.get(prefix) ?? new Set<string>()).add(conda));

  for (const name of names) if (!found.get(name)) want(prefixOf(programs[name]), programs[name].conda);
  if (goProvider && !existsSync(goProviderMirror)) want(prefixOf({}), "terraform-provider-null");
  for (const [prefix, packages] of wanted) install(prefix, [...packages]);
  for (const name of names) {
    const { pypi } = programs[name];
    if (!pypi || found.get(name)) continue;
    const python = join(prefixOf(programs[name]), "bin/python");
    spawnSync(python, ["-m", "pip", "install", "--quiet", "--no-compile", pypi], { stdio: "inherit" });
  }

  return Object.fromEntries(names.map((name) => [name, found.get(name) ?? locate(name)]));
}

// Whether Terraform and OpenTofu will look in a mirror, and what to tell the user if not.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { type Address, formatAddress } from "../../distribute/address.js";

/** The mirror that both CLIs search unasked. */
export function defaultMirror(): string {
  return join(homedir(), ".terraform.d", "plugins");
}

function configFiles(): string[] {
  const { TF_CLI_CONFIG_FILE, XDG_CONFIG_HOME } = process.env;
  if (TF_CLI_CONFIG_FILE) return [TF_CLI_CONFIG_FILE].filter(existsSync);
  const folder = join(homedir(), ".terraform.d");
  const fragments = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".tfrc")) : [];
  return [
    join(homedir(), ".terraformrc"),
    join(homedir(), ".tofurc"),
    ...(XDG_CONFIG_HOME ? [join(XDG_CONFIG_HOME, "opentofu", "tofurc")] : []),
    ...fragments.map((name) => join(folder, name)),
  ].filter(existsSync);
}

function withoutComments(hcl: string): string {
  return hcl.replace(/("(?:[^"\\\n]|\\.)*")|#.*|\/\/.*|\/\*[\s\S]*?\*\//g, "$1");
}

/** Undefined if the block has no such argument. */
function argument(block: string, name: string): string[] | undefined {
  const value = new RegExp(`\\b${name}\\s*=\\s*("[^"]*"|\\[[^\\]]*\\])`).exec(block)?.[1];
  return value?.split('"').filter((_, index) => index % 2 === 1);
}

function matches(pattern: string, { host, namespace, type }: Address): boolean {
  const parts = pattern.toLowerCase().split("/");
  // Without a host, a pattern is for the CLI's own registry.
  if (parts.length === 2 && host.startsWith("registry.")) parts.unshift(host);
  return [host, namespace, type].every((part, index) => [part, "*"].includes(parts[index] ?? ""));
}

function searches(config: string, mirror: string, address: Address): boolean {
  const covers = (patterns?: string[]): boolean | undefined =>
    patterns?.some((pattern) => matches(pattern, address));
  return (config.match(/\bfilesystem_mirror\s*\{[^}]*\}/g) ?? []).some(
    (block) =>
      argument(block, "path")?.some((path) => resolve(path) === mirror) &&
      (covers(argument(block, "include")) ?? true) &&
      !covers(argument(block, "exclude")),
  );
}

function settings(mirror: string, addresses: Address[]): string {
  const patterns = JSON.stringify(addresses.map(formatAddress)).replaceAll(",", ", ");
  return `  provider_installation {
    filesystem_mirror {
      path    = ${JSON.stringify(mirror)}
      include = ${patterns}
    }
    direct {
      exclude = ${patterns}
    }
  }`;
}

/** What the user must add to the CLI configuration for `init` to find the addresses, if anything. */
export function mirrorAdvice(mirror: string, addresses: Address[]): string | undefined {
  const explicit = configFiles()
    .map((path) => ({ path, text: withoutComments(readFileSync(path, "utf8")) }))
    .filter(({ text }) => /\bprovider_installation\b/.test(text));
  const lacking = explicit
    .filter(({ text }) => !addresses.some((address) => searches(text, mirror, address)))
    .map(({ path }) => path);

  if (lacking.length > 0) {
    return `The provider_installation block in ${lacking.join(" and ")} keeps the CLI from looking in this folder. Merge this into it, with the exclusion in every direct block:\n\n${settings(mirror, addresses)}`;
  }
  if (explicit.length > 0 || mirror === defaultMirror()) return undefined;
  return `The CLIs do not look in this folder unasked. Give it to \`init\` as -plugin-dir, or put this in ~/.terraformrc:\n\n${settings(mirror, addresses)}`;
}

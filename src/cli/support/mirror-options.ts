import { resolve } from "node:path";
import { type Command, Option } from "commander";
import { type Address, formatAddress } from "../../distribute/address.js";
import type { Alias } from "./alias.js";
import { defaultMirror } from "./cli-config.js";

export interface MirrorOptions {
  dir?: string;
  as?: Alias;
}

export function dirOption(): Option {
  return new Option("--dir <mirror>", "the filesystem mirror (default: ~/.terraform.d/plugins)");
}

export function chooseMirror({ dir, as }: MirrorOptions, command: Command): string {
  const mirror = resolve(dir ?? defaultMirror());
  if (as && mirror === defaultMirror()) {
    command.error(
      `error: --as needs a mirror of its own, given with --dir. In ${mirror} it would hide the registry's versions of that address from every project.`,
    );
  }
  return mirror;
}

/** The block with which a configuration selects these providers. */
export function requiredProviders(providers: { address: Address; version: string }[]): string {
  const entries = providers.map(
    ({ address, version }) =>
      `      ${address.type} = { source = "${formatAddress(address)}", version = "${version}" }`,
  );
  return ["  terraform {", "    required_providers {", ...entries, "    }", "  }"].join("\n");
}

import { Command } from "commander";
import { type Address, formatAddress, localAddress } from "../../distribute/address.js";
import { withLauncher } from "../../distribute/launcher.js";
import { addToMirror } from "../../distribute/mirror.js";
import { parseAlias } from "../support/alias.js";
import { bundledNames, bundledOrigins } from "../support/bundled.js";
import { mirrorAdvice } from "../support/cli-config.js";
import { loadProvider } from "../support/entry.js";
import { examples } from "../support/help.js";
import { chooseMirror, dirOption, type MirrorOptions, requiredProviders } from "../support/mirror-options.js";

async function install(names: string[], options: MirrorOptions, command: Command): Promise<void> {
  if (options.as && names.length !== 1) command.error("error: --as needs exactly one provider.");
  const mirror = chooseMirror(options, command);
  // Everything is built first, so that one bad name installs nothing.
  const providers = await Promise.all(
    (names.length > 0 ? names : bundledNames()).map((name) => loadProvider(name)),
  );

  const installed: { address: Address; version: string }[] = [];
  for (const provider of providers) {
    const version = options.as?.version ?? provider.version;
    for (const address of options.as?.addresses ?? [localAddress(provider.name)]) {
      const files = withLauncher(provider.files, address.type, version);
      const added = await addToMirror(files, { mirror, address, version });
      console.log(`${added ? "Installed" : "Already installed:"} ${formatAddress(address)} ${version}`);
      installed.push({ address, version });
    }
  }

  console.log(`in ${mirror}`);
  if (options.as) {
    console.log(
      `\nRequire version ${installed[0]?.version}, and delete this address's block from .terraform.lock.hcl before \`init\`. Do not share a plugin cache with projects that use the original.`,
    );
    if (providers.some(({ name }) => bundledOrigins(name).settingsToPin)) {
      console.log(
        "\nEach release of the original has its own defaults, and this provider does not take on those of that version. In a folder with state, first run `terrasmith migrate` without --apply: it names what to set so that nothing changes.",
      );
    }
  } else {
    console.log(`\nTo use ${installed.length > 1 ? "them" : "it"}:\n\n${requiredProviders(installed)}`);
  }
  const advice = mirrorAdvice(
    mirror,
    installed.map(({ address }) => address),
  );
  if (advice) console.log(`\n${advice}`);
}

export const installCommand = new Command("install")
  .summary("put providers where Terraform and OpenTofu find them")
  .description("Put providers in a filesystem mirror, as localhost/terrasmith/NAME.")
  .argument("[provider...]", "the name of a bundled provider, or your own entry file (default: all bundled)")
  .addOption(dirOption())
  .option("--as <address>", "install under another address, [HOST/]NAMESPACE/TYPE[@VERSION]", parseAlias)
  .addHelpText(
    "after",
    examples(
      "terrasmith install",
      "terrasmith install src/index.ts --dir ./mirror",
      "terrasmith install talos --dir ./mirror --as siderolabs/talos@0.10.1",
    ),
  )
  .action(install);

import { resolve } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { BuildError } from "../../../bundle/build-error.js";
import { bundle } from "../../../bundle/bundle.js";
import { inspectBundle } from "../../../bundle/inspect.js";
import { type Address, formatAddress, localAddress } from "../../../distribute/address.js";
import { parseAlias } from "../../support/alias.js";
import { mirrorAdvice } from "../../support/cli-config.js";
import { entryHelp, findEntry } from "../../support/entry.js";
import { examples } from "../../support/help.js";
import { interruption } from "../../support/interrupt.js";
import {
  chooseMirror,
  dirOption,
  type MirrorOptions,
  requiredProviders,
} from "../../support/mirror-options.js";
import { serveForDebugger } from "./debugger.js";
import { devVersion, publishDevBuild } from "./mirror.js";
import { SourceWatcher } from "./watcher.js";

interface DevOptions extends MirrorOptions {
  once?: true;
  inspect?: true;
  inspectPort: number;
}

const retryAfter = 2000;

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) < 65536) return Number(text);
  throw new InvalidArgumentError("It must be a number from 0 to 65535.");
}

function explain(mirror: string, addresses: Address[], version: string): void {
  const block = requiredProviders(addresses.slice(0, 1).map((address) => ({ address, version })));
  console.log(`Require it like this, and run \`init\` once:\n\n${block}\n`);
  const advice = mirrorAdvice(mirror, addresses);
  if (advice) console.log(`${advice}\n`);
}

async function debug(entry: string, options: DevOptions): Promise<void> {
  const built = await bundle(entry, { sourceMaps: true });
  const name = await inspectBundle(built, entry);
  const [address = localAddress(name), otherHost] = options.as?.addresses ?? [];
  // An address that was given without a host stays so, since each CLI supplies its own.
  const source = otherHost ? `${address.namespace}/${address.type}` : formatAddress(address);
  await serveForDebugger(built.files, source, options.inspectPort);
}

async function watch(entry: string, mirror: string, options: DevOptions): Promise<void> {
  const version = options.as?.version ?? devVersion;
  const watcher = new SourceWatcher();
  let explained = Boolean(options.once);

  async function rebuild(): Promise<void> {
    const built = await bundle(entry, { sourceMaps: true });
    watcher.add(built.sources);
    const name = await inspectBundle(built, entry);
    const addresses = options.as?.addresses ?? [localAddress(name)];
    for (const address of addresses) await publishDevBuild(built.files, mirror, address, version);
    if (!explained) explain(mirror, addresses, version);
    explained = true;
    console.log(`Built ${name}.${options.once ? "" : " Watching for changes; Ctrl-C stops."}`);
  }

  try {
    if (options.once) return await rebuild();
    const interrupted = interruption();
    watcher.add([resolve(entry)]);
    let failure: Error | undefined;
    let limit: number | undefined;
    do {
      const shown = failure?.message;
      failure = await rebuild().then(
        () => undefined,
        (error: Error) => error,
      );
      if (failure && failure.message !== shown) console.error(`error: ${failure.message}`);
      // The fault may lie in a folder that no good build has read yet.
      if (failure instanceof BuildError) watcher.add(failure.files);
      // What it lacks may also come where nothing can be watched: in a new folder, or with `npm install`.
      limit = failure instanceof BuildError ? retryAfter : undefined;
    } while (!(await Promise.race([interrupted, watcher.next(limit)])));
  } finally {
    watcher.close();
  }
}

function dev(path: string | undefined, options: DevOptions, command: Command): Promise<void> {
  const entry = findEntry(path);
  return options.inspect ? debug(entry, options) : watch(entry, chooseMirror(options, command), options);
}

export const devCommand = new Command("dev")
  .summary("rebuild a provider on every change, or debug it")
  .description("Rebuild a provider on every change. Terraform runs the newest build with no new `init`.")
  .argument("[entry]", entryHelp)
  .addOption(dirOption())
  .option("--as <address>", "serve under another address, [HOST/]NAMESPACE/TYPE[@VERSION]", parseAlias)
  .option("--once", "build once and exit")
  .addOption(
    new Option("--inspect", "instead, run it for a debugger and print TF_REATTACH_PROVIDERS").conflicts([
      "once",
      "dir",
    ]),
  )
  .addOption(
    new Option("--inspect-port <port>", "the debugger's port on 127.0.0.1")
      .argParser(parsePort)
      .default(9229)
      .implies({ inspect: true }),
  )
  .addHelpText("after", examples("terrasmith dev", "terrasmith dev --inspect"))
  .action(dev);

import { existsSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Files } from "../../bundle/files.js";
import { formatAddress, localAddress, parseAddress } from "../../distribute/address.js";
import { executableName, withLauncher } from "../../distribute/launcher.js";
import { addToMirror } from "../../distribute/mirror.js";
import type { Sandbox } from "../../distribute/sandbox.js";
import { executableOf } from "./providers.js";

/** Of a provider that is bundled from its entry file. */
const sourceVersion = "0.1.0";

/** A provider's files with an executable that is named for `type`, as the CLI requires. */
function packageOf(files: Files, type: string): { files: Files; version: string } {
  const built = executableOf(files);
  if (!built) return { files: withLauncher(files, type, sourceVersion), version: sourceVersion };
  const { version } = built;
  const renamed = (name: string): string => (name === built.name ? executableName(type, version) : name);
  return { files: new Map([...files].map(([name, contents]) => [renamed(name), contents])), version };
}

/** The providers that a workspace's CLI can install: those that it was given, and those in other mirrors. */
export class Installation {
  /** The body of a `required_providers` block for those that it was given. */
  readonly required: Record<string, { source: string }> = {};
  readonly #addresses = new Set<string>();

  constructor(
    private readonly sandbox: Sandbox,
    private readonly otherMirrors: readonly string[],
  ) {
    const missing = otherMirrors.find((mirror) => !existsSync(mirror));
    if (missing)
      throw new Error(`The mirror ${missing} does not exist. \`terraform providers mirror\` makes one.`);
  }

  /** Adds providers by name or source address, each in place of every version that has its address. */
  async add(providers: ReadonlyMap<string, Files>): Promise<void> {
    const { mirror, configFile } = this.sandbox;
    for (const [name, given] of providers) {
      const source = name.includes("/") ? name : formatAddress(localAddress(name));
      for (const address of parseAddress(source)) {
        const { files, version } = packageOf(given, address.type);
        await rm(join(mirror, address.host, address.namespace, address.type), {
          recursive: true,
          force: true,
        });
        await addToMirror(files, { mirror, address, version });
        this.required[address.type] ??= { source };
        this.#addresses.add(formatAddress(address));
      }
    }
    // The CLI takes the highest version in any mirror, which must not hide the provider under test.
    const exclude = `    exclude = ${JSON.stringify([...this.#addresses])}\n`;
    const block = (path: string, more = ""): string =>
      `  filesystem_mirror {\n    path = ${JSON.stringify(path)}\n${more}  }\n`;
    const blocks = [block(mirror), ...this.otherMirrors.map((path) => block(path, exclude))];
    await writeFile(configFile, `provider_installation {\n${blocks.join("")}}\n`);
  }
}

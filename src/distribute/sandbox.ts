import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";

export interface Sandbox {
  /** The filesystem mirror, which is the only place the CLI can take a provider from. */
  mirror: string;
  /** The CLI's configuration, which names the mirror. */
  configFile: string;
  env: NodeJS.ProcessEnv;
}

/** Sets up a folder so that a CLI run with `env` sees none of the user's settings and asks no registry. */
export async function createSandbox(root: string): Promise<Sandbox> {
  const home = join(root, "home");
  const mirror = join(root, "mirror");
  const configFile = join(root, "cli.tfrc");
  await Promise.all([mkdir(home), mkdir(mirror)]);
  await writeFile(
    configFile,
    `provider_installation {\n  filesystem_mirror {\n    path = ${JSON.stringify(mirror)}\n  }\n}\n`,
  );

  const inherited = Object.entries(process.env).filter(([name]) => !/^(TF|TOFU|XDG)_/.test(name));
  return {
    mirror,
    configFile,
    env: {
      ...Object.fromEntries(inherited),
      HOME: home,
      TF_CLI_CONFIG_FILE: configFile,
      TF_IN_AUTOMATION: "1",
      TF_INPUT: "0",
      CHECKPOINT_DISABLE: "1",
      TERRASMITH_NODE: process.execPath,
      // A provider that is killed cannot remove its own socket.
      PLUGIN_UNIX_SOCKET_DIR: root,
    },
  };
}

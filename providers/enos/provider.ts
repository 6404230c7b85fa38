import { mkdir } from "node:fs/promises";
import { isUnknown, ProviderError, provider, t, url } from "terrasmith";
import type { EnosClient } from "./common/client.js";
import { Inits } from "./common/init/inits.js";
import { Restarts } from "./common/restarts.js";
import { defaultTransport } from "./common/transport/schema.js";
import { Targets } from "./common/transport/targets.js";

export const enos = provider("enos", {
  description:
    "Runs commands, places files, and installs and starts Vault, Consul and Boundary: on hosts over SSH, in " +
    "Kubernetes pods and in Nomad tasks.",
  schema: {
    transport: defaultTransport,
    debug_data_root_dir: t
      .string()
      .optional()
      .describe(
        "A folder for the target's logs when a command or a service fails. `ENOS_DEBUG_DATA_ROOT_DIR` overrides it.",
      ),
    releases_url: t
      .string()
      .env("ENOS_RELEASES_URL")
      .default("https://releases.hashicorp.com")
      .check(url())
      .describe(
        "Where `enos_bundle_install` finds a `release`. Both this machine and the target must reach it.",
      ),
  },
  // Only an apply writes to the folder, and by then it is known.
  allowUnknown: ["debug_data_root_dir"],
  async configure({ config }): Promise<EnosClient> {
    const configured = isUnknown(config.debug_data_root_dir) ? undefined : config.debug_data_root_dir;
    // Unlike `.env()`, and as in the origin, the variable beats the configuration.
    const debugFolder = process.env.ENOS_DEBUG_DATA_ROOT_DIR || configured || undefined;
    try {
      if (debugFolder) await mkdir(debugFolder, { recursive: true });
    } catch (cause) {
      throw new ProviderError(`${debugFolder} cannot be used as a folder.`, {
        path: "debug_data_root_dir",
        cause,
      });
    }
    return {
      targets: new Targets(config.transport),
      debugFolder,
      releasesUrl: config.releases_url,
      inits: new Inits(),
      restarts: new Restarts(),
    };
  },
  close: ({ client, signal, log }) => client.inits.forgetSaved({ signal, log, once: true }),
});

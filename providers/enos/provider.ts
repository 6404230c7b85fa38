import { mkdir } from "node:fs/promises";
import { isUnknown, ProviderError, provider, t } from "terrasmith";
import type { EnosClient } from "./common/client.js";
import { defaultTransport } from "./common/transport/schema.js";
import { Targets } from "./common/transport/targets.js";

export const enos = provider("enos", {
  description:
    "Reads facts, runs commands and places files on hosts over SSH, in Kubernetes pods and in Nomad tasks.",
  schema: {
    transport: defaultTransport,
    debug_data_root_dir: t
      .string()
      .optional()
      .describe(
        "A folder for the target's logs when `enos_remote_exec` fails. `ENOS_DEBUG_DATA_ROOT_DIR` overrides it.",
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
    return { targets: new Targets(config.transport), debugFolder };
  },
});

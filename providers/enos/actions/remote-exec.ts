import { known } from "terrasmith";
import { loadJob } from "../common/exec/job.js";
import { checkRemoteJob, runRemotely } from "../common/exec/remote.js";
import { commands, shellVariables, someCommand } from "../common/exec/schema.js";
import { transport } from "../common/transport/schema.js";
import { enos } from "../provider.js";

export const remoteExecAction = enos.action("remote_exec", {
  description:
    "Runs commands on a host, pod or task each time it is invoked, and shows their output as it comes.",
  schema: { ...commands, environment: shellVariables, transport },
  checks: [someCommand],
  timeouts: { invoke: "none" },

  async plan({ config, client, warn }) {
    if (known(config, "scripts")) await loadJob({ scripts: config.scripts });
    await checkRemoteJob(config, { client, warn });
  },
  invoke: async (context) => runRemotely(context.config.transport, await loadJob(context.config), context),
});

import { posix } from "node:path";
import { atLeast, type Config, type CreateContext, t } from "terrasmith";
import { consulReadiness } from "../api/consul.js";
import { attributes } from "../api/service/hcl.js";
import type { Service, ServiceFile } from "../api/service/install.js";
import { unitWord } from "../api/service/unit-file.js";
import type { EnosClient } from "../common/client.js";
import {
  absolutePath,
  license,
  line,
  programPath,
  serviceTimeouts,
  serviceUser,
  unitName,
} from "../common/fields.js";
import { planService, startService } from "../common/service.js";
import { staticId } from "../common/static-id.js";
import { transport } from "../common/transport/schema.js";
import { enos } from "../provider.js";

const agentConfig = t.object({
  bind_addr: line.optional().describe("The address for the cluster's own traffic."),
  datacenter: line.optional().describe("The datacenter's name."),
  data_dir: line
    .optional()
    .describe("Where the agent keeps its data. By default, the resource's `data_dir`."),
  retry_join: t.list(line).optional().describe("Addresses to join, or queries of a cloud's instances."),
  server: t.boolean().optional().describe("Runs a server, and not a client."),
  bootstrap_expect: t
    .integer()
    .optional()
    .check(atLeast(0))
    .describe("How many servers form the cluster. The apply waits for that many."),
  log_file: line.optional().describe("A file to log to, or a folder that ends in `/`."),
  log_level: line.optional().describe("Such as `info` or `debug`."),
});

const schema = {
  id: staticId,
  bin_path: programPath.describe("The path of the `consul` command on the host."),
  config: agentConfig.optional().describe("What goes in `consul.hcl`."),
  config_dir: absolutePath
    .optional()
    .describe("The folder for `consul.hcl` and the license. `/etc/consul.d` by default."),
  data_dir: absolutePath
    .optional()
    .describe("A folder to make for the agent's data. `/opt/consul/data` by default."),
  license,
  unit_name: unitName("consul"),
  username: serviceUser("consul"),
  transport,
};

export const consulStart = enos.resource("consul_start", {
  description:
    "Configures a Consul agent on a host with systemd, starts it, and waits until it is a healthy member of a " +
    "cluster with a leader. An edit that changes its files restarts it. Destroying it leaves the agent running.",
  version: 1,
  schema,
  timeouts: serviceTimeouts,
  plan: planService,
  create: (context) => start(context),
  update: (context) => start(context, serviceOf(context.state)),
});

async function start(context: CreateContext<typeof schema, EnosClient>, former?: Service): Promise<void> {
  const { plan } = context;
  // A query of a cloud may carry its credentials.
  for (const join of plan.config?.retry_join ?? []) {
    for (const [, secret = ""] of join.matchAll(/(?:secret|token|password)\w*=("[^"]*"|\S+)/g))
      context.redact(secret);
  }
  const readiness = consulReadiness(plan.bin_path, plan.config?.bootstrap_expect ?? 0);
  await startService(context, { transport: plan.transport, service: serviceOf(plan), former, readiness });
}

function serviceOf(given: Config<typeof schema>): Service {
  const { bin_path: program, config = {} } = given;
  const folder = given.config_dir || "/etc/consul.d";
  const data = given.data_dir || "/opt/consul/data";
  const [configFile, licenseFile] = [posix.join(folder, "consul.hcl"), posix.join(folder, "consul.lic")];
  const hcl = attributes({ ...config, data_dir: config.data_dir || data });
  const files: ServiceFile[] = [
    { path: configFile, text: `${hcl.join("\n")}\n`, access: "public", check: [program, "validate"] },
  ];
  if (given.license)
    files.push({ path: licenseFile, text: given.license, check: [program, "license", "inspect"] });
  return {
    unit: given.unit_name || "consul",
    definition: {
      description: "Consul",
      configFile,
      command: [program, "agent", "-config-file", configFile],
      service: {
        // The agent tells systemd that it is ready only when it has joined others.
        Type: config.retry_join?.length ? "notify" : "simple",
        // As in the origin. Its logs and data may be in folders that the account cannot write.
        User: "root",
        Environment: given.license ? unitWord(`CONSUL_LICENSE_PATH=${licenseFile}`) : undefined,
      },
    },
    account: { name: given.username || "consul", home: data, shell: "/bin/false" },
    folders: [{ path: data }, { path: folder }],
    files,
  };
}

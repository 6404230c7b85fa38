import { posix } from "node:path";
import { type Config, type CreateContext, sleep, t } from "terrasmith";
import type { Service } from "../api/service/install.js";
import { type Readiness, unitState } from "../api/service/systemd.js";
import { confined, environmentFile } from "../api/service/unit-file.js";
import { boundaryInstallation, boundaryProgram } from "../common/boundary.js";
import type { EnosClient } from "../common/client.js";
import {
  line,
  manageService,
  ownFolder,
  serviceTimeouts,
  serviceUser,
  unitName,
  withoutQuotes,
} from "../common/fields.js";
import { planService, startService } from "../common/service.js";
import { staticId } from "../common/static-id.js";
import { transport } from "../common/transport/schema.js";
import { enos } from "../provider.js";

const schema = {
  id: staticId,
  ...boundaryInstallation,
  config_name: line
    .optional()
    .check(withoutQuotes)
    .describe("The configuration's name. `boundary.hcl` by default."),
  debug: t.boolean().optional().describe("Starts the server with `-debug`."),
  manage_service: manageService,
  recording_storage_path: ownFolder
    .optional()
    .describe("A folder for a worker's recordings, which the account is given."),
  unit_name: unitName("boundary"),
  username: serviceUser("boundary"),
  transport,
  status: t.integer().computed().describe("0, for a server that was started."),
};

const variablesFile = "/etc/boundary/boundary.env";
/** How long the server must stay up. */
const settling = 2000;

export const boundaryStart = enos.resource("boundary_start", {
  description:
    "Starts a Boundary controller or worker on a host with systemd, and checks that it stays up. An edit that " +
    "changes its files restarts it. Destroying it leaves the server running.",
  version: 1,
  schema,
  timeouts: serviceTimeouts,
  plan: planService,
  create: (context) => start(context),
  update: (context) => start(context, serviceOf(context.state)),
});

async function start(
  context: CreateContext<typeof schema, EnosClient>,
  former?: Service,
): Promise<{ status: number }> {
  const service = serviceOf(context.plan);
  const readiness = staysUp(service.unit);
  await startService(context, { transport: context.plan.transport, service, former, readiness });
  return { status: 0 };
}

/** Its listeners are in a configuration that the provider does not read, so only its process is watched. */
function staysUp(unit: string): Readiness<object> {
  return async (target, options) => {
    const before = await unitState(target, unit, options);
    await sleep(settling, options.signal);
    const after = await unitState(target, unit, options);
    return after.active === "active" && after.mainPid === before.mainPid
      ? after
      : options.notYet("It keeps stopping.");
  };
}

function serviceOf(given: Config<typeof schema>): Service {
  const name = given.username || "boundary";
  const configFile = posix.join(given.config_path, given.config_name || "boundary.hcl");
  const licenseFile = posix.join(given.config_path, "boundary.lic");
  const environment = { BOUNDARY_LICENSE: given.license ? `file://${licenseFile}` : undefined };
  const definition = {
    description: "Boundary",
    configFile,
    command: [
      boundaryProgram(given),
      "server",
      "-config",
      configFile,
      ...(given.debug ? ["-debug"] : []),
    ] as const,
    unit: { StartLimitIntervalSec: "60", StartLimitBurst: "10" },
    service: { User: name, EnvironmentFile: variablesFile, ...confined },
  };
  return {
    unit: given.unit_name || "boundary",
    definition: given.manage_service === false ? undefined : definition,
    account: { name, home: given.config_path, shell: "/bin/false" },
    folders: given.recording_storage_path ? [{ path: given.recording_storage_path, takeOver: true }] : [],
    files: [
      ...(given.license ? [{ path: licenseFile, text: given.license }] : []),
      { path: variablesFile, text: environmentFile(environment) },
    ],
  };
}

import { posix } from "node:path";
import { type Config, type CreateContext, known } from "terrasmith";
import type { Service } from "../../api/service/install.js";
import { confined, environmentFile } from "../../api/service/unit-file.js";
import { lookAtStatus, type Status } from "../../api/vault/cli.js";
import type { EnosClient } from "../../common/client.js";
import { serviceTimeouts } from "../../common/fields.js";
import { needsRestart, planService, startService } from "../../common/service.js";
import { enos } from "../../provider.js";
import { schema } from "./schema.js";
import { defaultRaftPath, raftPath, renderConfig, sealsOf, secretsIn } from "./server-config.js";

/** It is there whatever `config_dir` says, since that is where the unit of Vault's own packages looks. */
const variablesFile = "/etc/vault.d/vault.env";

export const vaultStart = enos.resource("vault_start", {
  description:
    "Configures a Vault server on a host with systemd, starts it, and waits until it answers. An edit that changes " +
    "its files restarts it. Destroying it leaves the server running.",
  version: 1,
  schema,
  timeouts: serviceTimeouts,

  plan(context) {
    const { config, state, privateState, warn } = context;
    const restarts =
      state && known(config) && needsRestart(privateState, serviceOf(config), serviceOf(state));
    if (restarts && sealsOf(config.config).length === 0) {
      warn(
        "This update restarts Vault, which seals it.\nenos_vault_unseal opens it again in the next apply, or in " +
          "this one if it has this resource in `replace_triggered_by`.",
      );
    }
    return planService(context);
  },
  create: (context) => start(context),
  update: (context) => start(context, serviceOf(context.state)),
});

async function start(
  context: CreateContext<typeof schema, EnosClient>,
  former?: Service,
): Promise<{ status: number }> {
  const { plan } = context;
  secretsIn(plan.config).forEach(context.redact);
  const vault = { program: plan.bin_path, address: plan.config.api_addr };
  const { sealed } = await startService(context, {
    transport: plan.transport,
    service: serviceOf(plan),
    former,
    readiness: (target, options) => lookAtStatus(target, vault, options),
    async serving(target, options) {
      const status = await lookAtStatus(target, vault, options);
      return status && shouldUnsealItself(status)
        ? options.notYet(`Its ${status.type} seal is closed.`)
        : status;
    },
  });
  return { status: sealed ? 2 : 0 };
}

/** A Shamir seal waits for keys, and so does a migration between seals. */
function shouldUnsealItself({ initialized, sealed, type, migration }: Status): boolean {
  return initialized && sealed && type !== "shamir" && !migration;
}

function serviceOf(given: Config<typeof schema>): Service {
  const folder = given.config_dir || "/etc/vault.d";
  const [configFile, licenseFile] = [posix.join(folder, "vault.hcl"), posix.join(folder, "vault.lic")];
  const name = given.username || "vault";
  const { hcl, variables } = renderConfig(given.config, given.config_mode === "env");
  const environment = {
    ...given.environment,
    ...(given.license && { VAULT_LICENSE_PATH: licenseFile }),
    ...variables,
  };
  const data = raftPath(given.config);
  const definition = {
    description: "Vault",
    configFile,
    command: [given.bin_path, "server", "-config", configFile] as const,
    unit: { StartLimitIntervalSec: "60", StartLimitBurst: "3" },
    service: { Type: "notify", User: name, EnvironmentFile: variablesFile, ...confined },
  };
  return {
    unit: given.unit_name || "vault",
    definition: given.manage_service === false ? undefined : definition,
    account: { name, home: folder, shell: "/bin/false" },
    folders: data?.startsWith("/") ? [{ path: data, takeOver: data === defaultRaftPath }] : [],
    files: [
      ...(given.license ? [{ path: licenseFile, text: given.license }] : []),
      { path: configFile, text: hcl },
      { path: variablesFile, text: environmentFile(environment) },
    ],
  };
}

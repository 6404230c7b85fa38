import { t } from "terrasmith";
import { isAttributes } from "../../api/service/hcl.js";
import {
  absolutePath,
  filled,
  license,
  line,
  manageService,
  programPath,
  serviceUser,
  unitName,
} from "../../common/fields.js";
import { staticId } from "../../common/static-id.js";
import { transport } from "../../common/transport/schema.js";
import { shellNames } from "../../common/variables.js";

const parameters = t
  .dynamic()
  .optional()
  .check((value) => (isAttributes(value) ? undefined : "must be an object"));

const type = line.optional();

const seal = t
  .object({
    type: type.describe("Such as `awskms`. `shamir` and `none` write nothing."),
    attributes: parameters.describe("The seal's parameters. If they are null, no seal is written."),
  })
  .optional();

const listener = t.object({
  type: type.describe("`tcp` or `unix`."),
  attributes: parameters.describe("Its parameters, such as `address` and `tls_disable`."),
  telemetry: parameters.describe("Its `telemetry` stanza."),
  profiling: parameters.describe("Its `profiling` stanza."),
  inflight_requests_logging: parameters.describe("Its `inflight_requests_logging` stanza."),
  custom_response_headers: parameters.describe("Its `custom_response_headers` stanza."),
});

const storage = t.object({
  type: type.describe("Such as `raft` or `consul`."),
  attributes: parameters.describe("Its parameters. For `raft`, `path` is `/opt/raft/data` by default."),
  retry_join: t
    .dynamic()
    .optional()
    .check((value) =>
      [value].flat().every(isAttributes) ? undefined : "must be an object, or a list of objects",
    )
    .describe(
      "For `raft`: a `retry_join` stanza, or a list of them. By default a node joins the AWS instances whose " +
        "`Type` tag is `cluster_name`; `[]` joins none.",
    ),
});

export const serverConfig = {
  api_addr: line.check(filled).describe("The URL that the server advertises. The target must reach it."),
  cluster_addr: line.optional().describe("The URL that it advertises to other nodes."),
  cluster_name: line.optional().describe("The tag for the default `retry_join`."),
  listener: t.dynamic(listener).optional().describe("The `listener` stanza."),
  log_level: line.optional().describe("Such as `info` or `debug`."),
  storage: t.dynamic(storage).optional().describe("The `storage` stanza."),
  seal: seal.describe("The `seal` stanza."),
  seals: t
    .dynamic(t.object({ primary: seal, secondary: seal, tertiary: seal }))
    .optional()
    .describe("Up to three seals, for Vault Enterprise. Each is named, and ranked, by its key."),
  telemetry: parameters.describe("The `telemetry` stanza."),
  ui: t.boolean().optional().describe("Serves the web interface."),
};

export const schema = {
  id: staticId,
  bin_path: programPath.describe("The path of the `vault` command on the host."),
  config: t.object(serverConfig).describe("What goes in `vault.hcl`."),
  config_dir: absolutePath
    .optional()
    .describe("The folder for `vault.hcl` and the license. `/etc/vault.d` by default."),
  config_mode: line
    .optional()
    .check((mode) => (["", "file", "env"].includes(mode) ? undefined : 'must be "file" or "env"'))
    .describe(
      "`file`, the default, or `env`, which gives Vault as variables the settings that it can take so.",
    ),
  environment: t
    .map(t.string().nullable())
    .optional()
    .redact()
    .check(shellNames)
    .describe("Variables for the server, written to `/etc/vault.d/vault.env`."),
  license,
  manage_service: manageService,
  unit_name: unitName("vault"),
  username: serviceUser("vault"),
  transport,
  status: t
    .integer()
    .computed()
    .describe("As of the last start: 0 if Vault was unsealed, and 2 if it was sealed."),
};

// What `talos_machine` and `talos_machine_configuration_apply` have in common.
import { type Context, type Draft, known, t } from "terrasmith";
import type { ClientConfiguration, eitherClientConfiguration } from "../client-configuration.js";
import { type addressSchema, validateAccess } from "../node-address.js";

export const NO_CREDENTIALS =
  "on_destroy.reset needs client_configuration: Terraform gives a destroy no write-only values.";

export const removalSchema = {
  on_destroy: t
    .object({
      reset: t
        .boolean()
        .default(false)
        .describe(
          "Whether to wipe the node's configuration and data, and take it out of etcd and Kubernetes.",
        ),
      graceful: t
        .boolean()
        .default(true)
        .describe("Whether the node drains and leaves etcd by itself. The last member of etcd never does."),
      reboot: t
        .boolean()
        .default(false)
        .describe("Whether the node then reboots into maintenance mode, instead of halting."),
    })
    .optional()
    .describe(
      "What destroying or replacing this resource does to the node. By default, nothing. A change counts once it is applied.",
    ),
  destroy_warning: t
    .string()
    .computed()
    .nullable()
    .describe(
      "With `on_destroy.reset`, a sentence that says so. It shows in the plan of a replacement, from which Terraform drops warnings.",
    ),
  ownership_mark: t
    .string()
    .computed()
    .nullable()
    .describe(
      "A random name for this resource. It is left on a node that was configured already, so that the destroy of an earlier resource does not reset that node.",
    ),
};

/** The state of either resource. */
export interface Managed {
  readonly node: string;
  readonly endpoint?: string | undefined;
  readonly client_configuration?: ClientConfiguration | undefined;
  readonly on_destroy?: Readonly<Record<"reset" | "graceful" | "reboot", boolean>> | undefined;
  readonly destroy_warning?: string | undefined;
  readonly ownership_mark?: string | undefined;
  readonly kubeconfig?: string | undefined;
}

/** The configuration of either resource. */
export type Configured = Draft<
  typeof addressSchema & typeof eitherClientConfiguration & Pick<typeof removalSchema, "on_destroy">
>;

export function validateNode({ config, warn }: Pick<Context, "warn"> & { config: Configured }): void {
  validateAccess({ config, warn });
  if (known(config, "on_destroy") && config.on_destroy?.reset && config.client_configuration_wo) {
    warn(`${NO_CREDENTIALS} Destroying this resource will fail.`, { path: ["on_destroy", "reset"] });
  }
}

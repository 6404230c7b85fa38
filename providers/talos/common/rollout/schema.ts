// The attributes of the types that drain and reboot a node.
import { t } from "terrasmith";

export const rebootMode = t
  .enum(["DEFAULT", "POWERCYCLE"])
  .default("DEFAULT")
  .describe("`POWERCYCLE` reboots through the firmware, where `DEFAULT` starts the new kernel directly.");

export const eitherKubeconfig = {
  kubeconfig: t
    .string()
    .optional()
    .sensitive()
    .describe("The text of a kubeconfig, for the drain. By default a control plane node issues one."),
  kubeconfig_wo: t
    .string()
    .optional()
    .sensitive()
    .writeOnly()
    .describe("In place of `kubeconfig`, to keep it out of plans and state."),
};

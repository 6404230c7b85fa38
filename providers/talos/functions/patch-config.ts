import { t } from "terrasmith";
import { talos } from "../provider.js";

export const patchConfig = talos.function("patch_config", {
  description:
    "Applies patches to a machine configuration in order, as `talosctl machineconfig patch` does, and returns YAML.",
  parameters: {
    config: t.string().redact().describe("A machine configuration, of one or more YAML documents."),
  },
  variadic: {
    patches: t
      .string()
      .redact()
      .describe("Each is a partial configuration or a list of RFC 6902 operations, as YAML or JSON."),
  },
  returns: t.string(),
  async run({ config, patches }) {
    const { applyPatches, inlinePatches, readConfig } = await import("../common/patches.js");
    const { plainStyle: style, printPlain } = await import("../common/machine-config/plain-style/index.js");
    return printPlain(
      applyPatches(readConfig("config", config), inlinePatches("patches", patches), { style }),
    );
  },
});

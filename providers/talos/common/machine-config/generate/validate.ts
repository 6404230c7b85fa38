import type { Context, Draft } from "terrasmith";
import type { configurationSchema } from "./schema.js";

export async function validateConfiguration(
  context: Context & { config: Draft<typeof configurationSchema> },
): Promise<void> {
  const { config, warn } = context;
  for (const name of ["docs", "examples"] as const) {
    if (config[name] !== true) continue;
    warn(
      `${name} = true has no effect: this provider writes no comments.\n` +
        "The settings are the same, but the text differs from that of siderolabs/talos, which matters where it is user data.",
      { path: name },
    );
  }
  const { tryPatches } = await import("./try-patches.js");
  await tryPatches(config, context);
}

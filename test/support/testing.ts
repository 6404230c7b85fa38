// What this project's tests get from "terrasmith/testing": the same, with a `workspace` that costs less.
// The driver's own tests, and those of the package, use the real one.
import { join } from "node:path";
import { inject } from "vitest";
import { loadProviders } from "../../src/testing/driver/providers.js";
import { openWorkspace, type Workspace, type WorkspaceOptions } from "../../src/testing/driver/workspace.js";
import { sharedBundle } from "./shared-bundles.js";

export * from "../../src/testing/index.js";

/** Variables that make a command cheaper. */
export function cheaperEnv({ pluginTls }: { pluginTls: boolean }): Record<string, string | undefined> {
  return {
    // Each workspace has a new HOME, where V8's compiled code would be written and never read.
    XDG_CACHE_HOME: join(inject("sharedFolder"), "cache"),
    // The keys for each start of a provider are a fifth of a command's cost.
    TF_DISABLE_PLUGIN_TLS: pluginTls ? undefined : "1",
  };
}

export async function workspace(options: WorkspaceOptions): Promise<Workspace> {
  const folder = inject("sharedFolder");
  const bundles = await loadProviders(options.providers, (entry) => sharedBundle(entry, folder));
  const env = { ...cheaperEnv({ pluginTls: !inject("quick") }), ...options.env };
  return openWorkspace(bundles, { ...options, env });
}

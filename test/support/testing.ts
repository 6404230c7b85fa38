// What this project's tests get from "terrasmith/testing": the same, with a `workspace` that costs less.
// The driver's own tests, and those of the package, use the real one.
import { join } from "node:path";
import { inject } from "vitest";
import { loadProviders } from "../../src/testing/driver/providers.js";
import { openWorkspace, type Workspace, type WorkspaceOptions } from "../../src/testing/driver/workspace.js";
import { sharedBundle } from "./shared-bundles.js";

export * from "../../src/testing/index.js";

export async function workspace(options: WorkspaceOptions): Promise<Workspace> {
  const folder = inject("sharedFolder");
  const bundles = await loadProviders(options.providers, (entry) => sharedBundle(entry, folder));
  const env = {
    // Each workspace has a new HOME, where V8's compiled code would be written and never read.
    XDG_CACHE_HOME: join(folder, "cache"),
    // The keys for each start of a provider are a fifth of a command's cost. The full run pays it.
    TF_DISABLE_PLUGIN_TLS: inject("quick") ? "1" : undefined,
    ...options.env,
  };
  return openWorkspace(bundles, { ...options, env });
}

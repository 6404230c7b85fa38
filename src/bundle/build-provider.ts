import { realpathSync } from "node:fs";
import { join } from "node:path";
import { bundle } from "./bundle.js";
import type { Files } from "./files.js";
import { inspectBundle } from "./inspect.js";
import { licenceFiles } from "./notices.js";
import { projectOf } from "./project.js";
import { checkVersion } from "./version.js";

export interface BuiltProvider {
  name: string;
  version: string;
  /** The whole package but its executable, whose name depends on the address. */
  files: Files;
}

/** Builds an entry for distribution. The same sources give the same bytes in any folder, at any time. */
export async function buildProvider(entry: string, targets?: readonly string[]): Promise<BuiltProvider> {
  const bundled = await bundle(entry, { targets });
  const project = projectOf(realpathSync(entry));
  return {
    name: await inspectBundle(bundled, entry),
    version: checkVersion(project.version ?? "0.1.0", join(project.root, "package.json")),
    files: new Map([...bundled.files, ...licenceFiles(project, bundled.sources)]),
  };
}

import { join } from "node:path";
import { projectOf } from "../../bundle/project.js";

/** The copy of Terrasmith that is running: a checkout, or an installed package. */
export const ownPackage = projectOf(import.meta.filename);

export function builtFile(...path: string[]): string {
  return join(ownPackage.root, "dist", ...path);
}

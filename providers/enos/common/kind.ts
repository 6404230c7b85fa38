// What the two resources for kind share.
import { homedir } from "node:os";
import { matches, t } from "terrasmith";

export const clusterName = t
  .string()
  .normalize((name) => name.trim())
  .check(matches(/^[a-z0-9.-]+$/, "lower-case letters, digits, dots and hyphens"));

export const localPath = t.string().normalize((path) => path.trim());

/** No shell comes between the provider and kind, so a leading `~/` is expanded here. */
export function expandHome(path: string): string {
  return path.replace(/^~(?=[/\\])/, () => homedir());
}

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const recordAdvice = "If that is meant, run `npm run record` and commit the result.";

export const recordedPath = (name: string): string => join(import.meta.dirname, name);
export const referenceFolder = (provider: string): string => recordedPath(`../../docs/reference/${provider}`);

/** The paths of the programs that were written against each release. */
export function releasedPrograms(): string[] {
  return readdirSync(recordedPath("programs")).map((name) => recordedPath(`programs/${name}`));
}

/** Empty if it has not been recorded. */
export function recorded(name: string): string {
  return existsSync(recordedPath(name))
    ? readFileSync(recordedPath(name), "utf8").replaceAll("\r\n", "\n")
    : "";
}

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Message } from "esbuild";

function describe({ text, location }: Message): string {
  if (text.includes('for import "default"') && location?.file === "virtual:provider") {
    return "It has no default export. End it with `export default yourProvider.plugin([...])`.";
  }
  return location ? `${location.file}:${location.line}: ${text}` : text;
}

export class BuildError extends Error {
  /** The absolute paths of the files at fault. */
  readonly files: string[];

  constructor(entry: string, root: string, problems: Message[]) {
    super([`Cannot build ${entry}:`, ...problems.map(describe)].join("\n  "));
    this.files = problems
      .flatMap(({ location }) => (location ? resolve(root, location.file) : []))
      .filter(existsSync);
  }
}

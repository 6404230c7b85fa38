import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Files } from "./files.js";
import { type Project, projectOf } from "./project.js";

export const noticesFile = "THIRD-PARTY-NOTICES.txt";

function licenceTexts(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|notice)([.-].*)?$/i.test(entry.name))
    .map((entry) => entry.name)
    .sort()
    .map((name) => readFileSync(join(folder, name), "utf8").replaceAll("\r\n", "\n").trim());
}

function notice({ root, name, version, license }: Project): string {
  const terms = typeof license === "string" ? ` (${license})` : "";
  return [`${"=".repeat(80)}\n${name} ${version}${terms}`, ...licenceTexts(root)].join("\n\n");
}

/** The project's own licence, and those of the other packages whose code a bundle was made from. */
export function licenceFiles(own: Project, sources: readonly string[]): Files {
  const libraries = new Map(sources.map(projectOf).map((project) => [project.root, project]));
  const notices = [...libraries.values()].filter(({ root, name }) => name && root !== own.root).map(notice);
  const files = new Map([[noticesFile, `${[...new Set(notices)].sort().join("\n\n")}\n`]]);
  const ownTexts = licenceTexts(own.root);
  if (ownTexts.length > 0) files.set("LICENSE.txt", `${ownTexts.join("\n\n")}\n`);
  return files;
}

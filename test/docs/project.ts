import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { folderWith } from "../../src/bundle/fixtures/folders.js";

const read = (path: string): string => readFileSync(path, "utf8");

/**
 * The project that `terrasmith new` makes, with the built package, and with every TypeScript block of these
 * pages saved in its `src/` as the file that the block's first line names.
 */
export async function projectOfPages(...pages: string[]): Promise<string> {
  const blocks = pages.flatMap((page) => [...read(page).matchAll(/^```ts\n(?:\/\/ (\S+)\n)?(.*?)^```/gms)]);
  const cwd = await folderWith({
    "package.json": read("template/manifest.json"),
    "tsconfig.json": read("template/tsconfig.json"),
    ...Object.fromEntries(blocks.map(([, name, code]) => [`src/${name}`, code])),
  });
  for (const folder of ["@types", ".bin"]) mkdirSync(join(cwd, "node_modules", folder), { recursive: true });
  const links = { terrasmith: ".", "@types/node": "node_modules/@types/node" };
  const programs = { ".bin/tsc": "node_modules/typescript/bin/tsc", ".bin/tsx": "node_modules/.bin/tsx" };
  for (const [name, target] of Object.entries({ ...links, ...programs })) {
    symlinkSync(resolve(target), join(cwd, "node_modules", name));
  }
  return cwd;
}

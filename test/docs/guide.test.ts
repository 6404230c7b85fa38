// Every TypeScript block of the guide is saved, as the file that its first line names, in the project that
// `terrasmith new` makes, and that project's own test script is run.
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, it } from "vitest";
import { folderWith } from "../../src/bundle/fixtures/folders.js";
import { succeed } from "../../src/cli/fixtures/run.js";
import { describeWith } from "../support/tools.js";

const read = (path: string) => readFileSync(path, "utf8");
const blocks = [...read("docs/writing-a-provider.md").matchAll(/^```ts\n(?:\/\/ (\S+)\n)?(.*?)^```/gms)];

describeWith(["terraform"], "the guide", (cli) => {
  it("compiles, and passes its own tests, with only what a new project has", async () => {
    const cwd = await folderWith({
      "package.json": read("template/manifest.json"),
      "tsconfig.json": read("template/tsconfig.json"),
      ...Object.fromEntries(blocks.map(([, name, code]) => [`src/${name}`, code])),
    });
    for (const folder of ["@types", ".bin"])
      mkdirSync(join(cwd, "node_modules", folder), { recursive: true });
    const links = { terrasmith: ".", "@types/node": "node_modules/@types/node" };
    const programs = { ".bin/tsc": "node_modules/typescript/bin/tsc", ".bin/tsx": "node_modules/.bin/tsx" };
    for (const [name, target] of Object.entries({ ...links, ...programs })) {
      symlinkSync(resolve(target), join(cwd, "node_modules", name));
    }

    const env = { TF: cli, npm_config_update_notifier: "false" };
    expect(await succeed("npm", ["test"], { cwd, env })).toMatch(/pass 2\n/);
  });
});

// Published libraries that each defeat a plain bundler in their own way.
import { copyFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, it } from "vitest";
import { evaluate, settings } from "./fixtures/evaluate.js";
import { folderWith } from "./fixtures/folders.js";

async function project(index: string, more = {}): Promise<string> {
  const root = await folderWith({ ...settings({}), "index.ts": index, ...more });
  symlinkSync(resolve("node_modules"), join(root, "node_modules"));
  return root;
}

const uses = {
  "jsonc-parser": ['it.parse(`{ /* a comment */ "a": 1 }`)', { a: 1 }],
  figlet: ['it.default.textSync("i").split("\\n")[1]', " (_)"],
  tiktoken: ['[...it.get_encoding("gpt2").encode("hello world")]', [31373, 995]],
  bcrypt: ['it.hashSync("a", "$2b$04$abcdefghijklmnopqrstuu").slice(-6)', "d3s9JC"],
};

it.each(Object.entries(uses))(
  "runs %s elsewhere, bundled or shipped whole",
  async (name, [code, expected]) => {
    const atStart = `import * as it from "${name}"; export default async () => ${code};`;
    const later = `export default async () => { const it = await import("${name}"); return ${code}; };`;
    for (const root of [
      await project(atStart),
      await project(later),
      await project(later, settings({ external: [name] })),
    ]) {
      expect(await evaluate(root)).toMatchObject({ result: expected, warnings: [] });
    }
  },
);

it("runs knex with the one driver that is installed", async () => {
  const { result, warnings } = await evaluate(
    await project(`import knex from "knex";
      export default async () => typeof knex({ client: "pg", connection: {} }).client.driver.Pool;`),
  );
  expect(result).toBe("function");
  expect(warnings).toEqual([
    expect.stringMatching(/^knex can require what is not installed: .*"mysql", .*"tedious"\./),
    expect.stringMatching(/import-file.js:\d+ loads a module whose name is computed/),
  ]);
});

it("ships knex whole with that driver", async () => {
  const index = `import knex from "knex";
    export default async () => typeof knex({ client: "pg", connection: {} }).client.driver.Pool;`;
  expect(await evaluate(await project(index, settings({ external: ["knex"] })))).toMatchObject({
    result: "function",
    warnings: [],
  });
});

it.each([
  'import addon from "./own.node";',
  'import { createRequire } from "node:module"; const addon = createRequire(import.meta.url)("./own.node");',
])("ships the project's own addon: %s", async (load) => {
  const root = await project(
    `${load} export default async () => addon.get_rounds("$2b$07$abcdefghijklmnopqrstuu");`,
  );
  const file = process.platform === "linux" ? "bcrypt.glibc.node" : "bcrypt.node";
  copyFileSync(
    `node_modules/bcrypt/prebuilds/${process.platform}-${process.arch}/${file}`,
    join(root, "own.node"),
  );
  expect(await evaluate(root)).toMatchObject({ result: 7, warnings: [], shipped: ["own.node"] });
});

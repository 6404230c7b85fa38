// Every TypeScript block of the guide is written out as the file that its first line names.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { tool } from "../support/tools.js";

mkdirSync(".tools", { recursive: true });
const folder = mkdtempSync(resolve(".tools/guide-"));
afterAll(() => rmSync(folder, { recursive: true }));

const blocks = [
  ...readFileSync("docs/writing-a-provider.md", "utf8").matchAll(/^```ts\n(?:\/\/ (\S+)\n)?(.*?)^```/gms),
];
for (const [, name, code] of blocks) writeFileSync(join(folder, name), code);

it("the guide's code compiles", () => {
  const files = blocks.map(([, name]) => name);
  expect(files).toContain("book.test.ts");
  writeFileSync(
    join(folder, "tsconfig.json"),
    JSON.stringify({ extends: "../../tsconfig.json", include: [], files }),
  );
  const { stdout, status } = spawnSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", folder], {
    encoding: "utf8",
  });
  expect([stdout, status]).toEqual(["", 0]);
});

describe.skipIf(!tool("terraform"))("the guide's own tests", async () => {
  process.env.SHELF_CLI = tool("terraform");
  await import(join(folder, "book.test.ts"));
});

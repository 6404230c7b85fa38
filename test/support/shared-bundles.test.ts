import { statSync, writeFileSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { folderWith } from "../../src/bundle/fixtures/folders.js";
import { sharedBundle } from "./shared-bundles.js";

test("a bundle is used again until one of its sources changes", async () => {
  const project = await folderWith({
    "index.ts": 'export { default } from "./word.js";',
    "word.ts": 'export default "first-word";',
  });
  const folder = await folderWith();
  const text = async () => (await sharedBundle(join(project, "index.ts"), folder)).get("provider.cjs");
  const storedAt = async () => statSync(join(folder, ...(await readdir(folder)))).ctimeMs;

  await sleep(50);
  expect(await text()).toContain("first-word");
  const first = await storedAt();
  expect(await text()).toContain("first-word");
  expect(await storedAt()).toBe(first);

  writeFileSync(join(project, "word.ts"), 'export default "other-word";');
  expect(await text()).toContain("other-word");
});

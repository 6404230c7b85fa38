import { spawnSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { withLauncher } from "../distribute/launcher.js";
import { bundle } from "./bundle.js";
import { writeFiles } from "./files.js";
import { folderWith } from "./fixtures/folders.js";

/** A package that prints a word and its children's NODE_OPTIONS, and exits. */
async function install(home: string, word: string) {
  const source = `import { writeSync } from "node:fs";
    writeSync(1, "${word} " + process.env.NODE_OPTIONS);
    export default process.exit();`;
  const project = await folderWith({ "index.ts": source });
  const folder = join(home, "package");
  await writeFiles(folder, withLauncher((await bundle(join(project, "index.ts"))).files, "a", "1"));
  const env = { HOME: home, TERRASMITH_NODE: process.execPath, NODE_OPTIONS: "--mine" };
  return () => spawnSync(join(folder, "terraform-provider-a_v1"), { env, encoding: "utf8" }).stdout;
}

it("keeps compiled code in the user's cache, and uses it only while it is sound and theirs", async () => {
  const home = await folderWith();
  const run = await install(home, "first");
  const packaged = readdirSync(join(home, "package"));
  expect([run(), run()]).toEqual(["first --mine", "first --mine"]);
  expect(readdirSync(join(home, "package"))).toEqual(packaged);

  const cache = join(home, ".cache/terrasmith");
  const file = join(cache, readdirSync(cache)[0], "provider.cjs");
  const runsCounted = () => readFileSync(file)[20];
  expect([runsCounted(), statSync(file).mode & 0o777]).toEqual([2, 0o600]);

  writeFileSync(file, readFileSync(file).fill(0xff, 500));
  expect([run(), runsCounted()]).toEqual(["first --mine", 1]);
  chmodSync(file, 0o666);
  expect([run(), runsCounted()]).toEqual(["first --mine", 1]);

  // V8 would take the old code for a source of the same length.
  expect((await install(home, "other"))()).toBe("other --mine");
});

it("runs where the cache cannot be written", async () => {
  const run = await install(await folderWith({ ".cache": "a file" }), "first");
  expect(run()).toBe("first --mine");
});

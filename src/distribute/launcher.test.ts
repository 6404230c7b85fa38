import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, it } from "vitest";
import { bundle } from "../bundle/bundle.js";
import { writeFiles } from "../bundle/files.js";
import { folderWith, greeter } from "../bundle/fixtures/folders.js";
import { withLauncher } from "./launcher.js";

async function launch(env: (folder: string) => Record<string, string>, files = {}) {
  // The project's package.json says "type": "module", and the package's path has a space.
  const folder = await folderWith(greeter(files));
  const built = await bundle(join(folder, "src/index.ts"));
  await writeFiles(join(folder, "a package"), withLauncher(built.files, "greeter", "1.0.0"));
  return spawnSync(join(folder, "a package/terraform-provider-greeter_v1.0.0"), {
    env: { HOME: folder, ...env(folder) },
    encoding: "utf8",
  });
}

it("says on stdout, which Terraform shows, that Node is missing", async () => {
  const { stdout, status } = await launch((folder) => ({ PATH: folder }));
  expect(stdout).toMatch(/^This provider needs Node.js 20.19 or later, and node was not found/);
  expect(status).toBe(1);
});

it("says that Node is too old", async () => {
  const { stdout, status } = await launch(
    (folder) => ({ TERRASMITH_NODE: process.execPath, TERRASMITH_NODE_OPTIONS: `-r ${folder}/old.cjs` }),
    { "old.cjs": 'Object.defineProperty(process.versions, "node", { value: "20.18.3" });' },
  );
  expect(stdout).toMatch(/^This provider needs Node.js 20.19 or later, .* Upgrade it/);
  expect(status).toBe(1);
});

it("says on stdout why the provider's own code failed to load", async () => {
  const { stdout, status } = await launch(() => ({ TERRASMITH_NODE: process.execPath }), {
    "src/word.ts": 'export const word = await Promise.reject(new Error("No words today"));',
  });
  expect([stdout, status]).toEqual(["The provider could not start: No words today\n", 1]);
});

it("reaches the server whatever NODE_OPTIONS holds", async () => {
  const { stdout, stderr } = await launch(() => ({
    TERRASMITH_NODE: process.execPath,
    NODE_OPTIONS: "--no-such-flag",
  }));
  expect(stdout).toBe("");
  expect(stderr).toMatch(/Terraform/);
});

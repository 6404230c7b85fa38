import assert from "node:assert/strict";
import { mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { harness } from "terrasmith/testing";
import plugin from "./index.js";
import { note } from "./note.js";

test("a note is created, repaired, replaced and destroyed", async (context) => {
  const directory = await mkdtemp(join(tmpdir(), "acme-"));
  context.after(() => rm(directory, { recursive: true }));
  const file = join(directory, "hello.txt");
  const hello = harness(plugin, { config: { directory } }).resource(note);

  assert.equal((await hello.apply({ name: "hello", text: "Hello" })).action, "create");

  await writeFile(file, "Changed behind Terraform's back");
  assert.equal((await hello.apply({ name: "hello", text: "Hello" })).action, "update");
  assert.equal(await readFile(file, "utf8"), "Hello");

  assert.equal((await hello.apply({ name: "goodbye", text: "Hello" })).action, "replace");

  await hello.destroy();
  assert.deepEqual(await readdir(directory), []);
});

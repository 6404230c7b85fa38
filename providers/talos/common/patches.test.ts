import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { applyPatches, inlinePatches, loadPatches, UnreadablePatch } from "./patches.js";

const folder = mkdtempSync(join(tmpdir(), "patches-"));
afterAll(() => rmSync(folder, { recursive: true }));
const load = (text: string) => loadPatches("patches", [text]);

function file(name: string, content: string) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

describe("a patch file", () => {
  it("is named with @ or, as in talosctl, by its path alone", async () => {
    const path = file("a.yaml", "\uFEFFdebug: true");
    for (const text of [`@${path}`, `${path}\n`]) {
      expect(await load(text)).toMatchObject([{ text: "debug: true", isFile: true }]);
    }
    for (const text of ["null", "---", "#a", "{}", "machine:"])
      expect(await load(text)).toMatchObject([{ text }]);
  });

  it("may be missing for now only if it is named with @", async () => {
    await expect(load(`@${folder}/none`)).rejects.toBeInstanceOf(UnreadablePatch);
    await expect(load(`${folder}/none`)).rejects.toThrow(
      "patches[0] is not a YAML mapping, nor the path of a file",
    );
  });

  it("is read no further than the limit", async () => {
    const path = file("large.yaml", "");
    // Sparse, and too large for one Buffer.
    truncateSync(path, 8 * 2 ** 30);
    for (const endless of [path, "/dev/zero"]) {
      const error = await load(`@${endless}`).catch((cause) => cause);
      expect(error.message).toBe(
        "Cannot read the file that patches[0] names: it is larger than the limit of 4 MiB.",
      );
      expect(error).not.toBeInstanceOf(UnreadablePatch);
    }
    expect(await load(`@${file("full.yaml", "#".repeat(4 * 2 ** 20))}`)).toHaveLength(1);
    expect(await load("@/dev/null")).toMatchObject([{ text: "" }]);
  });

  it("is refused at once if it is a pipe", async () => {
    execFileSync("mkfifo", [join(folder, "pipe")]);
    await expect(load(`@${folder}/pipe`)).rejects.toThrow("it is a pipe");
  });
});

it("redacts the secrets of a patch that is then refused", () => {
  const redacted: string[] = [];
  const patches = inlinePatches("patches", ["machine: {envs: {a: 'http://me:hunter2@proxy'}}"]);
  expect(() => applyPatches([], patches, { redact: (secret) => redacted.push(secret) })).toThrow(
    "no setting",
  );
  expect(redacted).toEqual(["hunter2"]);
});

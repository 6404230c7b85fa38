import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { downloadNodeBuild } from "./download.js";
import { serveNodeBuilds } from "./fixtures/node-mirror.js";

const macArchive = `node-${process.version}-darwin-arm64.tar.gz`;

async function mirror() {
  const served = await serveNodeBuilds({
    darwin_arm64: Buffer.from("for a Mac"),
    windows_amd64: Buffer.from("for Windows"),
  });
  for (const [name, value] of Object.entries(served.env)) vi.stubEnv(name, value);
  vi.spyOn(console, "log").mockImplementation(() => {});
  return { ...served, cache: join(served.env.XDG_CACHE_HOME, `terrasmith/node-${process.version}`) };
}

it("takes the program and its licence from either kind of archive", async () => {
  await mirror();
  const builds = [await downloadNodeBuild("darwin_arm64"), await downloadNodeBuild("windows_amd64")];
  expect(builds.map(({ bytes, licence }) => `${bytes}, ${licence}`)).toEqual([
    "for a Mac, Node's licence",
    "for Windows, Node's licence",
  ]);
});

it("downloads once, and again if its copy is damaged", async () => {
  const { requests, cache } = await mirror();
  await downloadNodeBuild("darwin_arm64");
  requests.length = 0;
  await downloadNodeBuild("darwin_arm64");
  expect(requests).toEqual([]);

  writeFileSync(join(cache, macArchive), "damaged");
  expect(String((await downloadNodeBuild("darwin_arm64")).bytes)).toBe("for a Mac");
});

it("refuses an archive that differs from its checksum, and does not keep it", async () => {
  const { files, cache } = await mirror();
  files.get(macArchive)[20] ^= 1;
  await expect(downloadNodeBuild("darwin_arm64")).rejects.toThrow(
    /has the SHA-256 \w{64}, but SHASUMS256.txt says \w{64}/,
  );
  expect(readdirSync(cache)).toEqual(["SHASUMS256.txt"]);
});

it("says what is missing, and what to do", async () => {
  const { files } = await mirror();
  await expect(downloadNodeBuild("linux_arm64")).rejects.toThrow(
    /SHASUMS256.txt does not list node-.*-linux-arm64.tar.gz/,
  );
  files.delete(macArchive);
  await expect(downloadNodeBuild("darwin_arm64")).rejects.toThrow(
    /for darwin_arm64: .* 404.*\n.*NODEJS_ORG_MIRROR.*--node/,
  );
});
